import asyncio
import json
import shutil
import time
from concurrent.futures import ThreadPoolExecutor

import aiohttp
import pytest
import requests

from tests.support.process import ENVIRONMENTS, ROOT, Server, until

PYTHON = ENVIRONMENTS / "home-assistant/bin/python"
INTEGRATION = ROOT / "custom_components" / "ornimetrics"
HOME = {"name": "Test", "latitude": 52.2, "longitude": 0.12, "country": "GB", "time_zone": "UTC"}


class HomeAssistant(Server):
    """A real Home Assistant. It opens an mDNS socket, so run its tests through `scripts/isolated`."""

    tokens = None

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    def start(self, configuration="", components=(), broker=None, home=HOME):
        """The arguments count at the first start only. `components` are folders of custom integrations."""
        if not PYTHON.exists():
            pytest.skip("needs the Home Assistant environment, which scripts/test sets up")
        first = self.tokens is None
        if first:
            self._configure(f"homeassistant: {json.dumps(home)}\n{configuration}", components)
        self.launch(PYTHON, "-m", "homeassistant", "--config", self.folder, "--skip-pip")
        if first:
            self._onboard()
        until(self._running, 180)
        if first and broker:
            other = {"set_client_cert": False, "set_ca_cert": "off", "transport": "tcp"}
            self.flow("mqtt", {"broker": "127.0.0.1", "port": broker.port, "protocol": "5", "other_settings": other})
        return self

    def _configure(self, configuration, components):
        (self.folder / "configuration.yaml").write_text(configuration)
        for component in components:
            shutil.copytree(component, self.folder / "custom_components" / component.name)
        shutil.copytree(ROOT / "blueprints", self.folder / "blueprints")
        # Only the stored setting keeps it on loopback: `http:` in YAML is a five-minute trial.
        stable = {
            "server_host": ["127.0.0.1"],
            "server_port": self.port,
            "cors_allowed_origins": [],
            "login_attempts_threshold": -1,
            "ip_ban_enabled": True,
            "ssl_profile": "modern",
            "use_x_frame_options": True,
            "created_at": "2026-01-01T00:00:00+00:00",
            "error": None,
            "error_message": None,
        }
        self._seed("http", 2, 2, {"pending": None, "yaml_migration_done": True, "stable": stable})
        # The core_config step would start integrations that use the internet.
        self._seed("onboarding", 4, 1, {"done": ["core_config", "analytics"]})

    def _seed(self, key, version, minor, data):
        path = self.folder / ".storage" / key
        path.parent.mkdir(exist_ok=True)
        path.write_text(json.dumps({"key": key, "version": version, "minor_version": minor, "data": data}))

    def _onboard(self):
        until(lambda: self.request("GET", "/api/onboarding").ok, 180)
        client = {"client_id": f"{self.url}/"}
        user = {"name": "Test", "username": "test", "password": "test-password", "language": "en"}
        code = self.api("POST", "/api/onboarding/users", client | user)["auth_code"]
        grant = {"grant_type": "authorization_code", "code": code}
        self.tokens = self.request("POST", "/auth/token", data=client | grant).json()
        self.api("POST", "/api/onboarding/integration", client | {"redirect_uri": f"{self.url}/"})

    def _running(self):
        reply = self.request("GET", "/api/config")
        assert not (reply.ok and reply.json()["recovery_mode"]), self.log
        return reply.ok and reply.json()["state"] == "RUNNING"

    def request(self, method, path, **options):
        headers = {"Authorization": f"Bearer {self.tokens['access_token']}"} if self.tokens else {}
        return requests.request(method, self.url + path, headers=headers, timeout=90, **options)

    def api(self, method, path, body=None):
        reply = self.request(method, path, json=body)
        assert reply.ok, reply.text
        return reply.json()

    def flow(self, handler, *steps):
        """Walks a config flow, and returns the new entry's id."""
        result = self.api("POST", "/api/config/config_entries/flow", {"handler": handler})
        for step in steps:
            result = self.api("POST", f"/api/config/config_entries/flow/{result['flow_id']}", step)
        assert result["type"] == "create_entry", result
        return result["result"]["entry_id"]

    def connect(self, station):
        """Sets the integration up, and returns its entry's id."""
        return self.flow("ornimetrics", {"url": station.url, "token": station.token})

    def add_dashboard(self, config):
        """Returns the address."""
        self.ws("lovelace/dashboards/create", url_path="bird-feeder", title="Bird feeder", icon="mdi:bird")
        self.ws("lovelace/config/save", url_path="bird-feeder", config=config)
        return f"{self.url}/bird-feeder/0"

    def states(self):
        return {state["entity_id"]: state for state in self.api("GET", "/api/states")}

    def state(self, entity_id):
        return self.request("GET", f"/api/states/{entity_id}").json().get("state")

    def call(self, action, **data):
        return self.api("POST", f"/api/services/{action.replace('.', '/')}", data)

    def ws(self, command, **fields):
        """One WebSocket command, on a thread of its own so that it works beside any event loop."""
        with ThreadPoolExecutor(1) as pool:
            reply = pool.submit(asyncio.run, self._ws({"id": 1, "type": command} | fields)).result()
        assert reply["success"], reply
        return reply["result"]

    async def _ws(self, message):
        async with aiohttp.ClientSession() as session, session.ws_connect(f"{self.url}/api/websocket") as socket:
            await socket.receive_json()
            await socket.send_json({"type": "auth", "access_token": self.tokens["access_token"]})
            await socket.receive_json()
            await socket.send_json(message)
            return await socket.receive_json()

    def browser_login_script(self):
        """For Playwright's `add_init_script`."""
        login = {"hassUrl": self.url, "clientId": f"{self.url}/", "expires": (time.time() + 1500) * 1000}
        return f"localStorage.setItem('hassTokens', {json.dumps(json.dumps(self.tokens | login))})"
