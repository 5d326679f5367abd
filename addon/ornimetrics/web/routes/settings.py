"""The settings, with their passwords hidden."""

import asyncio
import json
import re
from dataclasses import asdict

import voluptuous as vol
from aiohttp import web

from ornimetrics.core.core import Core
from ornimetrics.errors import SettingsError
from ornimetrics.settings.languages import LANGUAGES
from ornimetrics.settings.model import PUSH_SOURCE, SAMPLE_SOURCE, Settings
from ornimetrics.settings_file import secrets, species_lists
from ornimetrics.settings_file.schema import Document
from ornimetrics.settings_file.store import checked
from ornimetrics.taxonomy.names import common_name, local_name
from ornimetrics.web.context import API, CORE, read_json
from ornimetrics.words import translate

routes = web.RouteTableDef()
_NOT_A_FILE = re.compile(
    rf"(?i:rtsps?|rtmps?|https?|mqtts?)://.+|{SAMPLE_SOURCE}|{PUSH_SOURCE}(:[\w.-]+)?|/dev/(video\d+|v4l/by-(id|path)/\w[^/]*)"
    r"|/dev/snd/pcmC\d+D\d+c|(pulse|alsa|hw|plughw)(:(//)?[\w.:,=@-]*)?"
)


def refuse_files(core: Core, document: Document) -> None:
    """Whoever can edit the settings file may name a local file in it. The token does not give that right."""
    allowed = {section[key] for section, key in secrets.addresses(core.settings_store.document)}
    for section, key in secrets.addresses(document):
        if (
            section[key] not in allowed
            and not _NOT_A_FILE.fullmatch(section[key])
            and not core.deliveries.is_shared(section[key])
        ):
            raise SettingsError(
                f"The {'address' if key == 'source' else key} must start with rtsp:// or http://, or be a device, "
                f"'{PUSH_SOURCE}' or '{SAMPLE_SOURCE}'. "
                "A file can be named only in the settings file or on the command line. So can a folder, "
                "but for those of the add-on, such as folder:/media/feeder."
            )


def change(core: Core, changes: Document) -> None:
    refuse_files(core, core.settings_store.preview(changes))
    core.update_settings(changes)


@routes.get(f"{API}/settings")
async def read(request: web.Request) -> web.StreamResponse:
    store = request.app[CORE].settings_store
    rules, language = store.settings.species, store.settings.language
    listed = rules.allow | rules.block | rules.min_confidence_for.keys()
    return web.json_response(
        {
            "settings": secrets.hide(store.document),
            "effective": secrets.hide(store.effective),
            "defaults": {key: value for key, value in asdict(Settings()).items() if key != "removed_sources"},
            "common_names": {species: common_name(species) for species in listed},
            "local_names": {species: local_name(species, language) for species in listed},
            "languages": LANGUAGES,
            "problem": translate(language, request.app[CORE].settings_problem),
        },
        dumps=lambda reply: json.dumps(reply, default=sorted),  # sets become lists
    )


@routes.patch(f"{API}/settings")
async def update(request: web.Request) -> web.StreamResponse:
    core, changes = request.app[CORE], await read_json(request)
    if rules := checked({"species": changes.get("species")}).get("species"):  # a long list must not hold up alerts
        changes["species"], *_ = await asyncio.to_thread(species_lists.resolve, rules, await core.bird_names.resolver())
    change(core, changes)
    return await read(request)


@routes.put(f"{API}/home")
async def home(request: web.Request) -> web.StreamResponse:
    tag = vol.Maybe(vol.All(str, vol.Length(max=40)))
    body = await read_json(request, {"place": object, "time_zone": object, "language": tag, "country": tag})
    language, country = body.pop("language", None), body.pop("country", None)
    request.app[CORE].set_home(checked(body), language, country)
    return await read(request)
