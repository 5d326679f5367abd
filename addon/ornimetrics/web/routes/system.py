"""The station itself."""

import asyncio
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any, get_args

import voluptuous as vol
from aiohttp import web

from ornimetrics import __version__
from ornimetrics.core.core import Core
from ornimetrics.core.data_folder import Owner
from ornimetrics.health.problems import Health
from ornimetrics.inference.custom_models import custom_folders
from ornimetrics.inference.manifest import ModelSpec, known_models, manifest_problems
from ornimetrics.inference.store import locate
from ornimetrics.journal.retention import used_bytes
from ornimetrics.settings.model import Power
from ornimetrics.web.context import API, API_VERSION, CORE, read_json
from ornimetrics.words import translate

routes = web.RouteTableDef()
_CAMERA_FACTS = ("width", "height", "codec", "frame_rate", "analysed_rate", "dropped", "decode_errors", "infrared")


@routes.get(f"{API}/info")
async def info(request: web.Request) -> web.StreamResponse:
    core = request.app[CORE]
    settings = core.settings
    return web.json_response(
        {
            "id": core.identity.id,
            "name": settings.name,
            "version": __version__,
            "api": API_VERSION,
            "owner": core.identity.owner,
            "time_zone": settings.time_zone,
            "language": settings.language,
            "discovery_prefix": settings.mqtt.discovery_prefix if settings.mqtt else None,
        }
    )


def _source(language: str, name: str, health: Health, report: object, facts: tuple[str, ...]) -> dict[str, Any]:
    return {
        "name": name,
        "can_tell": health.can_tell,
        "reason": translate(language, health.reason),
        "problems": {problem.code: translate(language, problem.reason) for problem in health.problems},
    } | {fact: getattr(report, fact, None) for fact in facts}


def _translated(language: str, facts: dict[str, Any], *sentences: str) -> dict[str, Any]:
    return facts | {key: translate(language, facts[key]) for key in sentences}


def _is_streaming(core: Core, camera: str) -> bool:
    report = core.camera_reports.get(camera)
    watching = core.sight.running and core.settings.power is not Power.PAUSED
    return watching and report is not None and report.problem is None


@routes.get(f"{API}/status")
async def status(request: web.Request) -> web.StreamResponse:
    core = request.app[CORE]
    language = core.settings.language
    cameras, removed = core.settings.cameras, core.settings.removed_sources
    return web.json_response(
        {
            "problems": core.problems(),
            "broker_connected": core.broker_connected,
            "senses": {sense.name: {"running": sense.running, "pid": sense.pid} for sense in (core.sight, core.sound)},
            "cameras": {
                one.id: _source(
                    language, one.name, core.health.camera(one.id), core.camera_reports.get(one.id), _CAMERA_FACTS
                )
                | {"streaming": _is_streaming(core, one.id)}
                for one in cameras
            },
            "microphones": {
                key: _source(
                    language, name, core.health.microphone(key), core.microphone_reports.get(key), ("level", "clipped")
                )
                for key, name in core.settings.microphone_names().items()
            },
            "removed_sources": {key: removed[key] for key in core.visit_store.sources() if key in removed},
            "models": {
                role: _translated(language, asdict(model), "problem", "cost") for role, model in core.models.items()
            },
            "machine": asdict(core.health.readings),
            "media_bytes": core.visit_store.attempt(lambda: used_bytes(core.visit_store.journal)),
        }
    )


@routes.get(f"{API}/models")
async def models(request: web.Request) -> web.StreamResponse:
    choices, language = request.app[CORE].settings.models, request.app[CORE].settings.language
    described = await asyncio.to_thread(lambda: [_model(spec, choices) for spec in known_models().values()])
    described = [_translated(language, model, "without", "offer") for model in described]
    return web.json_response({"models": described, "folder": str(custom_folders()[0]), "problems": manifest_problems()})


def _model(spec: ModelSpec, choices: Mapping[str, str]) -> dict[str, Any]:
    facts = ("id", "pack", "role", "title", "licence", "commercial", "default", "without", "offer")
    absent = [file for file in spec.files.values() if locate(file) is None]
    return {fact: getattr(spec, fact) for fact in facts} | {
        "chosen": choices[spec.role] == spec.id if spec.role in choices else spec.default,
        "download_bytes": sum(file.size for file in absent if file.url or file.hub),
        "needs": [file.name for file in absent if not (file.url or file.hub)],
    }


@routes.put(f"{API}/handover")
async def handover(request: web.Request) -> web.StreamResponse:
    body = await read_json(request, {vol.Required("owner"): vol.In(get_args(Owner))})
    request.app[CORE].update_identity(owner=body["owner"])
    return await info(request)
