"""Which near misses are kept: a few recent ones, shared fairly among the cameras."""

from collections import Counter
from collections.abc import Sequence

from ornimetrics.journal.near_misses import Entry
from ornimetrics.journal.retention import GIGABYTE
from ornimetrics.settings.model import Settings

MAX_COUNT = 100
MAX_AGE = 7 * 86400.0  # seconds
MAX_SHARE = 0.05  # of `storage.max_gb`


def is_private(entry: Entry, settings: Settings) -> bool:
    return bool(entry.may_show_people) and not settings.privacy.keep_people


def kept(entries: Sequence[Entry], settings: Settings, now: float) -> list[Entry]:
    """Those that are within the limits. `entries` are oldest first, and so is the result."""
    allowed = [one for one in entries if one.started >= now - MAX_AGE and not is_private(one, settings)]
    waiting = [one for one in allowed if not one.promoted]
    # A picture must not outlive its visit's own, which goes when that is a person's.
    promoted = [one for one in allowed if one.promoted and one.visit_has_files]
    excess = sum(one.bytes for one in (*waiting, *promoted)) - settings.storage.max_gb * MAX_SHARE * GIGABYTE
    while promoted and excess > 0:
        excess -= promoted.pop(0).bytes
    while waiting and (excess > 0 or len(waiting) > MAX_COUNT):
        # The camera with the most gives way, so that a windy one does not push out another's.
        busiest, _ = Counter(one.camera for one in waiting).most_common(1)[0]
        oldest = next(one for one in waiting if one.camera == busiest)
        waiting.remove(oldest)
        excess -= oldest.bytes
    staying = {*waiting, *promoted}
    return [one for one in entries if one in staying]
