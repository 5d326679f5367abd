import json
import re
import subprocess

import pytest

from ornimetrics.kinds import Kind
from ornimetrics.messages.sight import Motionless, Phase
from ornimetrics.mqtt import publisher
from tests.support.broker import Mosquitto, Subscriber
from tests.support.process import ENVIRONMENTS, eventually
from tests.support.scripted import FEEDER, TIT, scripted_station, sighting


async def test_states_commands_and_announcing_again(tmp_path, broker):
    with Subscriber(broker) as heard:
        async with scripted_station(tmp_path, FEEDER | {"mqtt": {"url": broker.url}}) as station:
            core = station.core
            await eventually(lambda: heard.last("/status") == b"online")
            await station.emit(sighting(Kind.RODENT, phase=Phase.ARRIVED))
            await eventually(lambda: heard.payloads("/intruder_alert/state"))
            topics = [message.topic.split("/", 2)[2] for message in heard.messages]
            after_event = topics[topics.index("station/intruder_alert/state") :]
            assert not {"feeder/rodent/state", "feeder/last_visit/state"} & set(after_event)
            assert (heard.last("feeder/rodent/state"), heard.last("feeder/last_visit/state")) == (b"ON", b"picture")
            with Subscriber(broker) as late:
                late.publish("homeassistant/status", "online")
                await eventually(lambda: len(late.payloads("_feeder/config")) == 2)
                assert late.payloads("/intruder_alert/state") == []
            for option in ("turbo", "saver"):
                heard.publish(f"ornimetrics/{core.identity.id}/station/power/set", option)
            await eventually(lambda: heard.last("/power/state") == b"saver")
            await station.api("PATCH", "settings", {"cameras": []})
            await eventually(lambda: heard.last("_feeder/config") == heard.last("feeder/rodent/state") == b"")
        await eventually(lambda: heard.last(f"{core.identity.id}/status") == b"offline")
        everything = b"".join(message.payload for message in heard.messages)
        assert core.identity.token.encode() not in everything
        assert b"s3cr" not in everything


async def test_after_an_outage_counts_are_right_and_only_lasting_events_come(tmp_path, broker, monkeypatch):
    monkeypatch.setattr(publisher, "SETTLE", 3600)
    async with scripted_station(tmp_path, FEEDER | {"mqtt": {"url": broker.url}}) as station:
        with Subscriber(broker) as before:
            await eventually(lambda: before.last("/status") == b"online")
        broker.stop()
        await eventually(lambda: "broker" in station.core.problems())
        await station.emit(sighting(Kind.RODENT), sighting(species=TIT, strong=True))
        monkeypatch.setattr(publisher, "SETTLE", 0)
        broker.start()
        with Subscriber(broker) as heard:  # the station cannot announce before this, as it shares the event loop
            (first,) = await eventually(lambda: heard.objects("/first_species/state"))
            assert first["species"] == TIT
            assert heard.last("station/rodent_visits_tonight/state") == b"1"
            assert heard.payloads("/intruder_alert/state") == heard.payloads("/visit/state") == []


async def test_a_welfare_flag_outlasts_an_outage_and_a_restart_and_comes_once(tmp_path, broker, monkeypatch):
    monkeypatch.setattr(publisher, "SETTLE", 0)
    broker.stop()
    tit = sighting(species=TIT, phase=Phase.IDENTIFIED)
    async with scripted_station(tmp_path, FEEDER | {"mqtt": {"url": broker.url}}) as station:
        await station.emit(tit, Motionless(tit.id, "feeder", tit.started + 200, 200), sighting(Kind.RODENT))
    broker.start()
    with Subscriber(broker) as heard:
        for starts in (1, 2):
            async with scripted_station(tmp_path, None):
                await eventually(lambda: not (tmp_path / "outbox.json").exists())
                await eventually(lambda: b"online" in heard.payloads("/status"))
            await eventually(lambda starts=starts: heard.payloads("/status").count(b"offline") >= starts)
        assert [alert["visit"] for alert in heard.objects("/welfare_alert/state")] == [tit.id]
        assert heard.payloads("/intruder_alert/state") == []


async def test_a_lasting_event_waits_while_home_assistant_restarts(tmp_path, broker, monkeypatch):
    monkeypatch.setattr(publisher, "SETTLE", 0)
    with Subscriber(broker) as heard:
        async with scripted_station(tmp_path, FEEDER | {"mqtt": {"url": broker.url}}) as station:
            await eventually(lambda: heard.last("/status") == b"online")
            heard.publish("homeassistant/status", "offline")
            heard.publish(f"ornimetrics/{station.core.identity.id}/station/power/set", "saver")
            await eventually(lambda: heard.last("/power/state") == b"saver")
            await station.emit(sighting(species=TIT, strong=True), sighting(Kind.RODENT))
            await eventually(lambda: heard.payloads("/intruder_alert/state"))
            assert heard.payloads("/first_species/state") == []
            heard.publish("homeassistant/status", "online")
            await eventually(lambda: heard.payloads("/first_species/state"))


async def test_odd_names_stay_text_and_two_names_make_one_species(tmp_path, broker):
    name, warbler = "+/# <b>Café</b> {{ 1 }}", "Cettia cetti"
    settings = {"name": name, "cameras": [{"name": name, "source": "rtsp://127.0.0.1:9"}], "mqtt": {"url": broker.url}}
    with Subscriber(broker) as heard:
        async with scripted_station(tmp_path, settings) as station:
            await eventually(lambda: heard.last("/status") == b"online")
            camera = station.core.settings.cameras[0].id
            birds = [sighting(species=one, strong=True, camera=camera) for one in ("Corvus monedula", None, warbler)]
            await station.emit(birds[0], birds[1])
            await station.api("POST", "corrections", {"visits": [birds[1].id], "species": "Coloeus monedula"}, 201)
            await station.emit(birds[2])
            await eventually(lambda: len(heard.objects("/first_species/state")) > 1)
            assert [one["visits"] for one in (await station.get("species"))["species"]] == [1, 2]
    firsts = heard.objects("/first_species/state")
    assert [(one["label"], one["source_name"]) for one in firsts] == [
        ("Eurasian Jackdaw", name),
        ("Cetti's Warbler", name),
    ]
    assert {config["device"]["name"] for config in heard.objects("/config")} == {name}
    assert all(re.fullmatch(r"[a-z0-9_/]+", message.topic) for message in heard.messages)


async def test_the_handover_survives_a_restart_and_ends_when_the_integration_has_gone(tmp_path, broker, monkeypatch):
    monkeypatch.setattr(publisher, "INTEGRATION_GRACE", 0)
    with Subscriber(broker) as heard:
        async with scripted_station(tmp_path, {"mqtt": {"url": broker.url}}) as station:
            await eventually(lambda: heard.last("/config"))
            await station.api("PUT", "handover", {"owner": "migrating"})
            await eventually(lambda: json.loads(heard.last("/config")) == {"migrate_discovery": True})
        heard.messages.clear()
        async with scripted_station(tmp_path, None) as station:
            assert await eventually(lambda: heard.objects("/config")) == [{"migrate_discovery": True}]
            await station.api("PUT", "handover", {"owner": "integration"})
            await eventually(lambda: heard.last("/config") == b"")
            async with station.http.ws_connect("ws?client=integration") as socket:
                await socket.receive()
                count = len(heard.payloads("/config"))
                heard.publish("homeassistant/status", "online")
                await eventually(lambda: len(heard.payloads("/config")) > count)
                station.core.refresh()
                assert station.core.identity.owner == "integration"
            await station.get("info")
            heard.publish("homeassistant/status", "online")
            await eventually(lambda: b"components" in heard.last("/config"))


@pytest.mark.parametrize(
    ("change", "problem"),
    [({}, None), ({"password": "wrong"}, "refused the station"), ({"ca_file": None}, "certificate")],
)
async def test_a_password_and_tls(tmp_path, change, problem):
    servers, broker = ENVIRONMENTS / "servers/bin", Mosquitto(tmp_path / "broker")
    request = (
        "req -x509 -newkey rsa:2048 -nodes -keyout key -out cert -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    )
    subprocess.run([servers / "openssl", *request.split()], cwd=broker.folder, check=True, capture_output=True)
    subprocess.run([servers / "mosquitto_passwd", "-c", "-b", "users", "bird", "p#@/"], cwd=broker.folder, check=True)
    broker.start("certfile cert\nkeyfile key\npassword_file users")
    login = {"username": "bird", "password": "p#@/", "ca_file": str(broker.folder / "cert")}
    try:
        async with scripted_station(
            tmp_path, {"mqtt": {"url": f"mqtts://127.0.0.1:{broker.port}"} | login | change}
        ) as one:
            if problem:
                assert problem in await eventually(lambda: one.core.broker_problem)
            else:
                await eventually(lambda: f"as ornimetrics-{one.core.identity.id}" in broker.log)
                assert one.core.broker_problem is None
    finally:
        broker.stop()
