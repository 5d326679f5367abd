"""Hourly counts, which Home Assistant keeps as long-term statistics."""

from aiohttp import web

from ornimetrics.journal import counts
from ornimetrics.kinds import Kind
from ornimetrics.taxonomy.names import common_name
from ornimetrics.web.context import API, CORE, readable_journal

routes = web.RouteTableDef()


@routes.get(f"{API}/statistics")
async def series(request: web.Request) -> web.StreamResponse:
    """`{"series": [{key, name, visits, checksum}]}`: `rodent`, and each confirmed species that has been seen.

    While `visits` and `checksum` stay the same, so do the hours of that series.
    """
    rows = [
        one._asdict() | {"name": "Rodent" if one.key == Kind.RODENT else common_name(one.key)}
        for one in counts.all_series(readable_journal(request.app[CORE]))
    ]
    return web.json_response({"series": rows})


@routes.get(f"{API}/statistics/{{key}}")
async def hours(request: web.Request) -> web.StreamResponse:
    """`{"hours": [[start, visits]]}`, oldest first, in seconds since the epoch. Hours with no visit are left out."""
    return web.json_response({"hours": counts.by_hour(readable_journal(request.app[CORE]), request.match_info["key"])})
