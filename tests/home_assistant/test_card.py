from playwright.sync_api import expect, sync_playwright

from tests.support.fake_station import CAMERA, TIT, FakeStation
from tests.support.home_assistant import INTEGRATION

TIMEOUT = {"timeout": 120_000}


def test_the_card_follows_the_station_through_restarts(home_assistant, station_server, tmp_path):
    home = home_assistant.start("", [INTEGRATION])
    cameras = [CAMERA | {"id": "feeder", "name": "<i>Gate</i>"}]
    with FakeStation(tmp_path / "station", station_server, cameras=cameras) as station, sync_playwright() as playwright:
        home.connect(station)
        page = playwright.chromium.launch(executable_path="/usr/bin/chromium").new_page(locale="en-GB")
        page.add_init_script(home.browser_login_script())
        page.goto(home.add_dashboard([{"type": "custom:ornimetrics-card"}]))

        def shows(text):
            expect(page.locator("ornimetrics-card").get_by_text(text).first).to_be_visible(**TIMEOUT)

        shows("No visitors yet today.")
        station.do("report", problem="The connection was refused.")
        shows("<i>Gate</i>")

        home.stop()
        shows("Waiting for Ornimetrics")
        home.start()
        station.do("freeze", visit=station.do("see", species=TIT, phases=["arrived", "identified"]))
        shows("Have a look: Eurasian Blue Tit")
        shows("1 visit ·")

        station.stop()
        shows("The station is not connected")
