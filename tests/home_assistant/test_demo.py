"""`scripts/demo`, with the real senses on the sample camera, and the card on its dashboard in Chromium."""

import subprocess

import psutil
import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.process import ROOT

pytestmark = pytest.mark.usefixtures("default_models")

TIMEOUT = {"timeout": 120_000}


@pytest.fixture
def dashboard():
    with subprocess.Popen([ROOT / "scripts/demo"], stdout=subprocess.PIPE, text=True) as demo:
        try:
            link = demo.stdout.readline().split()[-1]
            servers = psutil.Process(demo.pid).children()
            yield link
        finally:
            demo.terminate()
    assert [server for server in servers if server.is_running()] == []


def test_the_link_opens_a_dashboard_with_the_card(dashboard):
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path="/usr/bin/chromium").new_page(locale="en-GB")
        page.set_default_timeout(TIMEOUT["timeout"])
        page.goto(dashboard)
        card = page.locator("ornimetrics-card")
        visitor = card.locator("button.visitor", has_text="(sample)").first
        expect(visitor.locator("img")).not_to_have_js_property("naturalWidth", 0, **TIMEOUT)

        page.get_by_text("Send a test rodent").click()
        page.locator("dialog-box").get_by_role("button", name="OK").click()
        expect(card.get_by_text("In view now: Rodent (test)")).to_be_visible(**TIMEOUT)

        visitor.click()
        expect(card.locator("video")).to_have_js_property("videoWidth", 960, **TIMEOUT)
