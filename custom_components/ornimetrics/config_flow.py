"""Setting a station up, and giving it a camera."""

from collections.abc import Mapping
from typing import Any, override

import probatio
from homeassistant.config_entries import (
    SOURCE_MQTT,
    SOURCE_REAUTH,
    SOURCE_RECONFIGURE,
    ConfigEntry,
    ConfigEntryState,
    ConfigFlow,
    ConfigFlowResult,
    OptionsFlow,
    OptionsFlowWithReload,
)
from homeassistant.const import CONF_TOKEN, CONF_URL
from homeassistant.core import callback
from homeassistant.helpers.aiohttp_client import async_get_clientsession
from homeassistant.helpers.selector import TextSelector, TextSelectorConfig, TextSelectorType
from homeassistant.helpers.service_info.hassio import HassioServiceInfo
from homeassistant.helpers.service_info.mqtt import MqttServiceInfo
from homeassistant.util.json import json_loads_object
from yarl import URL

from .camera_setup import CAMERA, add_camera, camera_form, other_cameras, triggers_of
from .client import StationClient, StationError
from .const import API_VERSION, DOMAIN, TRIGGERS
from .models import Data

DEFAULT_PORT = 8099
EXAMPLE = f"http://feeder.local:{DEFAULT_PORT}"  # hassfest allows no address in a translation
_LOGIN = probatio.Schema(
    {
        probatio.Required(CONF_URL): TextSelector(),
        probatio.Optional(CONF_TOKEN): TextSelector(TextSelectorConfig(type=TextSelectorType.PASSWORD)),
    }
)


def _address(host: str, port: int) -> str:
    return str(URL.build(scheme="http", host=host, port=port))


def _read_login(given: Data, known_token: str) -> dict[str, str]:
    """Takes a bare host, an address, or the link that `ornimetrics serve` prints, which holds the token."""
    text = given[CONF_URL].strip()
    url = URL(text if "://" in text else f"http://{text}")
    if url.scheme not in {"http", "https"} or not url.host:
        raise ValueError(text)
    if "://" not in text and url.explicit_port is None:
        url = url.with_port(DEFAULT_PORT)
    token = given.get(CONF_TOKEN, "").strip() or url.query.get("token") or known_token
    return {CONF_URL: f"{url.origin()}{url.raw_path}".rstrip("/"), CONF_TOKEN: token}


class StationFlow(ConfigFlow, domain=DOMAIN):
    def __init__(self) -> None:
        self._login = {CONF_URL: "", CONF_TOKEN: ""}
        self._name = ""

    @staticmethod
    @callback
    @override
    def async_get_options_flow(config_entry: ConfigEntry) -> OptionsFlow:
        return CameraFlow()

    @override
    async def async_step_user(self, user_input: Data | None = None) -> ConfigFlowResult:
        return await self._ask("user", user_input)

    @override
    async def async_step_mqtt(self, discovery_info: MqttServiceInfo) -> ConfigFlowResult:
        try:
            discovered: Data = json_loads_object(discovery_info.payload)
            self._login[CONF_URL] = _address(discovered["host"], discovered["port"])
            station, name = discovered["id"], discovered["name"]
        except KeyError, TypeError, ValueError:
            return self.async_abort(reason="invalid_discovery")
        entry = await self.async_set_unique_id(str(station))
        # An address that works, or that did not come from the broker, is not changed on the broker's word.
        lost = entry and not (entry.state is ConfigEntryState.LOADED and entry.runtime_data.connected)
        moved = entry and lost and entry.source == SOURCE_MQTT
        self._abort_if_unique_id_configured({CONF_URL: self._login[CONF_URL]} if moved else None)
        self.context["title_placeholders"] = {"name": str(name)}
        return await self.async_step_user()

    @override
    async def async_step_hassio(self, discovery_info: HassioServiceInfo) -> ConfigFlowResult:
        discovered = discovery_info.config
        self._login = {CONF_URL: _address(discovered["host"], discovered["port"]), CONF_TOKEN: discovered["token"]}
        await self.async_set_unique_id(discovered["id"], raise_on_progress=False)
        self._abort_if_unique_id_configured(self._login)
        # The add-on is found through the broker too, but that flow would have to ask for the token.
        for flow in self._async_in_progress(match_context={"unique_id": discovered["id"]}):
            self.hass.config_entries.flow.async_abort(flow["flow_id"])
        self.context["title_placeholders"] = {"name": discovery_info.name}
        return await self.async_step_hassio_confirm()

    async def async_step_hassio_confirm(self, user_input: Data | None = None) -> ConfigFlowResult:
        return await self._ask("hassio_confirm", None if user_input is None else self._login)

    async def async_step_reauth(self, entry_data: Mapping[str, Any]) -> ConfigFlowResult:
        self._login[CONF_URL] = entry_data[CONF_URL]
        return await self.async_step_reauth_confirm()

    async def async_step_reauth_confirm(self, user_input: Data | None = None) -> ConfigFlowResult:
        return await self._ask("reauth_confirm", user_input)

    async def async_step_reconfigure(self, user_input: Data | None = None) -> ConfigFlowResult:
        self._login = dict(self._get_reconfigure_entry().data)
        return await self._ask("reconfigure", user_input)

    async def async_step_camera(self, user_input: Data | None = None) -> ConfigFlowResult:
        failure = None
        if user_input and CAMERA in user_input:
            failure = await add_camera(self.hass, self._client(), user_input)
        if user_input is not None and failure is None:
            options = {TRIGGERS: triggers} if (triggers := triggers_of(user_input)) else {}
            return self.async_create_entry(title=self._name, data=self._login, options=options)
        schema = camera_form(self.hass, required=False)
        return self.async_show_form(step_id="camera", data_schema=schema, **_explained(failure))

    def _client(self) -> StationClient:
        return StationClient(async_get_clientsession(self.hass), self._login[CONF_URL], self._login[CONF_TOKEN])

    async def _ask(self, step: str, given: Data | None) -> ConfigFlowResult:
        failure = None
        if given is not None:
            try:
                self._login = _read_login(given, self._login[CONF_TOKEN])
                return await self._finish()
            except ValueError:
                failure = "invalid_url", ""
            except StationError as error:
                failure = error.key, error.reason
        form = self.add_suggested_values_to_schema(_LOGIN, {CONF_URL: self._login[CONF_URL]})
        return self.async_show_form(
            step_id=step, data_schema=None if step == "hassio_confirm" else form, **_explained(failure)
        )

    async def _finish(self) -> ConfigFlowResult:
        client = self._client()
        info = await client.info()
        if info.api != API_VERSION:
            return self.async_abort(reason="incompatible")
        await self.async_set_unique_id(info.id, raise_on_progress=False)
        if self.source in {SOURCE_REAUTH, SOURCE_RECONFIGURE}:
            self._abort_if_unique_id_mismatch(reason="other_station")
            entry = self._get_reauth_entry() if self.source == SOURCE_REAUTH else self._get_reconfigure_entry()
            return self.async_update_reload_and_abort(entry, data=self._login)
        self._abort_if_unique_id_configured()
        self._name = info.name
        needs_camera = other_cameras(self.hass) and not (await client.get("status"))["cameras"]
        return await self.async_step_camera(None if needs_camera else {})


class CameraFlow(OptionsFlowWithReload):
    """The camera goes in the station's settings. Only what makes its picture be sent is stored here."""

    async def async_step_init(self, user_input: Data | None = None) -> ConfigFlowResult:
        if self.config_entry.state is not ConfigEntryState.LOADED:
            return self.async_abort(reason="not_loaded")
        if not other_cameras(self.hass):
            return self.async_abort(reason="no_cameras")
        failure = None
        if user_input is not None:
            failure = await add_camera(self.hass, self.config_entry.runtime_data.client, user_input)
            if failure is None and (triggers := triggers_of(user_input)):
                return self.async_create_entry(data={TRIGGERS: self.config_entry.options.get(TRIGGERS, {}) | triggers})
            if failure is None:
                return self.async_abort(reason="watching")
        schema = camera_form(self.hass, required=True)
        return self.async_show_form(step_id="init", data_schema=schema, **_explained(failure))


def _explained(failure: tuple[str, str] | None) -> Data:
    error, reason = failure or ("", "")
    return {
        "errors": {"base": error} if error else None,
        "description_placeholders": {"reason": reason, "example": EXAMPLE},
    }
