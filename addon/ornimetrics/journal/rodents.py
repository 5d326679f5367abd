"""Rodents, night by night: how many, when, where, and whether that has changed."""

import json
from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from ornimetrics.geometry import Point
from ornimetrics.journal.counts import QUARTER
from ornimetrics.journal.imports import SOURCE_MARK
from ornimetrics.journal.journal import Journal

MAX_ROUTES = 200
MIN_NIGHTS, SHUFFLES, CHANCE = 4, 2000, 0.05


class Night(NamedTuple):
    visits: int
    first: float | None  # when the first came
    silent: bool  # no animal at all was seen from noon to noon, so the camera may have been off


def night(journal: Journal, span: tuple[float, float], camera: str | None) -> Night:
    database = journal.database
    values = {"since": span[0], "until": span[1], "camera": camera, "quarter": QUARTER}
    here = "(:camera IS NULL OR source = :camera)"
    visits, first = database.execute(
        "SELECT count(*), min(started) FROM visits INDEXED BY visits_by_kind "  # noqa: S608 - constants
        f"WHERE kind = 'rodent' AND started >= :since AND started < :until AND {here} AND counted",
        values,
    ).fetchone()
    seen = database.execute(
        "SELECT 1 FROM tallies WHERE quarter >= :since / :quarter AND quarter < :until / :quarter "  # noqa: S608
        f"AND sense = 'sight' AND {here} LIMIT 1",
        values,
    ).fetchone()
    return Night(visits, first, silent=not seen)


def began(journal: Journal, camera: str | None) -> float | None:
    """About when the camera, or any, first saw a visitor. Years of imported birds say nothing of rodents."""
    row = journal.database.execute(
        "SELECT quarter FROM tallies WHERE sense = 'sight' AND source = coalesce(?, source) "
        "AND (+kind = 'rodent' OR source NOT LIKE ?) ORDER BY quarter LIMIT 1",
        (camera, f"%{SOURCE_MARK}"),
    ).fetchone()
    return float(row[0] * QUARTER) if row else None


def routes(journal: Journal, camera: str, since: float) -> list[list[Point]]:
    """The latest rodents' ways through the frame, from where each came to where it left."""
    rows = journal.database.execute(
        "SELECT path FROM visits INDEXED BY visits_by_kind CROSS JOIN observations ON visit = number "
        "WHERE kind = 'rodent' AND started >= ? AND source = ? AND counted ORDER BY started DESC LIMIT ?",
        (since, camera, MAX_ROUTES),
    )
    paths = [[(x, y) for _, x, y in json.loads(path)] for (path,) in rows]
    return [[*path[: -1 : len(path) // 20 + 1], path[-1]] for path in paths if path]


def change(before: Sequence[int], after: Sequence[int]) -> Literal["fewer", "more", "unclear", "too_soon"]:
    """Shuffles whole nights, because one rat makes many visits and counts are far from Poisson."""
    if min(len(before), len(after)) < MIN_NIGHTS:
        return "too_soon"
    shuffled = np.random.default_rng(0).permuted(np.tile([*before, *after], (SHUFFLES, 1)), axis=1)
    gaps = shuffled[:, len(before) :].mean(axis=1) - shuffled[:, : len(before)].mean(axis=1)
    gap = np.mean(after) - np.mean(before)
    if np.mean(np.abs(gaps) >= abs(gap) - 1e-9) > CHANCE:
        return "unclear"
    return "fewer" if gap < 0 else "more"
