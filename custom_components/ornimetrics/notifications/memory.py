"""What outlasts a restart: snoozes, and the answers that a station has not taken yet."""

from dataclasses import asdict, dataclass
from datetime import datetime

from homeassistant.core import HassJob, HomeAssistant, callback
from homeassistant.helpers.dispatcher import async_dispatcher_send
from homeassistant.helpers.event import async_track_point_in_utc_time
from homeassistant.helpers.storage import Store
from homeassistant.util import dt as dt_util

from ..const import ANY_CHANGE, DOMAIN
from ..models import Data
from .phone import Button


@dataclass(frozen=True)
class Snooze:
    """Of one kind and one phone, so that a cat hides no rat, and nobody silences another's alerts."""

    station: str
    phone: str
    kind: str


class Memory:
    def __init__(self, hass: HomeAssistant) -> None:
        self._hass = hass
        self._store: Store[Data] = Store(hass, 1, f"{DOMAIN}.notifications")
        self._snoozes: dict[Snooze, datetime] = {}
        self.waiting: list[Button] = []

    async def load(self) -> None:
        stored = await self._store.async_load() or {"snoozes": [], "waiting": []}
        self.waiting = [Button(**one) for one in stored["waiting"]]
        for snooze, until in stored["snoozes"]:
            self._snooze(Snooze(**snooze), datetime.fromisoformat(until))

    @property
    def snoozes(self) -> dict[Snooze, datetime]:
        """Those that have not run out, and when they will."""
        return {snooze: until for snooze, until in self._snoozes.items() if until > dt_util.utcnow()}

    async def snooze(self, snooze: Snooze, until: datetime) -> None:
        self._snooze(snooze, until)
        await self.save()

    async def end_snooze(self, snooze: Snooze) -> None:
        self._snoozes.pop(snooze, None)
        await self.save()

    async def forget(self, station: str) -> None:
        self._snoozes = {snooze: until for snooze, until in self._snoozes.items() if snooze.station != station}
        self.waiting = [button for button in self.waiting if button.station != station]
        await self.save()

    async def save(self) -> None:
        self._tell_cards()
        snoozes = [[asdict(snooze), until.isoformat()] for snooze, until in self.snoozes.items()]
        await self._store.async_save({"snoozes": snoozes, "waiting": list(map(asdict, self.waiting))})

    def _snooze(self, snooze: Snooze, until: datetime) -> None:
        self._snoozes[snooze] = until
        async_track_point_in_utc_time(self._hass, HassJob(self._tell_cards, cancel_on_shutdown=True), until)

    @callback
    def _tell_cards(self, *_: object) -> None:
        async_dispatcher_send(self._hass, ANY_CHANGE)
