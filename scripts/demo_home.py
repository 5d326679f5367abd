"""Starts a broker, Home Assistant and a station on loopback, and prints the link to a dashboard. Nothing is kept."""

import argparse
import contextlib
import signal
import sys
import tempfile
from pathlib import Path

import tzlocal

from tests.support.broker import Mosquitto
from tests.support.home_assistant import INTEGRATION, HomeAssistant
from tests.support.station import RunningStation

CONFIGURATION = "history:\nlogbook:\nmedia_source:\nsun:\nautomation: !include automations.yaml\n"

# Home Assistant listens on loopback only, so the link needs no password.
OPEN_TO_THIS_MACHINE = [{"type": "trusted_networks", "trusted_networks": ["127.0.0.1"], "allow_bypass_login": True}]


def run(camera: str, latitude: float, longitude: float) -> None:
    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="ornimetrics-demo-")))
        broker = stack.enter_context(Mosquitto(folder / "mosquitto"))
        station, home = RunningStation(folder / "station"), HomeAssistant(folder / "home-assistant")
        stack.callback(station.stop)
        stack.callback(home.stop)
        sys.stderr.write(f"Starting. The logs are under {folder}\n")
        station.start("--camera", Path(camera).resolve() if Path(camera).is_file() else camera, "--mqtt", broker.url)
        place = {"latitude": latitude, "longitude": longitude, "time_zone": tzlocal.get_localzone_name()}
        providers = [*OPEN_TO_THIS_MACHINE, {"type": "homeassistant"}]
        (home.folder / "automations.yaml").write_text("[]\n")
        home.start(CONFIGURATION, [INTEGRATION], broker, {"name": "Demo", "auth_providers": providers} | place)
        home.ws("repairs/ignore_issue", domain="homeassistant", issue_id="country_not_configured", ignore=True)
        home.connect(station)
        dashboard = home.add_dashboard({"strategy": {"type": "custom:ornimetrics"}})
        sys.stdout.write(f"Dashboard: {dashboard}\nStation:   {station.url}/?token={station.token}\n")
        sys.stdout.flush()
        sys.stderr.write("Press Ctrl-C to stop.\n")
        home.process.wait()


if __name__ == "__main__":
    parser = argparse.ArgumentParser("scripts/demo", description=__doc__)
    parser.add_argument("camera", nargs="?", default="sample", help="a URL, a device or a file (default: sample)")
    parser.add_argument("--lat", type=float, help="where the camera is, which helps to name birds")
    parser.add_argument("--lon", type=float)
    given = parser.parse_args()
    if (given.lat is None) != (given.lon is None):
        parser.error("give both --lat and --lon")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        run(given.camera, given.lat or 0, given.lon or 0)  # 0, 0 is a home that was never placed
    except KeyboardInterrupt:
        pass
    except AssertionError as error:  # a server has not started, and this is its log
        sys.exit(str(error))
