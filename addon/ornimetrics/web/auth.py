"""Who may come in: the holder of the token, or Home Assistant's ingress."""

import hmac

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware

from ornimetrics.web.context import API, CORE, ApiError

_YEAR = 365 * 86400
PANEL_PATH = f"{API}/today.png"


def panel_key(token: str) -> str:
    """Opens the panel's picture and nothing else, since a panel's firmware is easy to read."""
    return hmac.new(token.encode(), b"panel", "sha256").hexdigest()[:32]


def auth_middleware(ingress: str | None) -> Middleware:
    """`ingress` is the Supervisor's address. Only the connection shows that a request comes from it, never a header."""

    @web.middleware
    async def middleware(request: web.Request, handler: Handler) -> web.StreamResponse:
        identity = request.app[CORE].identity
        cookie = f"ornimetrics_{identity.id}"

        def is_token(text: str, token: str = identity.token) -> bool:
            return hmac.compare_digest(text.encode(errors="replace"), token.encode())

        if request.path == "/" and is_token(request.query.get("token", "")):
            # The link that `serve` prints. The token moves to a cookie, out of the address bar.
            response = web.Response(status=303, headers={"Location": "./"})
            response.set_cookie(cookie, identity.token, max_age=_YEAR, httponly=True, samesite="Lax")
            return response
        # A browser also sends its cookie for pages on other ports of this host, and names them in Origin.
        own_page = request.headers.get("Origin", f"//{request.host}").partition("//")[2] == request.host
        bearer = request.headers.get("Authorization", "").removeprefix("Bearer ")
        if (
            (ingress is not None and request.remote == ingress)
            or is_token(bearer)
            or (request.path == PANEL_PATH and is_token(bearer, panel_key(identity.token)))
            or (own_page and is_token(request.cookies.get(cookie, "")))
        ):
            return await handler(request)
        raise ApiError(401, "This needs the station's token. Open the link that `ornimetrics serve` prints.")

    return middleware
