"""Every check of one station, in the order of the report."""

import asyncio
import contextlib
from collections.abc import Iterator
from pathlib import Path

from ornimetrics import supervisor
from ornimetrics.capture.sources import is_device
from ornimetrics.cli.checks import Check
from ornimetrics.cli.checks.capacity import check_capacity
from ornimetrics.cli.checks.environment import (
    check_broker,
    check_camera,
    check_deliveries,
    check_machine,
    check_microphone,
)
from ornimetrics.cli.checks.models import check_hailo, check_manifests, check_model
from ornimetrics.core.data_folder import is_locked
from ornimetrics.errors import SettingsError
from ornimetrics.inference.manifest import ModelSpec, all_models, choose
from ornimetrics.settings.model import Settings
from ornimetrics.settings_file.schema import Document
from ornimetrics.settings_file.store import SettingsStore

_HELD = "Not tried, since the running station holds it."


def check_station(data: Path, overrides: Document) -> Iterator[Check]:
    defaults, settings = {}, Settings()
    running = is_locked(data)
    if supervisor.is_add_on():
        with contextlib.suppress(*supervisor.NOT_READY):  # no broker is installed
            defaults = asyncio.run(supervisor.broker_settings())
    try:
        store = SettingsStore(data / "settings.yaml", defaults, overrides)
    except SettingsError as error:
        yield Check("Settings", str(error), "FAIL")
    else:
        settings = store.settings
        yield Check("Settings", f"Power is {settings.power}. The station is {'running' if running else 'stopped'}.")
        if store.unknown_bird:
            yield Check("Bird names", f"{store.unknown_bird} A running station also goes by its place.", "note")
    yield check_machine(data)
    yield check_hailo(settings.models)
    yield from _check_speed(settings, running=running)
    yield from check_manifests()
    yield from _check_sources(settings, data, running=running)
    yield asyncio.run(check_broker(settings.mqtt))


def _check_speed(settings: Settings, *, running: bool) -> Iterator[Check]:
    runs: dict[str, tuple[ModelSpec, float | None]] = {}
    for role in (spec.role for spec in all_models().values() if spec.default and spec.role not in {"sample", "names"}):
        if (spec := choose(role, settings.models)).files:
            held = spec.needs_hailo and running
            yield (check := Check(f"{role.capitalize()} model {spec.id}", _HELD, "note") if held else check_model(spec))
            runs[role] = spec, check.seconds
    yield from check_capacity(runs, sum(not camera.takes_files for camera in settings.cameras))


def _check_sources(settings: Settings, data: Path, *, running: bool) -> Iterator[Check]:
    if not settings.cameras and not settings.microphones:
        yield Check("Cameras and microphones", "None is set.", "note")
    for camera in settings.cameras:
        if camera.takes_files:
            yield check_deliveries(f"Camera '{camera.name}'", camera.source, data)
        elif running and is_device(camera.source):
            yield Check(f"Camera '{camera.name}'", _HELD, "note")
        else:
            yield check_camera(f"Camera '{camera.name}'", camera.source)
        if camera.substream:
            yield check_camera(f"Camera '{camera.name}', substream", camera.substream)
        if camera.listen:
            yield check_microphone(f"Camera '{camera.name}', sound", camera.source)
    for microphone in settings.microphones:
        if running and microphone.source.startswith(("/dev/", "alsa", "hw:", "plughw:")):
            yield Check(f"Microphone '{microphone.name}'", _HELD, "note")
        else:
            yield check_microphone(f"Microphone '{microphone.name}'", microphone.source, microphone.channel)
