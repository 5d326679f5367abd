"""Changing what has been set up, by the API and on the page."""

from playwright.async_api import expect

from ornimetrics.kinds import DEFAULT_INTRUDERS, Kind
from tests.support.process import free_port
from tests.web.browsing import button
from tests.web.test_page import show


async def test_editing_a_source_makes_the_checks_of_adding_one(api):
    await api.api("POST", "cameras", {"name": "Pond", "source": "rtsp://me:p%23w@127.0.0.1:9/pond"}, 201)
    before = api.core.settings
    for changes, status, cause in [
        ({"source": "rtsp://me:wrong@127.0.0.1:9/feeder"}, 400, "no stream at that path"),
        ({"substream": "rtsp://127.0.0.1:9/wrong"}, 400, "substream does not work"),
        ({"source": "rtsp://me:p#w@127.0.0.1:9/pond"}, 409, "already has"),
        ({"source": "/home/me/a.mp4"}, 400, "only in the settings file"),
        ({"rotate": 45}, 400, "0, 90, 180 or 270"),
    ]:
        assert cause in (await api.api("PATCH", "cameras/feeder", changes, status))["error"]
    await api.api("PATCH", "cameras/other", {}, 404)
    assert api.core.settings == before

    await api.api("PATCH", "settings", {"cameras": [{"id": "feeder", "source": "rtsp://me:wrong@127.0.0.1:9/a"}]})
    renamed = await api.api("PATCH", "cameras/feeder", {"name": "Offline", "source": "rtsp://me:***@127.0.0.1:9/a"})
    assert renamed == {"id": "feeder", "name": "Offline", "source": "rtsp://me:***@127.0.0.1:9/a"}


async def test_an_older_tab_keeps_newer_settings_and_a_broker_says_whether_it_connected(api, page, broker):
    await show(page, api, "settings")
    newer = {"intruders": sorted(DEFAULT_INTRUDERS | {Kind.RABBIT}), "privacy": {"keep_speech": True}}
    await api.api("PATCH", "settings", newer)
    for label in ("Cat", "Keep pictures and clips of people"):
        await page.get_by_label(label, exact=True).click()
        form = page.locator("form", has=page.get_by_label(label, exact=True))
        await button(form, "Save").click()
        await expect(form).to_contain_text("Saved.")
    assert api.core.settings.intruders == DEFAULT_INTRUDERS - {Kind.CAT} | {Kind.RABBIT}
    assert (api.core.settings.privacy.keep_people, api.core.settings.privacy.keep_speech) == (True, True)

    form = page.locator("form", has_text="Discovery prefix")
    await form.get_by_label("Password").fill("secret")
    for url, outcome in {f"mqtt://127.0.0.1:{free_port()}": "cannot be reached", broker.url: "and connected"}.items():
        await form.get_by_label("Address").fill(url)
        await button(form, "Save").click()
        await expect(form).to_contain_text(outcome)

    await show(page, api, "setup")
    await button(page, "Change Feeder").click()
    await page.get_by_label("Turn the picture").select_option("90")
    await api.api("PATCH", "cameras/feeder", {"name": "Table", "listen": False})
    await button(page.get_by_role("dialog"), "Save").click()
    await expect(page.get_by_role("dialog")).to_be_hidden()
    (camera,) = api.core.settings.cameras
    assert (camera.name, camera.listen, camera.rotate) == ("Table", False, 90)
