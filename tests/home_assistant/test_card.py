"""The card, the ready dashboard, a notification's page and a blueprint's import, in Chromium at a phone's size."""

import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.fake_station import CAMERA, ROBIN, TIT, FakeStation
from tests.support.home_assistant import INTEGRATION, HomeAssistant
from tests.support.phone import Phone
from tests.support.process import ROOT, until

CONFIGURATION = "mobile_app:\nautomation: !include automations.yaml\n"
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "locale": "en-GB"}
TIMEOUT = 60_000
OPEN = ["arrived", "identified"]


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    server = HomeAssistant(tmp_path_factory.mktemp("home-assistant"))
    (server.folder / "automations.yaml").write_text("[]")
    try:
        yield server.start(CONFIGURATION, [INTEGRATION])
    finally:
        server.stop()


@pytest.fixture(scope="module")
def station(home, station_server, tmp_path_factory):
    cameras = [CAMERA | {"id": "feeder", "name": "<i>Gate</i>"}]
    with FakeStation(tmp_path_factory.mktemp("card") / "station", station_server, cameras=cameras) as fake:
        home.connect(fake)
        yield fake


@pytest.fixture(scope="module")
def page(home, station):
    """One for all tests, since the frontend is slow to load."""
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path="/usr/bin/chromium").new_page(**PHONE)
        page.set_default_timeout(TIMEOUT)
        page.add_init_script(home.browser_login_script())
        page.goto(f"{home.url}/config/lovelace/dashboards")
        yield page


@pytest.fixture(scope="module")
def dashboard(page):
    """Added as a user does it."""
    page.get_by_role("button", name="Add dashboard").click()
    page.get_by_text("Visitors, alerts, cameras and charts").click()
    page.get_by_role("button", name="Create").click()
    until(lambda: page.evaluate("document.querySelector('home-assistant').hass.panels['bird-feeder']"))
    return "/bird-feeder/0"


def go(page, path):
    page.evaluate("path => { history.pushState(null, '', path); dispatchEvent(new Event('location-changed')); }", path)


def shows(part, text):
    expect(part.get_by_text(text).first).to_be_visible(timeout=TIMEOUT)


def gone(locator):
    expect(locator).to_have_count(0, timeout=TIMEOUT)


def press(part, name):
    part.page.wait_for_timeout(700)  # or it would be the second half of a double tap
    part.get_by_role("button", name=name, exact=True).click()


def assert_fits_a_thumb(part):
    boxes = [one.bounding_box() for one in part.locator("button:visible, input, select").all()]
    assert boxes
    assert [box for box in boxes if min(box["width"], box["height"]) < 44 or box["x"] + box["width"] > 360] == []


def test_the_ready_dashboard_and_its_viewer(page, dashboard, station):
    go(page, dashboard)
    card, viewer = page.locator("ornimetrics-card"), page.locator("ornimetrics-viewer")
    shows(card, "No visitors yet today.")
    visit = station.do("see", species=TIT)
    station.do("withhold_clip", visit=visit, why="The camera sent photos, not a video.")
    expect(card.locator(".counts p").first).to_have_text("1bird visit", timeout=TIMEOUT)
    expect(page.locator("hui-tile-card", has_text="Last species")).not_to_contain_text("Ornimetrics")

    card.locator(".visitor").click()
    shows(viewer, "<i>Gate</i> · 90% sure")
    shows(viewer, "There is no clip. The camera sent photos")
    address = page.url
    page.go_back()
    gone(viewer)
    assert page.url == address

    card.locator(".visitor").click()
    viewer.get_by_role("button", name="Correct this").dblclick()  # "Not an animal" takes its place
    viewer.get_by_role("searchbox").fill("Gruffalo")
    page.keyboard.press("Enter")
    shows(viewer, "The station says:")
    assert not station.get(f"visits/{visit}")["corrected"]
    viewer.get_by_role("searchbox").fill("european rob")
    shows(viewer, "European Robin")
    assert_fits_a_thumb(viewer)
    press(viewer, "European Robin")
    expect(viewer.locator("h2")).to_have_text("European Robin", timeout=TIMEOUT)
    press(viewer, "Undo")
    expect(viewer.locator("h2")).to_have_text("Eurasian Blue Tit", timeout=TIMEOUT)
    viewer.get_by_role("button", name="Close").click()
    gone(viewer)
    until(lambda: not page.evaluate("history.state?.ornimetricsViewer"))

    station.api("PATCH", "settings", {"species": {"min_confidence": 0.95}})
    station.do("see", species=ROBIN, strong=False)
    card.get_by_text("Bird", exact=True).click()
    shows(viewer, "perhaps European Robin · 90% sure")
    station.api("PATCH", "settings", {"species": {"min_confidence": 0.5}})
    press(viewer, "Correct this")
    press(viewer, "Not an animal")
    expect(viewer.locator("h2")).to_have_text("Not an animal", timeout=TIMEOUT)
    viewer.get_by_role("button", name="Close").click()
    gone(viewer)


def test_welfare_flags_are_dealt_with_one_at_a_time(page, dashboard, station):
    go(page, dashboard)
    card = page.locator("ornimetrics-card")
    older, newer = (station.do("see", species=species, phases=OPEN) for species in (ROBIN, TIT))
    for visit in (older, newer):
        station.do("freeze", visit=visit)
    shows(card, "1 more bird to look at")
    assert_fits_a_thumb(card)
    card.get_by_role("button", name="Looks fine").dblclick(delay=100)
    shows(card, "Have a look: European Robin")
    assert [flag["visit"] for flag in station.get("welfare")["flags"]] == [older]
    press(card, "Undo")
    card.get_by_text("Have a look: Eurasian Blue Tit").click()
    viewer = page.locator("ornimetrics-viewer")
    shows(viewer, "The clip comes when it has left.")
    press(viewer, "Looks fine")
    shows(viewer, "You said that it looks fine.")
    page.keyboard.press("Escape")
    until(lambda: not page.evaluate("history.state?.ornimetricsViewer"))


def test_a_blueprint_is_imported_by_its_address_and_a_tap_opens_the_visit(page, home, station):
    handler = partial(SimpleHTTPRequestHandler, directory=ROOT / "blueprints/automation/ornimetrics")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        go(page, "/config/blueprint/dashboard")
        page.get_by_role("button", name="Import blueprint").click()
        page.get_by_role("textbox", name="Blueprint address").fill(
            f"http://127.0.0.1:{server.server_port}/rodent_alert.yaml"
        )
        page.get_by_role("button", name="Preview").click()
        dialog = page.locator("ha-dialog-import-blueprint")
        dialog.get_by_role("button", name="Import blueprint").click()
        until(lambda: "127.0.0.1/rodent_alert.yaml" in home.ws("blueprint/list", domain="automation"))
        server.shutdown()
    until(lambda: not page.evaluate("history.state?.dialog"))

    with Phone(home) as phone:
        devices = {one["model"]: one["id"] for one in home.ws("config/device_registry/list")}
        use = {
            "path": "127.0.0.1/rodent_alert.yaml",
            "input": {"station": devices["Station"], "phone": devices["Phone"]},
        }
        home.api("POST", "/api/config/automation/config/rats", {"alias": "Rats", "use_blueprint": use})
        until(lambda: home.state("automation.rats") == "on")
        station.api("POST", "test-visit", {"kind": "rodent"})
        test = phone.next()
        station.do("see", kind="rodent")
        phone.press(phone.next(), "Snooze")
        assert phone.next()["title"] == "Snoozed: Rodent"

        page.goto(home.url + test["data"]["url"])  # as the app does, with nothing loaded yet
        viewer, card = page.locator("ornimetrics-viewer"), page.locator("ornimetrics-card")
        shows(viewer, "Rodent (test)")
        expect(viewer.locator("img")).to_have_js_property("naturalWidth", 640, timeout=TIMEOUT)
        viewer.get_by_role("button", name="Close").click()
        shows(card, "Snoozed: Rodent")
        press(card, "End snooze")
        gone(card.get_by_text("Snoozed: Rodent"))


def test_the_cards_editor(page, home):
    home.ws("lovelace/dashboards/create", url_path="my-own", title="Mine")
    view = {"type": "sections", "sections": [{"cards": [{"type": "custom:ornimetrics-card"}]}]}
    home.ws("lovelace/config/save", url_path="my-own", config={"views": [view]})
    page.goto(f"{home.url}/my-own/0?edit=1")
    page.locator("hui-card-edit-mode", has=page.locator("ornimetrics-card")).click()
    page.get_by_role("textbox", name="Title").fill("<b>Mine</b>")
    shows(page.locator("hui-dialog-edit-card"), "<b>Mine</b>")


def test_the_card_follows_restarts_and_the_users_language(page, home, dashboard, station):
    page.goto(home.url + dashboard)
    card = page.locator("ornimetrics-card")
    station.do("report", problem="The connection was refused.")
    shows(card, "The connection was refused.")
    home.stop()
    shows(card, "Waiting for Ornimetrics")
    home.start()
    station.do("see", kind="fox")
    shows(card.locator(".visitor", has_text="Fox"), "1 visit ·")

    choose = "app => app.dispatchEvent(new CustomEvent('hass-language-select', {detail: 'de'}))"
    page.locator("home-assistant").evaluate(choose)
    shows(card, "Heute an der Futterstelle")
    station.stop()
    shows(card, "Die Station ist nicht verbunden")
