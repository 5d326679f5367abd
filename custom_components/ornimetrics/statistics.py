"""Makes the recorder's long-term statistics agree with the journal, so that corrections reach them."""

from functools import partial
from urllib.parse import quote

from homeassistant.components.recorder.models import StatisticData, StatisticMeanType, StatisticMetaData
from homeassistant.components.recorder.statistics import (
    async_add_external_statistics,
    get_metadata,
    statistics_during_period,
)
from homeassistant.core import callback
from homeassistant.helpers.recorder import get_instance
from homeassistant.helpers.start import async_at_started
from homeassistant.util import dt as dt_util
from homeassistant.util import slugify

from .const import DOMAIN
from .models import Data
from .station import JOURNAL, Station
from .words import load_words

MIN_INTERVAL = 300.0


@callback
def follow(station: Station) -> None:
    @callback
    def start(_: object) -> None:
        if "recorder" in station.hass.config.components:
            station.follow(JOURNAL, _Importer(station).refresh, MIN_INTERVAL)

    station.entry.async_on_unload(async_at_started(station.hass, start))


class _Importer:
    def __init__(self, station: Station) -> None:
        self._station = station
        self._hass = station.hass
        self._recorder = get_instance(station.hass)
        self._prefix = f"{DOMAIN}:{slugify(station.info.id)}_"
        self._imported: dict[str, Data] = {}  # each series as it was then

    async def refresh(self) -> None:
        listed = (await self._station.client.get("statistics"))["series"]
        wanted = {self._prefix + slugify(series["key"]): series for series in listed}
        for statistic, series in wanted.items():
            if series != self._imported.get(statistic):
                await self._import(statistic, series)
                self._imported[statistic] = series
        known = await self._recorder.async_add_executor_job(partial(get_metadata, self._hass, statistic_source=DOMAIN))
        if gone := [statistic for statistic in known if statistic.startswith(self._prefix) and statistic not in wanted]:
            self._recorder.async_clear_statistics(gone)
        self._imported = wanted

    async def _import(self, statistic: str, series: Data) -> None:
        """Writes only the hours that differ. An hour whose visits were all corrected away becomes zero."""
        hours = dict((await self._station.client.get(f"statistics/{quote(series['key'], safe='')}"))["hours"])
        if hours:
            hours[min(hours) - 3600] = 0  # a change is measured from the row before
        await self._recorder.async_block_till_done()
        found = await self._recorder.async_add_executor_job(
            statistics_during_period,
            *(self._hass, dt_util.utc_from_timestamp(0), None, {statistic}, "hour", None, {"state", "sum"}),
        )
        stored = {int(row["start"]): (row["state"], row["sum"]) for row in found.get(statistic, ())}
        rows, total = [], 0
        for hour in sorted(hours.keys() | stored.keys()):
            visits = hours.get(hour, 0)
            total += visits
            if stored.get(hour) != (visits, total):
                rows.append(StatisticData(start=dt_util.utc_from_timestamp(hour), state=visits, sum=total))
        words = await load_words(self._hass)
        about = StatisticMetaData(
            statistic_id=statistic,
            source=DOMAIN,
            name=words("statistic", station=self._station.entry.title, name=series["name"]),
            has_sum=True,
            mean_type=StatisticMeanType.NONE,
            unit_class=None,
            unit_of_measurement="visits",
        )
        async_add_external_statistics(self._hass, about, rows)
