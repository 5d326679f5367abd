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
from pytest_homeassistant_custom_component.common import MockConfigEntry, async_capture_events

from custom_components.ornimetrics.notifications import phone as phone_module
from custom_components.ornimetrics.notifications.memory import Memory
from custom_components.ornimetrics.notifications.notifier import NOTIFIER
from tests.integration.helpers import DOMAIN, act, becomes
from tests.support.fake_station import CAMERA, ROBIN, TIT
from tests.support.process import eventually

ALERT, POWER = "event.ornimetrics_intruder_alert", "select.ornimetrics_power"


class Phones:
    def __init__(self, hass, station, user):
        self.hass, self.station, self.pushed, self.broken = hass, station, [], False
        self.android, self.iphone = self._register("Google", user), self._register("Apple", "someone else")

    def _register(self, maker, user):
        (app := MockConfigEntry(domain="mobile_app", data={"user_id": user})).add_to_hass(self.hass)
        about = {"config_entry_id": app.entry_id, "identifiers": {("app", maker)}, "manufacturer": maker}
        return dr.async_get(self.hass).async_get_or_create(**about).id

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

    async def follow_ups(self):
        await asyncio.gather(*self.hass.data[NOTIFIER].clips._awaited, return_exceptions=True)
        return self.pushed

    async def press(self, notification, title):
        (action,) = [one["action"] for one in notification["data"]["actions"] if one["title"] == title]
        self.hass.bus.async_fire("mobile_app_notification_action", {"action": action})
        await self.hass.async_block_till_done()


@pytest.fixture
async def phones(hass, station, entry, monkeypatch, hass_admin_user):
    made = Phones(hass, station, hass_admin_user.id)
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
    shadow = await phones.alert("dog", cool_down=600)
    phones.station.api("POST", "visits/delete", {"visits": [visit_of(shadow)]})
    assert await phones.alert("dog", cool_down=600)
    deer = phones.station.do("see", kind="deer")
    assert await phones.notify("event.ornimetrics_visit", deer, cool_down=600)
    assert await phones.notify(ALERT, deer, cool_down=600)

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

    connections = async_capture_events(hass, "ornimetrics_connected")
    station.start()
    await hass.config_entries.async_setup(entry.entry_id)
    assert (await eventually(lambda: connections))[0].data["flag"] is None  # or it would be sent again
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
    (followed,) = await phones.follow_ups()
    assert followed["data"] == kept["data"] | {
        "video": f"/api/ornimetrics/a1b2c3d4/visits/{visit_of(kept)}/clip.mp4",
        "alert_once": True,
        "push": {"interruption-level": "time-sensitive", "sound": "none"},
    }


async def test_a_tapped_alert_does_not_come_back_but_another_users_gets_its_clip(hass, station, phones, hass_ws_client):
    rat = visit_of(await phones.alert("rodent", clip=True))
    await phones.notify(ALERT, rat, clip=True, phone=phones.iphone)
    socket = await hass_ws_client(hass)
    await socket.send_json({"id": 1, "type": "ornimetrics/visit", "station": "a1b2c3d4", "visit": rat})
    assert (await socket.receive_json())["success"]
    station.do("clip", visit=rat)
    assert [one["device_id"] for one in await phones.follow_ups()] == [phones.iphone]


async def test_a_revised_alert_is_put_right_quietly_and_a_rats_is_never_replaced(station, phones):
    no_rat = station.do("see", kind="rodent", phases=["arrived", "identified"])
    alert = await phones.notify(ALERT, no_rat, clip=True)
    station.do("revise", visit=no_rat, kind="squirrel")
    rat = station.do("see", kind="squirrel", phases=["arrived", "identified"])
    await phones.notify(ALERT, rat, clip=True)
    station.do("revise", visit=rat, kind="rodent")
    await eventually(lambda: phones.hass.states.get(ALERT).attributes["kind"] == "rodent")
    await phones.notify(ALERT, rat)
    station.do("withhold_clip", visit=no_rat, why="A person was in view.")
    station.do("clip", visit=rat)
    (revised,) = await phones.follow_ups()
    assert (revised["title"], revised["data"]["tag"]) == ("After all: Squirrel", alert["data"]["tag"])
    assert revised["message"].endswith("It was first taken for: Rodent.")
    assert revised["data"]["alert_once"]
    assert not revised["data"].keys() & {"actions", "video"}


async def test_a_station_that_is_not_updated_yet_still_alerts(station, phones):
    newer = {"local_name", "first_record", "first_this_year", "back_after_days", "individual", "individual_name"}
    for entity, seen in ((ALERT, {"kind": "rodent"}), ("event.ornimetrics_first_ever_species", {"species": TIT})):
        event = await phones.event(entity, visit := station.do("see", **seen))
        assert await phones.notify(entity, visit, event={key: event[key] for key in event.keys() - newer})


async def test_the_summary_and_snoozes_need_no_station(hass, station, entry, phones, hass_ws_client):
    await phones.press(await phones.alert("rodent"), "Snooze")
    await phones.next()
    await hass.config_entries.async_unload(entry.entry_id)  # as when Home Assistant starts without its station
    await act(hass, "notify_summary", phone=phones.android, config_entry_id=entry.entry_id)
    assert (await phones.next())["title"] == "The station is not connected"
    socket = await hass_ws_client(hass)
    await socket.send_json({"id": 1, "type": "ornimetrics/subscribe"})
    _, card = await socket.receive_json(), await socket.receive_json()
    assert [one["type"] for one in card["event"]["stations"][0]["alerts"]] == ["offline", "snooze"]
    assert await act(hass, "end_snooze") == {"ended": 1}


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
