"""What a lower cap on the media would cost."""

from collections import Counter

import voluptuous as vol
from aiohttp import web

from ornimetrics.journal import trimming
from ornimetrics.journal.read_only import read_in_thread
from ornimetrics.journal.retention import GIGABYTE, used_bytes
from ornimetrics.web.context import API, CORE, read_query, readable_journal

routes = web.RouteTableDef()


@routes.get(f"{API}/storage/preview")
async def preview(request: web.Request) -> web.StreamResponse:
    core = request.app[CORE]
    cap = read_query(request, {vol.Required("max_gb"): vol.All(vol.Coerce(float), vol.Range(min=0))})["max_gb"]
    used, settings = used_bytes(readable_journal(core)), core.settings
    files = await read_in_thread(core.data, lambda journal: trimming.surplus(journal, settings, used, cap * GIGABYTE))
    roles = Counter(file.role for file in files)
    return web.json_response(
        {
            "bytes": sum(file.bytes for file in files),
            "clips": roles["clip"],
            "recordings": roles["recording"],
            "pictures": roles["picture"],
            "protected_visits": len({file.visit for file in files if file.protected}),
        }
    )
