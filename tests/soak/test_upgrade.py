"""Release 0.1.0 from git, with its integration and blueprints in a real Home Assistant, is upgraded part by part."""

import contextlib
import os
import re
import shutil
import subprocess
import sys
from functools import partial

import pytest

from ornimetrics import __version__
from tests.support.fake_station import CAMERA, ROBIN, TIT, WREN, FakeStation, FakeStationServer
from tests.support.home_assistant import INTEGRATION
from tests.support.phone import Phone
from tests.support.process import ROOT, Server, until
from tests.support.station import RunningStation

RELEASE = "6714115"
CONFIGURATION = """
history:
mobile_app:
sun:
automation: !include automations.yaml
input_boolean: {lamp: {}, sprinkler: {}}
"""
FAULT = re.compile(r" ERROR (?!.*ffmpeg)|Template")
MINE, POWER, SPRINKLER = "sensor.my_count", "select.ornimetrics_power", "input_boolean.sprinkler"
REGISTERED = ("id", "entity_id", "unique_id", "platform", "name", "device_id", "disabled_by")
# These are only heard. A species' sensor is enabled once it is seen, so none may be like a bird of the real clip.
NEW_SPECIES = ["Cuculus canorus", "Strix aluco", "Pica pica", "Columba palumbus"]

pytestmark = [pytest.mark.usefixtures("default_models"), pytest.mark.timeout(1200)]


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    folder = tmp_path_factory.mktemp("release")
    files = subprocess.check_output(["git", "archive", RELEASE], cwd=ROOT)
    subprocess.run(["tar", "--extract"], input=files, cwd=folder, check=True)
    return folder


class OldStationServer(Server):
    """The release's own scripted senses, which take the same commands as today's."""

    def __init__(self, folder, release):
        super().__init__(folder)
        self._path = {"PYTHONPATH": f"{release}:{release / 'addon'}"}

    def start(self):
        self.launch(sys.executable, "-m", "tests.support.puppeteer", self.port, env=os.environ | self._path)


@contextlib.contextmanager
def really_serving(station, source):
    """The command, with its real senses and models, on a scripted station's folder and port."""
    real = RunningStation(station.folder)
    real.port = station.port
    try:
        yield real.start(env={"PYTHONPATH": str(source / "addon")})
    finally:
        real.stop()


def stored(station):
    """Each visit, with the content of its files."""
    visits = {one["visit"]: station.get(f"visits/{one['visit']}") for one in station.get("visits?limit=200")["visits"]}
    for key, visit in visits.items():
        for role in ("picture", "frame", "clip?original", "recording"):
            if (reply := station.request("GET", f"visits/{key}/{role}")).ok:
                visit[f"content of {role}"] = reply.content
    return visits


def without_additions(now, before):
    match now, before:
        case dict(), dict():
            return {key: without_additions(now.get(key), value) for key, value in before.items()}
        case list(), list() if len(now) == len(before):
            return list(map(without_additions, now, before))
    return now


def assert_kept(before, station):
    now = stored(station)
    for key, visit in before.items():
        assert without_additions(now[key], visit) == visit


def registry(home):
    return {tuple(row[key] for key in REGISTERED) for row in home.ws("config/entity_registry/list")}


def automations(home):
    return {key: state for key, state in home.states().items() if key.startswith("automation.")}


def use_every_blueprint(home):
    devices = {one["name"]: one["id"] for one in home.ws("config/device_registry/list")}
    told = {"station": devices["Ornimetrics"], "phone": devices["Phone"]}
    at_once = {"cool_down": {"seconds": 0}}
    blueprints = {
        "rodent_alert": told | at_once,
        "welfare": told | {"sensor": "binary_sensor.ornimetrics_welfare"},
        "species": told | at_once | {"chosen": ["european robin"]},
        "daily_summary": told | {"at": "03:33:33"},
        "infrared_lamp": {"lamp": "input_boolean.lamp", "power": [POWER]},
        "deterrent": at_once | {"station": told["station"], "deterrent": SPRINKLER, "hold_off": [], "longest_run": 1},
        "battery_power": {"battery": "sensor.battery", "power": POWER},
    }
    for name, inputs in blueprints.items():
        config = {"alias": name, "use_blueprint": {"path": f"ornimetrics/{name}.yaml", "input": inputs}}
        home.api("POST", f"/api/config/automation/config/{name}", config)
    home.call("automation.reload")
    until(lambda: len(automations(home)) == len(blueprints))


def set_state(home, entity_id, state, **attributes):
    home.api("POST", f"/api/states/{entity_id}", {"state": state, "attributes": attributes})


def assert_automations_work(home, phone, station, new_species):
    def idle():
        return not any(one["attributes"]["current"] for one in automations(home).values())

    assert {one["state"] for one in automations(home).values()} == {"on"}
    sprinkled = home.states()[SPRINKLER]["last_changed"]
    rodent = station.do("see", kind="rodent")
    alert = phone.next()
    assert ("Rodent" in alert["title"], phone.picture(alert)) == (True, f"picture of {rodent}".encode())
    until(lambda: home.states()[SPRINKLER]["last_changed"] != sprinkled and idle())
    phone.press(alert, "Not an animal")
    until(lambda: station.get(f"visits/{rodent}")["kind"] == "nothing")

    station.do("see", species=ROBIN)
    assert "European Robin" in phone.next()["title"]
    station.do("hear", species=new_species)
    assert "New species" in phone.next()["title"]
    home.call("automation.trigger", entity_id="automation.daily_summary")
    assert "European Robin" in phone.next()["message"]

    ill = station.do("see", species=TIT, phases=["arrived", "identified"])
    station.do("freeze", visit=ill)
    flag = phone.next()
    assert "Blue Tit" in flag["title"]
    phone.press(flag, "Looks fine")
    until(lambda: home.state("binary_sensor.ornimetrics_welfare") == "off")
    station.do("see", species=TIT, phases=["ended"], id=ill)

    for level, power, elevation, lamp in ((30, "saver", -5, "on"), (90, "normal", 5, "off")):
        set_state(home, "sensor.battery", level)
        set_state(home, "sun.sun", "any", elevation=elevation)
        until(lambda wanted=(power, lamp): (home.state(POWER), home.state("input_boolean.lamp")) == wanted)
    until(idle)


def assert_mqtt_works(home, shed):
    def alerted():  # MQTT subscribes a moment after the entity appears
        visit = shed.do("see", kind="rodent", camera="door")
        return any(visit in str(home.states()["event.shed_intruder_alert"]) for _ in range(20))

    until(alerted)


def fill(station, release):
    """What a user may have done with the release: first with its real senses, and then with scripted ones."""
    with really_serving(station, release) as real:
        assert real.get("info")["version"] == "0.1.0"
        filmed = until(lambda: [key for key, one in stored(real).items() if "content of clip?original" in one], 120)
        real.api("POST", "corrections", {"visits": filmed[:1], "species": TIT})
    station.start()
    seen = [station.do("see", species=species, ago=ago) for species, ago in ((ROBIN, 90000), (TIT, 0), (None, 400))]
    station.do("clip", visit=seen[0])
    station.do("hear", species=WREN)
    station.api("POST", "visits/favourite", {"visits": seen[:1]})
    station.api("POST", "corrections", {"visits": seen[2:], "kind": "squirrel"})
    station.api("PATCH", f"individuals/{station.do('enrol', visit=seen[0])}", {"name": "Rusty"})


def replace_folder(target, source):
    shutil.rmtree(target, ignore_errors=True)
    shutil.copytree(source, target)


@pytest.fixture
def stations(release, broker, shared_data, tmp_path):
    """One for the integration, and one that Home Assistant knows through MQTT alone."""
    yard = {"name": "Yard", "source": str(shared_data / "clips/tube-feeder.mp4")}
    with OldStationServer(tmp_path / "old", release) as old:
        place, door = {"latitude": 52.2, "longitude": 0.12}, CAMERA | {"name": "Door"}
        station = FakeStation(tmp_path / "station", old, cameras=[CAMERA, yard], place=place)
        shed = FakeStation(tmp_path / "shed", old, "5ed05ed0", name="Shed", cameras=[door], mqtt={"url": broker.url})
        fill(station, release)
        shed.start()
        yield station, shed


@pytest.fixture
def home(home_assistant, release, broker, stations):
    (home_assistant.folder / "automations.yaml").write_text("[]")
    home = home_assistant.start(CONFIGURATION, [release / "custom_components/ornimetrics"], broker)
    replace_folder(home.folder / "blueprints", release / "blueprints")
    home.connect(stations[0])
    until(lambda: home.state("sensor.feeder_bird_visits_today") and home.state("sensor.door_bird_visits_today"))
    changes = {"new_entity_id": MINE, "name": "My count"}
    home.ws("config/entity_registry/update", entity_id="sensor.feeder_bird_visits_today", **changes)
    home.ws("config/entity_registry/update", entity_id="binary_sensor.door_dog", disabled_by="user")
    return home


def upgrade_stations(stations, server):
    station = stations[0]
    visits, life_list = stored(station), {one["species"] for one in station.get("species")["species"]}
    for one in stations:
        one.stop()
        one._server = server
    with really_serving(station, ROOT) as real:
        assert real.get("info")["version"] == __version__
        until(lambda: [one for one in real.get("visits")["visits"] if one["visit"] not in visits], 120)
        assert not real.get("status")["problems"].keys() & {"storage", "journal_damaged", "settings", "lessons"}
    for one in stations:
        one.start()
    assert life_list <= {one["species"] for one in station.get("species")["species"]}
    assert "Rusty" in str(station.get("individuals"))


def upgrade_integration(home):
    home.stop()
    replace_folder(home.folder / "custom_components/ornimetrics", INTEGRATION)
    home.start()


def upgrade_blueprints(home):
    replace_folder(home.folder / "blueprints", ROOT / "blueprints")
    home.call("automation.reload")


def available(home):
    ours = {row[1] for row in registry(home) if row[3] in {"ornimetrics", "mqtt"} and not row[-1]}
    return {key for key, state in home.states().items() if key in ours and state["state"] != "unavailable"}


@pytest.mark.parametrize("first", ["station", "integration"])
def test_all_is_kept_and_works_after_each_step(first, stations, home, tmp_path):
    station, shed = stations
    with Phone(home) as phone, FakeStationServer(tmp_path / "new") as server:
        use_every_blueprint(home)
        parts = [partial(upgrade_stations, stations, server), partial(upgrade_integration, home)]
        steps = [lambda: None, *(parts if first == "station" else parts[::-1]), partial(upgrade_blueprints, home)]
        for step, species in zip(steps, NEW_SPECIES, strict=True):
            visits, entities, working = [stored(one) for one in stations], registry(home), available(home)
            step()
            until(lambda ids=working: ids <= available(home))
            for before, one in zip(visits, stations, strict=True):
                assert_kept(before, one)
            assert entities <= registry(home)
            assert [row[1] for row in registry(home) - entities if re.search(r"_\d$", row[1])] == []
            assert_automations_work(home, phone, station, species)
            assert_mqtt_works(home, shed)
            assert [line for line in home.log.splitlines() if FAULT.search(line)] == []
