from tests.support.home_assistant import INTEGRATION
from tests.support.process import free_port, until

MINE, OFF = "sensor.my_count", "binary_sensor.gate_dog"
KEPT = ("id", "entity_id", "name", "area_id", "device_id", "disabled_by")


def test_entities_go_to_the_integration_and_back_with_all_that_was_set(broker, home_assistant, station):
    cameras = [{"name": "Gate", "source": f"rtsp://127.0.0.1:{free_port()}/main"}]
    station.start("--mqtt", broker.url, settings={"cameras": cameras, "language": "de"})  # ids stay English
    (home_assistant.folder / "automations.yaml").write_text("[]")
    home = home_assistant.start("history:\nautomation: !include automations.yaml\n", [INTEGRATION], broker)
    catalogue = {entity["unique_id"] for entity in station.get("catalogue")["entities"]}

    def registry():
        rows = [row for row in home.ws("config/entity_registry/list") if row["unique_id"] in catalogue]
        devices = {
            one["id"]: (one["name_by_user"], one["area_id"], one["via_device_id"])
            for one in home.ws("config/device_registry/list")
        }
        return {row["platform"] for row in rows}, sorted([row[key] for key in KEPT] for row in rows), devices

    def works_through(platform):
        until(lambda: registry()[0] == {platform} and home.state(MINE) == "0")
        until(lambda: home.state("event.ornimetrics_intruder_alert") not in {None, "unavailable"})

        def alerted():  # MQTT subscribes a moment after the entity appears
            visit = station.api("POST", "test-visit", {"kind": "rodent", "seconds": 0})["visit"]
            return any(visit in str(home.states()["event.ornimetrics_intruder_alert"]) for _ in range(20))

        until(alerted)
        until(lambda: registry() == ({platform}, *before))

    until(lambda: len(registry()[1]) == len(catalogue) and home.state("sensor.gate_bird_visits_today") == "0")
    assert home.states()["sensor.gate_bird_visits_today"]["attributes"]["friendly_name"] == "Gate Vogelbesuche heute"
    area = home.ws("config/area_registry/create", name="Garden")["area_id"]
    changes = {"new_entity_id": MINE, "name": "My count", "area_id": area}
    mine = home.ws("config/entity_registry/update", entity_id="sensor.gate_bird_visits_today", **changes)
    home.ws("config/entity_registry/update", entity_id=OFF, disabled_by="user")
    device = mine["entity_entry"]["device_id"]
    home.ws("config/device_registry/update", device_id=device, name_by_user="My gate", area_id=area)
    before = registry()[1:]
    works_through("mqtt")
    history = until(lambda: home.api("GET", f"/api/history/period?filter_entity_id={MINE}"))[0][0]

    (flow,) = until(lambda: home.ws("config_entries/flow/progress"))
    login = {"url": station.url, "token": station.token}
    entry = home.api("POST", f"/api/config/config_entries/flow/{flow['flow_id']}", login)["result"]["entry_id"]
    works_through("ornimetrics")
    assert home.api("GET", f"/api/history/period?filter_entity_id={MINE}")[0][0] == history
    visit = station.api("POST", "test-visit", {"kind": "rodent"})["visit"]

    # While Home Assistant is away the station goes back to MQTT, as it does for one that is restored from a backup.
    home.stop()
    station.api("PUT", "handover", {"owner": "mqtt"})
    home.start()
    until(lambda: station.get("info")["owner"] == "integration")
    works_through("ornimetrics")
    picture = f"/api/ornimetrics/{station.identity['id']}/visits/{visit}/picture.jpg"
    assert until(lambda: home.request("GET", picture)).content.startswith(b"\xff\xd8")

    home.api("DELETE", f"/api/config/config_entries/entry/{entry}")
    # A blueprint's automation hears MQTT's events too, and could send them only with dead pictures.
    (main,) = [one["id"] for one in home.ws("config/device_registry/list") if one["model"] == "Station"]
    use = {"path": "ornimetrics/rodent_alert.yaml", "input": {"station": main, "phone": "any"}}
    home.api("POST", "/api/config/automation/config/rats", {"alias": "Rats", "use_blueprint": use})
    until(lambda: home.state("automation.rats") == "on")
    works_through("mqtt")
    assert home.states()["automation.rats"]["attributes"]["last_triggered"] is None
    assert home.state("camera.gate") is None
    assert [line for line in home.log.splitlines() if " ERROR " in line and "ffmpeg" not in line] == []
