import aiohttp
import yaml
from aiohttp import web
from aiohttp.test_utils import TestServer

from ornimetrics import __version__, supervisor
from tests.support.broker import Listener
from tests.support.process import ROOT
from tests.support.scripted import eventually, scripted_station

CONFIG = yaml.safe_load((ROOT / "addon/config.yaml").read_text())


def stand_in(broker, offers):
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
                return web.json_response({"latitude": -33.9, "longitude": 151.2, "time_zone": "Australia/Sydney"})
            case "POST", "/discovery" if (body := await request.json())["service"] in CONFIG["discovery"]:
                offers.append(body["config"])
                return web.json_response({"result": "ok", "data": {"uuid": "1"}})
        raise web.HTTPForbidden

    app = web.Application()
    app.router.add_route("*", "/{path:.*}", handle)
    return TestServer(app)


def test_the_add_on_has_the_packages_version():
    assert CONFIG["version"] == __version__


async def test_the_add_on_takes_its_surroundings_from_the_supervisor(tmp_path, broker, monkeypatch):
    offers = []
    async with stand_in(broker, offers) as server:
        monkeypatch.setenv("SUPERVISOR", f"127.0.0.1:{server.port}")
        monkeypatch.setenv("SUPERVISOR_TOKEN", "granted")
        monkeypatch.setattr(supervisor, "RETRY", 0.05)
        monkeypatch.setattr(supervisor, "INGRESS_ADDRESS", "127.0.0.2")
        async with scripted_station(tmp_path, {}) as station:
            with Listener(broker) as heard:
                await eventually(lambda: heard.last("/status") == b"online" and offers and station.core.settings.place)
            assert station.core.settings.time_zone == "Australia/Sydney"
            assert offers[0]["token"] == station.core.identity.token
            for address, status in (("127.0.0.2", 200), ("127.0.0.1", 401)):
                connector = aiohttp.TCPConnector(local_addr=(address, 0))
                async with aiohttp.ClientSession(connector=connector) as client, client.get(station.url) as reply:
                    assert reply.status == status
