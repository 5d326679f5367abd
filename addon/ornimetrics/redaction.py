"""Keeps the secrets in camera and broker addresses out of anything shown."""

import re
from urllib.parse import quote, unquote

HIDDEN = "***"

# The last @ ends the login, so a plainly typed password may hold #, @ or /.
_LOGIN = re.compile(
    r"(?P<scheme>[a-z][a-z0-9+.-]*://)(?P<user>[^:/\s]*):(?P<password>.*)@(?P<rest>[^@]*)", re.IGNORECASE
)
_LOGIN_IN_TEXT = re.compile(r"(?i)([a-z][a-z0-9+.-]*://[^:/\s]*:)[^\n]*@")
_SECRET_FIELD = re.compile(
    r"([?&;/_](?:pass(?:word|wd)?|pwd|loginpas|token|key|secret|auth)=)[^&\s'\"]*", re.IGNORECASE
)


def redact(text: str) -> str:
    """Hides passwords in an address, or in a message that quotes one."""
    return _SECRET_FIELD.sub(rf"\g<1>{HIDDEN}", _LOGIN_IN_TEXT.sub(rf"\g<1>{HIDDEN}@", text))


def encode_login(url: str) -> str:
    """Percent-encodes the user and password, whether they were typed plainly or are encoded already."""
    login = _LOGIN.fullmatch(url)
    if login is None:
        return url
    user, password = (
        quote(unquote(login[part], errors="surrogateescape"), safe="", errors="surrogateescape")
        for part in ("user", "password")
    )
    return f"{login['scheme']}{user}:{password}@{login['rest']}"
