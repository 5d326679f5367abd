"""Keeps the near misses inside their limits, and the database small. No visit is ever dropped."""

import shutil
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from ornimetrics.journal import near_misses
from ornimetrics.journal.journal import Journal
from ornimetrics.journal.near_misses import StoredNearMiss
from ornimetrics.settings.model import Settings, Storage

GIGABYTE = 1_000_000_000
FEATURE_DAYS = 30
MAX_NEAR_MISSES = 100
MAX_NEAR_MISS_AGE = 7 * 86400.0  # seconds
MAX_DISMISSED_AGE = 3600.0  # seconds in which a slip is noticed
MAX_NEAR_MISS_SHARE = 0.05  # of `storage.max_gb`

_PROTECTED = "(favourite OR first_record OR corrected OR number IN (SELECT visit FROM welfare_flags))"


def used_bytes(journal: Journal) -> int:
    """All that counts towards `storage.max_gb`."""
    return journal.media.total_bytes + near_misses.total_bytes(journal)


def lacking_bytes(folder: Path, storage: Storage) -> float:
    """On the disk that holds the folder, or will. It may be a link to another disk than its parent's."""
    return storage.keep_free_gb * GIGABYTE - shutil.disk_usage(folder if folder.is_dir() else folder.parent).free


def expire_features(journal: Journal, now: float) -> None:
    """They can be made again from the crops. Those that the station has learned from stay."""
    with journal.database as database:
        database.execute(
            "DELETE FROM features WHERE visit IN ("  # noqa: S608 - constants
            "SELECT visit FROM features CROSS JOIN visits ON number = visit "
            f"WHERE started < ? AND NOT {_PROTECTED} "
            "AND visit NOT IN (SELECT visit FROM screened UNION SELECT visit FROM portraits) LIMIT 20000)",
            (now - FEATURE_DAYS * 86400,),
        )


def is_private(entry: StoredNearMiss, settings: Settings) -> bool:
    return bool(entry.may_show_people) and not settings.privacy.keep_people


def near_misses_to_keep(entries: Sequence[StoredNearMiss], settings: Settings, now: float) -> list[StoredNearMiss]:
    """A few recent ones, shared fairly among the cameras. `entries` are oldest first, and so is the result."""
    allowed = [one for one in entries if one.started >= now - MAX_NEAR_MISS_AGE and not is_private(one, settings)]
    waiting = [one for one in allowed if not one.promoted and one.dismissed is None]
    # A picture must not outlive its visit's own, which goes when that is a person's.
    promoted = [one for one in allowed if one.promoted and one.visit_has_files]
    settled = [one for one in allowed if one.dismissed and one.dismissed > now - MAX_DISMISSED_AGE] + promoted
    excess = sum(one.bytes for one in (*waiting, *settled)) - settings.storage.max_gb * MAX_NEAR_MISS_SHARE * GIGABYTE
    while settled and excess > 0:
        excess -= settled.pop(0).bytes
    while waiting and (excess > 0 or len(waiting) > MAX_NEAR_MISSES):
        # The camera with the most gives way, so that a windy one does not push out another's.
        busiest, _ = Counter(one.camera for one in waiting).most_common(1)[0]
        oldest = next(one for one in waiting if one.camera == busiest)
        waiting.remove(oldest)
        excess -= oldest.bytes
    staying = {*waiting, *settled}
    return [one for one in entries if one in staying]
