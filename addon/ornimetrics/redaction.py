"""Keeps the secrets in camera and broker addresses out of anything shown, and gets them to the camera whole."""

import re
from typing import NamedTuple
from urllib.parse import quote, unquote

HIDDEN = "***"

_HOST = re.compile(r"(\[[^\]]+\]|[\w.-]+)(:\d*)?(?=[/?]|\Z)")
_TELLING_NAME = r"[?&;/_][a-z_]{0,20}(?:pas|pw|psw|token|key|secret|auth|sig)[a-z]{0,10}="
_FIELD = re.compile(rf"(?i)(?:[?&]\w+|/user\w*)=|{_TELLING_NAME}")
_LOGIN_FIELD = re.compile(rf"(?i)[?&/]\w*(?:use?r?|login|name|mail|account)\w*=|[?&][up]=|{_TELLING_NAME}")
_MISTYPED = re.compile(rf"(?i)(?:rtsp|http)s?(?::|//)|(?![./]|(?:pulse|alsa|hw|plughw):).*(?::.*@|{_TELLING_NAME})")
_SECRET_FIELD = re.compile(rf"(?i)({_TELLING_NAME})(.*?)(?=&\w+=|\Z)")
# Reolink's `h264Preview_01_main` is as long as a key, and is none.
_SECRET_STARTS = re.compile(rf"(?i){_TELLING_NAME}|[?&]p=|[/=](?!\w{{0,4}}preview_)(?=[\w+%~-]{{16}})")
_SECRET_IN_TEXT = re.compile(rf"(?i)({_TELLING_NAME})(?!\*\*\*)[^\s'\"]*")
# A plainly typed password may hold spaces. A bare https address is a model's, which a user may need to fetch by hand.
_ADDRESS_IN_TEXT = re.compile(
    r"(?i)\b(?!https://[\w.-]+/[^\s?@]*(?:\s|\Z))[a-z][a-z0-9+.-]{0,20}://(?:[^:/\s]*:[^\n]*@)?\S*?(?=[:,.;)'\"]*(?:\s|\Z))"
)


class _Address(NamedTuple):
    scheme: str
    login: str | None  # user:password
    host: str  # with its port
    rest: str

    def __str__(self) -> str:
        return f"{self.scheme}://{'' if self.login is None else f'{self.login}@'}{self.host}{self.rest}"


def _split(url: str) -> _Address:
    """An @ may be in a password, in the login or the query. The host is the first with no @ before its query."""
    scheme, _, text = url.partition("://")
    starts = [0]
    if "/" not in re.split(r"[:@]", text)[0]:  # no user name has a slash
        starts += [sign.end() for sign in re.finditer("@", text)]
    fitting = (at for at in starts if _HOST.match(text, at) and "@" not in _FIELD.split(text[at:])[0])
    start = next(fitting, starts[-1])
    host = re.split(r"[/?]", text[start:])[0]
    return _Address(scheme, text[: start - 1] if start else None, host, text[start + len(host) :])


def is_mistyped(source: str) -> bool:
    """Whether it is an address that lacks its `rtsp://`, and would pass for a file's name."""
    return "://" not in source and bool(_MISTYPED.match(source))


def is_ambiguous(url: str) -> bool:
    """Whether an @ may end a password as well as be part of the query, so that the host cannot be known."""
    address = _split(url)
    may_have_login = address.login is not None or ":" in address.host
    return may_have_login and "@" in _LOGIN_FIELD.split(address.rest)[0]


def _has_bad_port(url: str) -> bool:
    """Where the @ was left out or mistyped, the password passes for a port."""
    return bool(re.search(r":\d*\D", _split(url).host.rpartition("]")[2]))


def hide_address(source: str) -> str:
    """A camera that needs no login may have its key anywhere in the path, so then none of that is shown."""
    if "://" not in source:
        return HIDDEN if is_mistyped(source) else source
    address = _split(source)
    if is_ambiguous(source) or _has_bad_port(source):
        return f"{address.scheme}://{HIDDEN}/{HIDDEN}"
    user, colon, _ = (address.login or "").partition(":")
    rest = address.rest
    if not colon or "@" in rest:
        rest = f"/{HIDDEN}" if rest.strip("/") else rest
    elif secret := _SECRET_STARTS.search(rest):
        rest = rest[: secret.end()] + HIDDEN  # where it ends cannot be known
    return str(address._replace(login=address.login and (f"{user}:{HIDDEN}" if colon else HIDDEN), rest=rest))


def is_hidden(source: str) -> bool:
    """Whether any part of it is as `hide_address` leaves it."""
    address = _split(source)
    return source == HIDDEN or address.rest.endswith(HIDDEN) or (address.login or "").rpartition(":")[2] == HIDDEN


def redact(text: str) -> str:
    """Hides the secrets of any address that a message quotes, such as a library's."""
    return _SECRET_IN_TEXT.sub(rf"\g<1>{HIDDEN}", _ADDRESS_IN_TEXT.sub(lambda url: hide_address(url[0]), text))


def encode_secrets(url: str, *, as_typed: bool = False) -> str:
    """Percent-encodes what would cut a password short, whether it was typed plainly or is encoded already.

    `as_typed` takes a login such as `Bird%2024` letter for letter, and an & after a query's password as part of it.
    """
    if "://" not in url:
        return url
    address = _split(url)
    login = address.login and ":".join(
        quote(part if as_typed else unquote(part, errors="surrogateescape"), safe="", errors="surrogateescape")
        for part in address.login.split(":", 1)
    )
    # Some cameras do not decode their query, so nothing else in it is touched.
    escapes = str.maketrans({sign: quote(sign) for sign in ("# &" if as_typed else "# ")})
    rest = _SECRET_FIELD.sub(lambda field: field[1] + field[2].translate(escapes), address.rest)
    return str(address._replace(login=login, rest=rest))
