"""Deleted visits: looking through them, bringing them back, and erasing them."""

import asyncio
import math
from typing import Any

import voluptuous as vol
from aiohttp import web

from ornimetrics.core.core import Core
from ornimetrics.core.days import iso
from ornimetrics.core.describe import details
from ornimetrics.journal import trash
from ornimetrics.journal.journal import Journal
from ornimetrics.web.context import API, CORE, PAGE_SIZE, VISITS, ApiError, read_json, read_query, readable_journal
from ornimetrics.web.routes.visits import CHANGED_AT_ONCE, cursor

routes = web.RouteTableDef()
_STILLS = ("picture", "spectrogram")


def _describe(core: Core, one: trash.DeletedVisit) -> dict[str, Any]:
    about = details(one.visit, core.settings)
    media = {role: path.replace("/visits/", "/deleted-visits/") for role, path in about["media"].items()}
    return about | {
        "picture": media.get("picture"),
        "media": {role: media[role] for role in _STILLS if role in media},
        "deleted": iso(one.deleted),
        "kept_until": iso(one.deleted + trash.KEPT_SECONDS),
    }


def _find(core: Core, visit: str) -> tuple[Journal, trash.DeletedVisit]:
    readable_journal(core)
    for journal in core.visit_store.journals:
        if found := trash.get(journal, visit):
            return journal, found
    raise ApiError(404, "There is no such deleted visit. They are kept for a week.")


async def _requested(request: web.Request) -> list[tuple[Journal, trash.DeletedVisit]]:
    """All of them, or a refusal before anything is changed."""
    body = await read_json(request, {vol.Required("visits"): VISITS})
    return [_find(request.app[CORE], visit) for visit in body["visits"]]


@routes.get(f"{API}/deleted-visits")
async def page(request: web.Request) -> web.StreamResponse:
    core, query = request.app[CORE], read_query(request, {"before": cursor, **PAGE_SIZE})
    readable_journal(core)
    journals, before, limit = core.visit_store.journals, query.get("before", (math.inf, "")), query["limit"]
    found = [one for journal in journals for one in trash.page(journal, before, limit + 1)]
    found.sort(key=lambda one: (one.deleted, one.visit.id), reverse=True)
    following = f"{found[limit - 1].deleted!r}_{found[limit - 1].visit.id}" if len(found) > limit else None
    return web.json_response({"visits": [_describe(core, one) for one in found[:limit]], "next": following})


@routes.get(f"{API}/deleted-visits/count")
async def count(request: web.Request) -> web.StreamResponse:
    core = request.app[CORE]
    readable_journal(core)
    return web.json_response({"total": sum(map(trash.count, core.visit_store.journals))})


@routes.get(f"{API}/deleted-visits/{{visit}}")
async def one(request: web.Request) -> web.StreamResponse:
    core = request.app[CORE]
    return web.json_response(_describe(core, _find(core, request.match_info["visit"])[1]))


@routes.get(f"{API}/deleted-visits/{{visit}}/{{role:{'|'.join(_STILLS)}}}")
async def still(request: web.Request) -> web.StreamResponse:
    core, role = request.app[CORE], request.match_info["role"]
    journal, (visit, _) = _find(core, request.match_info["visit"])
    if role in visit.shown_media(core.settings.privacy) and (path := trash.path(journal, visit.id, role)):
        return web.FileResponse(path)
    raise ApiError(404, f"This visit has no {role}.")


@routes.post(f"{API}/deleted-visits/restore")
async def restore(request: web.Request) -> web.StreamResponse:
    found = await _requested(request)
    for start in range(0, len(found), CHANGED_AT_ONCE):
        some = found[start : start + CHANGED_AT_ONCE]
        for journal, (visit, _) in some:
            trash.restore(journal, visit.id)
        request.app[CORE].learning.follow_restored([visit.id for _, (visit, _) in some])
        await asyncio.sleep(0)  # alerts do not wait for a long list
    return web.json_response({"restored": len(found)})


@routes.post(f"{API}/deleted-visits/erase")
async def erase(request: web.Request) -> web.StreamResponse:
    found = await _requested(request)
    for journal, (visit, _) in found:
        trash.erase(journal, [visit.id])
        await asyncio.sleep(0)
    request.app[CORE].visits.deleted.send([visit for _, (visit, _) in found])
    return web.json_response({"erased": len(found)})
