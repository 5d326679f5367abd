"""The aiohttp application."""

import asyncio

import voluptuous as vol
from aiohttp import web
from aiohttp.typedefs import Handler

from ornimetrics.core.core import Core
from ornimetrics.core.sense_process import SenseDownError
from ornimetrics.entities.state_store import StateStore
from ornimetrics.errors import OrnimetricsError
from ornimetrics.journal.database import SqlError, is_storage_fault
from ornimetrics.redaction import redact
from ornimetrics.settings_file.text import explain
from ornimetrics.web.auth import auth_middleware
from ornimetrics.web.context import CONVERTING, CORE, STATE_STORE, STREAMS, ApiError
from ornimetrics.web.routes import ROUTES, pushes, uploads
from ornimetrics.words import translate

MAX_REQUEST_BYTES = 1 << 20
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' data: blob:; media-src 'self' blob:; frame-ancestors 'self'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "private, no-cache",
}


def make_app(core: Core, state_store: StateStore, ingress: str | None = None) -> web.Application:
    app = web.Application(middlewares=[_errors, auth_middleware(ingress)], client_max_size=MAX_REQUEST_BYTES)
    app[CORE] = core
    app[STATE_STORE] = state_store
    app[STREAMS] = set()
    app[CONVERTING] = asyncio.Lock()
    app.add_routes(ROUTES)
    app.on_response_prepare.append(_add_headers)
    app.on_startup.append(uploads.clear)  # what a power cut left
    app.on_startup.append(pushes.clear)
    app.on_startup.append(lambda _: core.imports.clear_uploads())
    app.on_shutdown.append(_end_streams)
    return app


@web.middleware
async def _errors(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except ApiError as error:
        status, message = error.status, str(error)
    except SenseDownError as error:
        status, message = 503, str(error)
    except OrnimetricsError as error:
        status, message = 400, str(error)
    except vol.Invalid as error:
        status, message = 400, explain(error)
    except SqlError as error:
        request.app[CORE].visit_store.failed(error)
        if is_storage_fault(error):
            status, message = 503, f"The journal cannot be used: {error}."
        else:
            status, message = 500, "The station met an error of its own. Its log has the details."
    except web.HTTPClientError as error:
        status, message = error.status, f"{error.reason}."
    return web.json_response({"error": translate(request.app[CORE].settings.language, redact(message))}, status=status)


async def _add_headers(_: web.Request, response: web.StreamResponse) -> None:
    for name, value in _HEADERS.items():
        response.headers.setdefault(name, value)


async def _end_streams(app: web.Application) -> None:
    for stream in list(app[STREAMS]):
        stream.cancel()
