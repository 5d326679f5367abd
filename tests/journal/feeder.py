"""A busy feeder's days, with rows of the real sizes and no files."""

import random

from ornimetrics.journal import retention, trimming
from ornimetrics.settings.model import Settings

SIZES = {"picture": 40_000, "frame": 250_000, "clip": 3_000_000} | {f"crop-{rank}": 20_000 for rank in range(5)}
KINDS = {"bird": 278, "squirrel": 20, "rodent": 2}  # visits a day


def live(journal, days, settings: Settings, scale=1):
    """Trims once a day, and yields the day after it. Every fifth day has a favourite."""
    dice, number = random.Random(0), 0
    for day in range(days):
        kinds = [kind for kind, count in KINDS.items() for _ in range(max(count // scale, 1))]
        dice.shuffle(kinds)
        with journal.database as database:
            for index, kind in enumerate(kinds):
                number, at = number + 1, day * 86400 + index
                database.execute(
                    "INSERT INTO visits (number, id, sense, source, started, last_seen, open, kind, favourite) "
                    "VALUES (?, ?, 'sight', 'feeder', ?, ?, 0, ?, ?)",
                    (number, str(number), at, at, kind, index == 0 and day % (5 * scale) == 0),
                )
                rows = [(number, role, role == "clip", f"{number}-{role}", size) for role, size in SIZES.items()]
                database.executemany("INSERT INTO media VALUES (?, ?, ?, ?, ?)", rows)
        cap = settings.storage.max_gb * retention.GIGABYTE
        trimming.remove(journal, trimming.surplus(journal, settings, retention.used_bytes(journal), cap))
        assert retention.used_bytes(journal) <= cap
        yield day


def days_kept(journal, kind, role):
    """How many days back from the last, with no gap, the kind's visits have that file."""
    (days,) = journal.database.execute(
        "SELECT CAST((SELECT max(started) FROM visits) / 86400 AS INTEGER) - "
        "coalesce(CAST(max(started) / 86400 AS INTEGER), -1) FROM visits "
        "WHERE kind = ? AND NOT EXISTS (SELECT 1 FROM media WHERE visit = number AND role = ?)",
        (kind, role),
    ).fetchone()
    return days


def favourites_are_whole(journal):
    query = "SELECT (SELECT count(*) FROM media WHERE visit = number) FROM visits WHERE favourite"
    return {files for (files,) in journal.database.execute(query)} == {len(SIZES)}
