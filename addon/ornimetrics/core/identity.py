"""What a station knows of itself, apart from its settings."""

import json
import secrets
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any, Literal, Self, TypeAlias

from ornimetrics.errors import OrnimetricsError
from ornimetrics.files import write_atomically

IDENTITY_FILE = "identity.json"
Owner: TypeAlias = Literal["mqtt", "migrating", "integration"]


@dataclass(frozen=True)
class Identity:
    id: str
    token: str = field(repr=False)
    owner: Owner = "mqtt"  # of the entities in Home Assistant
    home: dict[str, Any] = field(default_factory=dict)  # Home Assistant's place and time zone, as last told

    @classmethod
    def load(cls, path: Path) -> Self:
        try:
            return cls(**json.loads(path.read_bytes()))
        except FileNotFoundError:
            return cls(secrets.token_hex(4), secrets.token_urlsafe(24)).save(path)
        except (OSError, ValueError, TypeError):
            raise OrnimetricsError(
                f"{path} cannot be read. Restore it from a backup, or delete it to start as a new station."
            ) from None

    def save(self, path: Path, **changes: Any) -> Self:  # noqa: ANN401 - any field
        changed = replace(self, **changes)
        try:
            write_atomically(path, json.dumps(asdict(changed)).encode(), 0o600)
        except OSError as error:
            raise OrnimetricsError(f"{path} cannot be written: {error.strerror}.") from None
        return changed
