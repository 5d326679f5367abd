"""What a notification's buttons do. Each press takes effect, or the phone is told why not."""

from datetime import timedelta

from homeassistant.core import Event, HomeAssistant
from homeassistant.exceptions import HomeAssistantError
from homeassistant.util import dt as dt_util

from ..client import RefusedError, StationError
from ..const import LOGGER
from ..models import Data
from ..station import ANSWERS, Station, connected_station
from ..urls import visit_page
from ..words import load_words
from .memory import Memory, Snooze
from .phone import AT_ONCE, Button, Notification, opens, push, withdraw
from .wording import clock

MAX_WAITING = 100


class Buttons:
    def __init__(self, hass: HomeAssistant, memory: Memory) -> None:
        self._hass, self._memory = hass, memory

    async def pressed(self, event: Event) -> None:
        match Button.parse(str(event.data.get("action"))):
            case Button(does="snooze") as button:
                await self._snooze(button)
            case Button(does="snooze_test") as button:
                words = await load_words(self._hass)
                await self._reply(button, "test", words("notify_not_snoozed"), words("notify_not_snoozed_why"))
            case Button(does="end_snooze") as button:
                await self.end_snooze(Snooze(button.station, button.phone, button.kind))
            case Button(does="not_an_animal" | "looks_fine") as button:
                await self._answer(button)

    async def end_snooze(self, snooze: Snooze) -> None:
        await self._memory.end_snooze(snooze)
        await self._withdraw(snooze.phone, _snooze_subject(snooze))

    async def retry(self, station: Station) -> None:
        """Raises `StationError` if the station still cannot take them."""
        for button in [one for one in self._memory.waiting if one.station == station.info.id]:
            taken = await self._pass_on(station, button)
            self._memory.waiting = [one for one in self._memory.waiting if one != button]
            await self._memory.save()
            if taken:
                await self._withdraw(button.phone, _answer_subject(button))

    async def _snooze(self, button: Button) -> None:
        snooze, words = Snooze(button.station, button.phone, button.kind), await load_words(self._hass)
        until = dt_util.utcnow() + timedelta(seconds=button.seconds)
        await self._memory.snooze(snooze, until)
        end = Button("end_snooze", button.station, button.phone, "", button.kind)
        data = {"actions": [{"title": words("end_snooze"), "action": end.id}], "timeout": button.seconds}
        title, message = words("snoozed", kind=words.kind(button.kind)), words("notify_snoozed", time=clock(until))
        await self._reply(button, _snooze_subject(snooze), title, message, data | opens(visit_page(button.station)))

    async def _answer(self, button: Button) -> None:
        if station := connected_station(self._hass, button.station):
            try:
                await self._pass_on(station, button)
            except StationError as error:
                LOGGER.debug("An answer has to wait: %s", error.reason)
            else:
                return
        words = await load_words(self._hass)
        if button not in self._memory.waiting:
            self._memory.waiting = [*self._memory.waiting, button][-MAX_WAITING:]
            await self._memory.save()
        title = words("notify_waiting", answer=words(button.does))
        await self._reply(button, _answer_subject(button), title, words("notify_waiting_why"))
        if station := connected_station(self._hass, button.station):
            station.notify(ANSWERS)

    async def _pass_on(self, station: Station, button: Button) -> bool:
        """Returns whether the station has taken it. A refusal is final, so the phone gets the reason."""
        try:
            if button.does == "looks_fine":
                await station.client.call("POST", "welfare/dismiss", {"visit": button.visit})
            else:
                await station.client.call("POST", "corrections", {"visits": [button.visit], "not_an_animal": True})
        except RefusedError as error:
            words = await load_words(self._hass)
            title = words("notify_refused", answer=words(button.does))
            await self._reply(button, _answer_subject(button), title, error.reason)
            return False
        return True

    async def _reply(self, button: Button, subject: str, title: str, message: str, data: Data | None = None) -> None:
        data = AT_ONCE | (data or opens(visit_page(button.station, button.visit)))
        try:
            await push(self._hass, Notification(button.phone, subject, title, message, data))
        except HomeAssistantError as error:
            LOGGER.warning("A phone cannot be told '%s': %s", title, error)

    async def _withdraw(self, phone: str, subject: str) -> None:
        try:
            await withdraw(self._hass, phone, subject)
        except HomeAssistantError as error:
            LOGGER.debug("A notification stays on a phone: %s", error)


def _snooze_subject(snooze: Snooze) -> str:
    return f"snooze-{snooze.station}-{snooze.kind}"


def _answer_subject(button: Button) -> str:
    return f"answer-{button.visit}"
