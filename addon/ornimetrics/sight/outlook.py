"""What one camera is watched with."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date

from ornimetrics.evidence.sense import Snapshot
from ornimetrics.settings.model import Camera
from ornimetrics.sight.eyes import Eyes
from ornimetrics.sight.naming import Circumstances


@dataclass
class Outlook:
    """Its owner may change any of it between frames."""

    camera: Camera
    eyes: Eyes
    snapshot: Snapshot = field(default_factory=Snapshot)
    day_of: Callable[[float], date | None] = lambda _: None
    live: bool = False

    def circumstances(self, at: float) -> Circumstances:
        return Circumstances(self.snapshot, self.day_of(at), at if self.live else None)
