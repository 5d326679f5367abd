"""Each blueprint, in one real Home Assistant, from an event to its action."""

import re
import shutil
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from tests.support.fake_station import ROBIN, TIT, WREN, FakeStation
from tests.support.home_assistant import INTEGRATION, HomeAssistant
from tests.support.phone import Phone
from tests.support.process import until
from tests.support.web_camera import WebCamera

CONFIGURATION = """
mobile_app:
automation: !include automations.yaml
template:
  - image: {name: Postcard, url: "{{ states('sensor.postcard_url') }}"}
input_boolean: {lamp: {}, sprinkler: {}}
"""
FAULT = re.compile(r" ERROR (?!.*ffmpeg)|Template")
POWER, SPRINKLER = "select.ornimetrics_power", "input_boolean.sprinkler"


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    server = HomeAssistant(tmp_path_factory.mktemp("home-assistant"))
    (server.folder / "automations.yaml").write_text("[]")
    try:
        server.start(CONFIGURATION, [INTEGRATION])
        shutil.copytree(
            Path(__file__).with_name("first-release"), server.folder / "blueprints/automation/first-release"
        )
        yield server
    finally:
        server.stop()


@pytest.fixture(scope="module")
def phone(home):
    with Phone(home) as registered:
        yield registered


@pytest.fixture
def station(home, station_server, tmp_path):
    with FakeStation(tmp_path / "station", station_server) as fake:
        fake.entry = home.connect(fake)
        yield fake
        home.request("DELETE", f"/api/config/config_entries/entry/{fake.entry}")


@pytest.fixture
def use(home, phone, station):
    """Makes an automation from a blueprint, as the editor does. An input of `...` is the device of that name."""
    devices = {one["model"].lower(): one["id"] for one in home.ws("config/device_registry/list")}
    logged, made = len(home.log), set()

    def make(blueprint, folder="ornimetrics", **inputs):
        inputs = {key: devices[key] if value is ... else value for key, value in inputs.items()}
        config = {"alias": blueprint, "use_blueprint": {"path": f"{folder}/{blueprint}.yaml", "input": inputs}}
        home.api("POST", f"/api/config/automation/config/{blueprint}", config)
        home.call("automation.reload")
        made.add(blueprint)
        until(lambda: home.state(f"automation.{blueprint}") == "on")

    yield make
    for blueprint in made:
        home.api("DELETE", f"/api/config/automation/config/{blueprint}")
    home.call("automation.reload")
    assert [line for line in home.log[logged:].splitlines() if FAULT.search(line)] == []


def set_state(home, entity_id, state, **attributes):
    home.api("POST", f"/api/states/{entity_id}", {"state": state, "attributes": attributes})


def automation(home):
    (only,) = [state for key, state in home.states().items() if key.startswith("automation.")]
    return only


def running(home):
    return automation(home)["attributes"]["current"]


def see_rodent(home, station):
    visit = station.do("see", kind="rodent")
    until(lambda: home.states()["event.ornimetrics_intruder_alert"]["attributes"].get("visit") == visit)
    return visit


def assert_nothing_was_sent(station, phone):
    station.api("POST", "test-visit", {"kind": "rodent"})
    assert phone.next()["title"] == "Rodent at the feeder (test)"


def test_rodent_alert(home, station, phone, use):
    use("rodent_alert", station=..., phone=..., kinds=["rodent", "cat"])
    station.do("see", kind="squirrel")
    station.do("see", kind="rodent", sample=True)
    station.do("see", kind="cat")
    assert phone.next()["title"] == "Cat at the feeder"
    visit = see_rodent(home, station)
    alert = phone.next()
    see_rodent(home, station)  # in the cool-down
    assert alert["title"] == "Rodent at the feeder"
    assert phone.picture(alert) == f"picture of {visit}".encode()
    assert alert["data"]["url"] == alert["data"]["clickAction"] == f"/ornimetrics-visit/a1b2c3d4/{visit}"
    station.do("clip", visit=visit)
    with_clip = phone.next()["data"]
    assert with_clip["tag"] == alert["data"]["tag"]
    assert home.request("GET", with_clip["video"]).content.endswith(visit.encode())

    phone.press(alert, "Not an animal")
    until(lambda: station.get(f"visits/{visit}")["kind"] == "nothing")
    phone.press(alert, "Snooze")
    confirmation = phone.next()
    see_rodent(home, station)
    assert_nothing_was_sent(station, phone)
    phone.press(confirmation, "End snooze")
    assert phone.next()["message"] == "clear_notification"
    assert see_rodent(home, station) in phone.next()["data"]["image"]


def test_a_helper_on_the_stations_device_stops_no_alert(home, station, phone, use):
    use("rodent_alert", station=..., phone=...)
    watched = {"name": "Many rats", "entity_id": "sensor.ornimetrics_rodent_visits_tonight", "upper": 5}
    helper = home.flow("threshold", watched | {"hysteresis": 0})
    rows = home.ws("config/entity_registry/list")
    (device,) = [row["device_id"] for row in rows if row["config_entry_id"] == helper]
    for row in rows:  # any change, such as an update brings, lists an entity after the helper
        if (row["device_id"], row["platform"]) == (device, "ornimetrics"):
            home.ws("config/entity_registry/update", entity_id=row["entity_id"], icon="mdi:bird")
    first = {"template": f"{{{{ device_entities('{device}') | first | config_entry_id }}}}"}
    assert home.request("POST", "/api/template", json=first).text == helper
    assert see_rodent(home, station) in phone.next()["data"]["image"]
    home.api("DELETE", f"/api/config/config_entries/entry/{helper}")


def test_removing_the_integration_stops_its_notifications_and_says_so(home, station, phone, use):
    use("rodent_alert", station=..., phone=...)
    home.api("DELETE", f"/api/config/config_entries/entry/{station.entry}")
    (notice,) = home.ws("persistent_notification/get")
    assert "rodent_alert" in notice["message"]
    use("daily_summary", station="gone", phone=...)
    home.call("automation.trigger", entity_id="automation.daily_summary", skip_condition=False)
    assert home.states()["automation.daily_summary"]["attributes"]["last_triggered"] is None


def test_automations_of_the_first_release_go_on(home, station, phone, use):
    """With that release's own blueprints, which nobody has to import again."""
    folder, sensor = "first-release", "binary_sensor.ornimetrics_welfare"
    use("rodent_alert", folder, station=..., phone=...)
    visit = see_rodent(home, station)
    phone.press(phone.next(), "Not an animal")
    until(lambda: station.get(f"visits/{visit}")["kind"] == "nothing")

    use("species", folder, station=..., phone=..., first_records=False, chosen=["Eurasian Blue Tit"])
    use("welfare", folder, station=..., phone=..., sensor=sensor)
    visit = station.do("see", species=TIT, phases=["arrived", "identified"])
    assert phone.picture(phone.next()) == f"picture of {visit}".encode()
    station.do("freeze", visit=visit)
    phone.press(phone.next(), "Looks fine")
    until(lambda: home.state(sensor) == "off")

    use("daily_summary", folder, station=..., phone=...)
    home.call("automation.trigger", entity_id="automation.daily_summary")
    assert phone.next()["title"] == "Today at the feeder: 1 bird visit"


@pytest.mark.parametrize(("begin", "end", "quiet"), [(-1, 1, True), (1, -1, False), (2, 1, True)])
def test_quiet_hours(home, station, phone, use, begin, end, quiet):
    begin, end = (f"{datetime.now(UTC) + timedelta(hours=hours):%H:%M:%S}" for hours in (begin, end))
    use("rodent_alert", station=..., phone=..., quiet_from=begin, quiet_until=end)
    visit = see_rodent(home, station)
    if not quiet:
        assert visit in phone.next()["data"]["image"]
    assert_nothing_was_sent(station, phone)


def test_welfare(home, station, phone, use):
    sensor = "binary_sensor.ornimetrics_welfare"
    use("welfare", station=..., phone=..., sensor=sensor)  # an input that only the first release had
    visit = station.do("see", species=TIT, phases=["arrived", "identified"])
    station.do("freeze", visit=visit)
    flag = phone.next()
    assert flag["title"] == "Have a look: Eurasian Blue Tit"
    assert "has not moved" in flag["message"]
    assert "wildlife rescue" in flag["message"]
    assert phone.picture(flag) == f"picture of {visit}".encode()
    station.restart()
    assert phone.next()["data"] == flag["data"]
    home.stop()
    home.start()
    assert phone.next()["data"] == flag["data"]
    phone.press(flag, "Looks fine")
    until(lambda: home.state(sensor) == "off")


def test_new_and_chosen_species(home, station, phone, use):
    station.do("see", species=ROBIN)
    station.do("see", species=TIT)
    until(lambda: "Blue Tit" in str(home.states()["event.ornimetrics_first_ever_species"]))
    use("species", station=..., phone=..., chosen=["european robins", "Gruffalo"])
    (repair,) = until(lambda: [one for one in home.ws("repairs/list_issues")["issues"] if "species" in one["issue_id"]])
    assert repair["translation_placeholders"]["names"] == "- `Gruffalo`"
    station.do("see", species=TIT)
    visit = station.do("see", species=ROBIN)
    chosen = phone.next()
    assert (chosen["title"], phone.picture(chosen)) == ("European Robin", f"picture of {visit}".encode())
    station.do("see", species=ROBIN)  # in the cool-down
    station.do("hear", species=WREN)
    new = phone.next()
    assert new["title"] == "New species: Eurasian Wren"
    assert new["message"].startswith("Heard by Feeder at ")


def test_a_revision_brings_a_species_once(home, station, phone, use):
    station.do("see", species=ROBIN)
    until(lambda: "Robin" in str(home.states()["event.ornimetrics_first_ever_species"]))
    use("species", station=..., phone=..., chosen=[ROBIN, "Blue Tit"], cool_down={"seconds": 0})
    visit = station.do("see", phases=["arrived", "identified"])
    for species in (ROBIN, ROBIN, None, ROBIN, TIT, ROBIN, TIT, WREN):
        station.do("revise", visit=visit, species=species)
    titles = [phone.next()["title"] for _ in range(3)]
    assert titles == ["European Robin", "New species: Eurasian Blue Tit", "New species: Eurasian Wren"]


def test_species_that_return(home, station, phone, use):
    station.do("see", species=ROBIN, ago=45.5 * 86400)
    station.do("see", species=TIT, ago=45.5 * 86400)
    until(lambda: "Blue Tit" in str(home.states()["event.ornimetrics_first_ever_species"]))
    use(
        "species",
        station=...,
        phone=...,
        chosen=["european robin"],
        first_this_year=True,
        back=True,
        cool_down={"seconds": 0},
    )
    for species, name in ((ROBIN, "European Robin"), (TIT, "Eurasian Blue Tit")):
        station.do("see", species=species)
        assert phone.next()["title"] == f"Back after 45 days: {name}"


def test_a_named_bird(home, station, phone, use):
    visit = station.do("see", species=TIT, ago=7200)
    bird = until(lambda: station.get(f"visits/{visit}")["individual"])
    station.api("PATCH", f"individuals/{bird}", {"name": "Ruby"})
    use("species", station=..., phone=..., first_records=False, named_birds=True, cool_down={"seconds": 0})
    station.do("see", species=TIT)
    assert phone.next()["title"] == "Ruby the Eurasian Blue Tit"


def test_a_squirrel_that_proves_to_be_a_rat_is_not_held_back_by_its_own_cool_down(home, station, phone, use):
    use("rodent_alert", station=..., phone=..., kinds=["rodent", "squirrel"])
    visit = station.do("see", kind="squirrel", phases=["arrived", "identified"])
    assert phone.next()["title"] == "Squirrel at the feeder"
    station.do("revise", visit=visit, kind="rodent")
    assert phone.next()["title"] == "Rodent at the feeder"
    later = station.do("see", kind="squirrel", phases=["arrived", "identified"])  # the first was none
    assert phone.next()["title"] == "Squirrel at the feeder"
    station.do("revise", visit=later, kind="rodent")  # in the cool-down
    assert_nothing_was_sent(station, phone)


def test_daily_summary(home, station, phone, use):
    def set_in_time():
        at = datetime.now(UTC).replace(microsecond=0) + timedelta(seconds=3)
        use("daily_summary", station=..., phone=..., at=f"{at:%H:%M:%S}")
        return datetime.now(UTC) < at or automation(home)["attributes"]["last_triggered"]

    until(set_in_time)
    assert phone.next()["message"] == "No visitor was named today."
    *_, visit = [station.do("see", species=species) for species in (ROBIN, None, TIT, TIT)]
    see_rodent(home, station)
    home.call("automation.trigger", entity_id="automation.daily_summary")
    summary = phone.next()
    assert summary["title"] == "Today at the feeder: 4 bird visits"
    assert summary["message"] == "Eurasian Blue Tit 2, European Robin 1, Rodent 1."
    assert phone.picture(summary) == f"picture of {visit}".encode()


def test_infrared_lamp(home, use):
    lamp = "input_boolean.lamp"
    set_state(home, "sun.sun", "above_horizon", elevation=5)
    use("infrared_lamp", lamp=lamp, power=[POWER])
    for elevation, power, wanted in (
        (-1, "normal", "on"),
        (-2, "paused", "off"),
        (-3, "saver", "on"),
        (1, "saver", "off"),
    ):
        set_state(home, "sun.sun", "any", elevation=elevation)
        home.call("select.select_option", entity_id=POWER, option=power)
        until(lambda wanted=wanted: home.state(lamp) == wanted)


def test_deterrent(home, station, use):
    def changed():
        return home.states()[SPRINKLER]["last_changed"]

    person, rested = "binary_sensor.feeder_person", {"seconds": 0}
    use("deterrent", station=..., deterrent=SPRINKLER, hold_off=[person], longest_run=300, cool_down=rested)
    before = changed()
    assert home.state(person) == "unknown"
    see_rodent(home, station)
    until(lambda: not running(home))
    assert changed() == before

    station.do("report")
    until(lambda: home.state(person) == "off")
    see_rodent(home, station)
    until(lambda: home.state(SPRINKLER) == "on")
    visitor = station.do("see", kind="person", phases=["arrived"])
    until(lambda: home.state(SPRINKLER) == "off" and not running(home))
    before = changed()
    see_rodent(home, station)
    until(lambda: not running(home))
    assert changed() == before

    station.do("see", kind="person", phases=["ended"], id=visitor)
    station.do("report")
    use("deterrent", station=..., deterrent=SPRINKLER, hold_off=[person], longest_run=1)
    until(lambda: home.state(person) == "off" and not running(home))
    see_rodent(home, station)
    until(lambda: changed() != before and home.state(SPRINKLER) == "off")
    before = changed()
    see_rodent(home, station)  # in the cool-down
    assert (changed(), running(home)) == (before, 1)


def test_power_from_a_battery(home, station, use):
    use("battery_power", battery="sensor.battery", power=POWER)
    steps = [(39, "saver"), (42, "saver"), (10, "paused"), ("unknown", "paused"), (17, "paused"), (21, "saver")]
    for level, wanted in [*steps, (45, "normal")]:
        set_state(home, "sensor.battery", level)
        until(lambda wanted=wanted: not running(home) and home.state(POWER) == wanted)
        assert station.state("station", "power")["value"] == wanted


def test_a_motion_sensor_sends_a_picture(home, station, use):
    with WebCamera(b"rodent at the feeder") as camera:
        set_state(home, "sensor.postcard_url", camera.url("a.jpg"))
        set_state(home, "binary_sensor.motion", "unknown")
        use("motion_camera", camera="image.postcard", motion=["binary_sensor.motion"])
        for state in ("on", "unavailable", "on", "off"):
            set_state(home, "binary_sensor.motion", state)
        assert automation(home)["attributes"]["last_triggered"] is None
        set_state(home, "binary_sensor.motion", "on")
        until(lambda: home.states()["event.ornimetrics_intruder_alert"]["attributes"].get("source") == "postcard")
        until(lambda: not running(home))
