"""What reaches a phone. tests/home_assistant does the same through the blueprints and the real mobile_app."""

import asyncio
from datetime import timedelta

import probatio
import pytest
from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers import device_registry as dr
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers import issue_registry as ir
from homeassistant.util import dt as dt_util
from pytest_homeassistant_custom_component.common import MockConfigEntry

from custom_components.ornimetrics.notifications import phone as phone_module
from custom_components.ornimetrics.notifications.memory import Memory
from custom_components.ornimetrics.notifications.notifier import NOTIFIER
from tests.integration.helpers import DOMAIN, act, becomes
from tests.support.fake_station import CAMERA, ROBIN, TIT
from tests.support.process import eventually

ALERT, POWER = "event.ornimetrics_intruder_alert", "select.ornimetrics_power"


class Phones:
    def __init__(self, hass, station):
        self.hass, self.station, self.pushed, self.broken = hass, station, [], False
        (app := MockConfigEntry(domain="mobile_app")).add_to_hass(hass)
        self.android, self.iphone = (
            dr.async_get(hass)
            .async_get_or_create(config_entry_id=app.entry_id, identifiers={("app", maker)}, manufacturer=maker)
            .id
            for maker in ("Google", "Apple")
        )

    async def take(self, _hass, action, *_):
        if self.broken:
            raise HomeAssistantError("It is not connected.")
        self.pushed.append(action)

    async def next(self):
        return (await eventually(lambda: self.pushed)).pop(0)

    async def event(self, entity, visit):
        await eventually(lambda: self.hass.states.get(entity).attributes.get("visit") == visit)
        return self.hass.states.get(entity).attributes

    async def notify(self, entity, visit, **fields):
        """Gives the notification, if one was sent."""
        fields = {"phone": self.android, "event": await self.event(entity, visit), "clip": False} | fields
        return (await act(self.hass, "notify", **fields))["sent"] and self.pushed.pop()

    async def alert(self, kind, **fields):
        return await self.notify(ALERT, self.station.do("see", kind=kind), **fields)

    async def press(self, notification, title):
        (action,) = [one["action"] for one in notification["data"]["actions"] if one["title"] == title]
        self.hass.bus.async_fire("mobile_app_notification_action", {"action": action})
        await self.hass.async_block_till_done()


@pytest.fixture
async def phones(hass, station, entry, monkeypatch):
    made = Phones(hass, station)
    monkeypatch.setattr(phone_module, "async_call_action_from_config", made.take)
    return made


def visit_of(notification):
    return notification["data"]["url"].rpartition("/")[2]


async def test_a_cool_down_is_for_one_kind_on_one_phone_and_ends_with_a_correction(hass, phones):
    assert await phones.alert("cat", cool_down=600)
    leaf = await phones.alert("rodent", cool_down=600)
    assert not await phones.alert("rodent", cool_down=600)
    assert await phones.alert("rodent", cool_down=600, phone=phones.iphone)
    await phones.press(leaf, "Not an animal")
    assert await phones.alert("rodent", cool_down=600)
    assert not await phones.alert("cat", cool_down=600)

    phones.broken = True
    with pytest.raises(HomeAssistantError):
        await phones.alert("fox", cool_down=600)
    phones.broken = False
    assert await phones.alert("fox", cool_down=600)
    with pytest.raises(probatio.Invalid, match="attributes of one of the station's events"):
        await phones.alert("fox", event={"visit": "any"})


async def test_a_snooze_is_confirmed_stored_and_ended_and_a_test_starts_none(hass, phones, monkeypatch):
    async def send_test():
        return await phones.notify(ALERT, (await act(hass, "send_test_visit", kind="rodent"))["visit"])

    await phones.press(await send_test(), "Snooze")
    assert (await phones.next())["title"] == "Nothing is snoozed"
    alert = await phones.alert("rodent", snooze={"hours": 2})
    await phones.press(alert, "Snooze")
    confirmation = await phones.next()
    assert (confirmation["title"], confirmation["data"]["timeout"]) == ("Snoozed: Rodent", 7200)
    assert not await phones.alert("rodent")
    assert await phones.alert("cat")
    assert await phones.alert("rodent", phone=phones.iphone)
    assert "Real alerts are snoozed until" in (await send_test())["message"]
    assert not await phones.alert("rodent")

    await (after_restart := Memory(hass)).load()
    assert after_restart.snoozes == hass.data[NOTIFIER].memory.snoozes != {}
    with monkeypatch.context() as patch:
        later = dt_util.utcnow() + timedelta(hours=2)
        patch.setattr(dt_util, "utcnow", lambda: later)
        assert after_restart.snoozes == {}

    await phones.press(confirmation, "End snooze")
    withdrawn = await phones.next()
    assert (withdrawn["message"], withdrawn["data"]["tag"]) == ("clear_notification", confirmation["data"]["tag"])
    assert await phones.alert("rodent")
    await phones.press(alert, "Snooze")
    assert [(await act(hass, "end_snooze", kind=kind))["ended"] for kind in ("cat", "rodent")] == [0, 1]


async def test_answers_wait_for_a_station_that_is_away(hass, station, entry, phones):
    leaf, gone = await phones.alert("rodent"), await phones.alert("cat")
    station.api("POST", "visits/delete", {"visits": [visit_of(gone)]})
    station.do("freeze", visit=(tit := station.do("see", species=TIT, phases=["arrived", "identified"])))
    flag = await phones.notify("event.ornimetrics_welfare_alert", tit)
    station.stop()
    await becomes(hass, POWER, "unavailable")
    await phones.press(leaf, "Not an animal")
    await hass.config_entries.async_unload(entry.entry_id)  # as when Home Assistant starts without its station
    await phones.press(gone, "Not an animal")
    await phones.press(flag, "Looks fine")
    assert [(await phones.next())["title"] for _ in range(3)][1:] == [
        "“Not an animal” has to wait",
        "“Looks fine” has to wait",
    ]
    await (after_restart := Memory(hass)).load()
    assert len(after_restart.waiting) == 3

    station.start()
    await hass.config_entries.async_setup(entry.entry_id)
    taken, refused, _ = [await phones.next() for _ in range(3)]
    assert (taken["message"], refused["title"]) == ("clear_notification", "“Not an animal” was not saved")
    assert (station.get(f"visits/{visit_of(leaf)}")["kind"], station.get("welfare")["flags"]) == ("nothing", [])
    assert hass.data[NOTIFIER].memory.waiting == []


async def test_the_clip_follows_quietly_unless_the_alert_has_been_dealt_with(hass, station, phones):
    swiped, snoozed, corrected, withheld, kept = [
        await phones.alert(kind, clip=True) for kind in ("cat", "fox", "dog", "deer", "rodent")
    ]
    hass.bus.async_fire("mobile_app_notification_cleared", {"tag": swiped["data"]["tag"]})
    await phones.press(snoozed, "Snooze")
    await phones.next()
    await act(hass, "correct_visit", visit=visit_of(corrected), kind="fox")
    station.do("withhold_clip", visit=visit_of(withheld), why="A person was in view.")
    for alert in (swiped, snoozed, corrected, kept):
        station.do("clip", visit=visit_of(alert))
    await asyncio.gather(*hass.data[NOTIFIER]._clips._awaited.values())
    (followed,) = phones.pushed
    assert followed["data"] == kept["data"] | {
        "video": f"/api/ornimetrics/a1b2c3d4/visits/{visit_of(kept)}/clip.mp4",
        "alert_once": True,
        "push": {"interruption-level": "time-sensitive", "sound": "none"},
    }


async def test_words_are_in_home_assistants_language_and_names_stay_text(hass, station, phones):
    station.api("PATCH", "settings", {"language": "en", "cameras": [CAMERA | {"id": "feeder", "name": "<b>{a} & B"}]})
    await hass.config.async_update(language="fr")
    android, iphone = await phones.alert("rodent"), await phones.alert("rodent", phone=phones.iphone)
    assert android["title"] == "Rodent à la mangeoire"
    assert android["message"].startswith("Vu par &lt;b&gt;{a} &amp; B à ")
    assert iphone["message"].startswith("Vu par <b>{a} & B à ")
    first = await phones.notify("event.ornimetrics_first_ever_species", station.do("see", species=TIT))
    assert first["title"] == "Nouvelle espèce\u00a0: Eurasian Blue Tit"
    await act(hass, "notify_summary", phone=phones.android)
    assert (await phones.next())["message"] == "Eurasian Blue Tit 1, Rodent 2."


async def test_a_name_that_means_nothing_is_a_repair(hass, entry):
    automation = er.async_get(hass).async_get_or_create("automation", "automation", "birds").entity_id

    def repair():
        return ir.async_get(hass).async_get_issue(DOMAIN, f"unknown_species_{automation}")

    names = ["blue tit", " ", "Erithacus rubecula", "Gruffalo", "Cat"]
    found = await act(hass, "find_species", names=names, automation=automation)
    assert (found["species"], list(found["unknown"])) == ([TIT, ROBIN], ["Gruffalo", "Cat"])
    assert "`Gruffalo`" in repair().translation_placeholders["names"]
    await act(hass, "find_species", names=names[:1], automation=automation)
    assert repair() is None
    await act(hass, "find_species", names=names, automation=automation)
    er.async_get(hass).async_remove(automation)
    assert repair() is None
