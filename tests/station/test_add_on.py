import asyncio
import re
import subprocess
import sys
from importlib import metadata
from pathlib import Path

import aiohttp
import grimp
import pytest
import yaml
from aiohttp import web
from aiohttp.test_utils import TestServer
from packaging.utils import canonicalize_name

from ornimetrics import __version__, supervisor
from tests.inference.fixtures import ornimetrics
from tests.support.broker import Subscriber
from tests.support.process import ROOT, eventually
from tests.support.scripted import scripted_station
from tests.support.supervisor import CONFIG


def fake_supervisor(broker, offers):
    """Grants only what config.yaml asks for, and is not ready at the first try."""
    tried = set()

    async def handle(request):
        if request.headers.get("Authorization") != "Bearer granted":
            raise web.HTTPUnauthorized
        if request.path not in tried:
            tried.add(request.path)
            raise web.HTTPBadGateway
        match request.method, request.path:
            case "GET", "/services/mqtt" if "mqtt:want" in CONFIG["services"]:
                service = {
                    "host": "127.0.0.1",
                    "port": broker.port,
                    "ssl": False,
                    "username": "addons",
                    "password": "p",
                }
                return web.json_response({"result": "ok", "data": service})
            case "GET", "/core/api/config" if CONFIG["homeassistant_api"]:
                return web.json_response(
                    {"latitude": -33.9, "longitude": 151.2, "time_zone": "Australia/Sydney"}
                    | {"language": "en", "country": "AU"}
                )
            case "POST", "/discovery" if (body := await request.json())["service"] in CONFIG["discovery"]:
                offers.append(body["config"])
                return web.json_response({"result": "ok", "data": {"uuid": "1"}})
        raise web.HTTPForbidden

    app = web.Application()
    app.router.add_route("*", "/{path:.*}", handle)
    return TestServer(app)


def test_the_add_on_has_the_packages_version():
    assert CONFIG["version"] == __version__
    assert f"\n## {__version__}\n" in (ROOT / "CHANGELOG.md").read_text(encoding="utf-8")


def test_the_add_on_builds_from_a_clone_and_asks_for_little():
    tracked = subprocess.check_output(["git", "ls-files"], cwd=ROOT, text=True).splitlines()
    # The Supervisor takes every such file for an add-on.
    assert [name for name in tracked if Path(name).name in {"config.yaml", "config.yml", "config.json"}] == [
        "addon/config.yaml"
    ]
    copied = [
        line.split()[1] for line in (ROOT / "addon/Dockerfile").read_text().splitlines() if line.startswith("COPY")
    ]
    assert [name for name in (*copied, "icon.png", "DOCS.md") if not (ROOT / "addon" / name).exists()] == []
    assert not CONFIG.keys() & {
        "privileged",
        "full_access",
        "host_network",
        "hassio_api",
        "docker_api",
        "apparmor",
    }


@pytest.mark.parametrize("language", ["en", "de", "fr", "nl"])
def test_each_option_and_port_is_described(language):
    def read(code):
        return yaml.safe_load((ROOT / f"addon/translations/{code}.yaml").read_text(encoding="utf-8"))

    def texts(words):
        options = [words["configuration"][key][part] for key in CONFIG["schema"] for part in ("name", "description")]
        return [*options, *(words["network"][port] for port in CONFIG["ports"])]

    words = read(language)
    assert words["configuration"].keys() == CONFIG["schema"].keys() == CONFIG["options"].keys()
    assert words["network"].keys() == CONFIG["ports"].keys()
    assert all(text.strip() for text in texts(words))
    assert language == "en" or not set(texts(words)) & set(texts(read("en")))


def test_the_station_imports_only_what_the_image_has():
    """The development environment has more, such as SciPy, so no other test would notice."""
    pinned = set(re.findall(r"^(.+)==", (ROOT / "addon/requirements.txt").read_text(), re.MULTILINE))
    graph = grimp.build_graph("ornimetrics", include_external_packages=True, cache_dir=None)
    outside = {name for name in graph.modules if not name.startswith("ornimetrics")} - sys.stdlib_module_names
    providers = metadata.packages_distributions()
    lacking = {name for name in outside if not pinned & {canonicalize_name(one) for one in providers.get(name, ())}}
    assert lacking == {"hailo_platform"}


async def test_the_add_on_takes_its_surroundings_from_the_supervisor(tmp_path, broker, monkeypatch):
    offers = []
    async with fake_supervisor(broker, offers) as server:
        monkeypatch.setenv("SUPERVISOR", f"127.0.0.1:{server.port}")
        monkeypatch.setenv("SUPERVISOR_TOKEN", "granted")
        monkeypatch.setattr(supervisor, "RETRY", 0.05)
        monkeypatch.setattr(supervisor, "INGRESS_ADDRESS", "127.0.0.2")
        async with scripted_station(tmp_path, {}) as station:
            with Subscriber(broker) as heard:
                await eventually(lambda: heard.last("/status") == b"online" and offers and station.core.settings.place)
            assert (station.core.settings.time_zone, station.core.settings.language) == ("Australia/Sydney", "en_uk")
            assert offers[0]["token"] == station.core.identity.token
            for address, status in (("127.0.0.2", 200), ("127.0.0.1", 401)):
                connector = aiohttp.TCPConnector(local_addr=(address, 0))
                async with aiohttp.ClientSession(connector=connector) as client:
                    for path in ("/", CONFIG["watchdog"].partition("8099]")[2]):
                        assert (await client.get(station.url + path)).status == status
        report = await asyncio.to_thread(ornimetrics, "doctor", "--data", tmp_path)
        assert "ok    Broker" in report.stdout
