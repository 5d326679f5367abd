"""A station of the first release quotes a camera's address in its reasons, and a key may be anywhere in that."""

import re

_ADDRESS = re.compile(r"(?i)\b(?:rtsps?|https?|mqtts?)://\S+")


def without_addresses(text: str) -> str:
    return _ADDRESS.sub("(address)", text)
