"""Serves the card, the ready dashboard, and the page that a notification opens."""

from pathlib import Path

from homeassistant.components import panel_custom
from homeassistant.components.frontend import add_extra_js_url
from homeassistant.components.http import StaticPathConfig
from homeassistant.core import HomeAssistant
from homeassistant.loader import async_get_integration

from .const import DOMAIN
from .urls import PANEL


async def register(hass: HomeAssistant) -> None:
    # The version is in the path, so that no browser mixes the modules of two releases.
    url = f"/{DOMAIN}/{(await async_get_integration(hass, DOMAIN)).version}"
    folder = str(Path(__file__).with_name("www"))
    await hass.http.async_register_static_paths([StaticPathConfig(url, folder, cache_headers=False)])
    if "frontend" in hass.config.components:
        add_extra_js_url(hass, f"{url}/main.js")
        await panel_custom.async_register_panel(hass, PANEL, f"{DOMAIN}-panel", module_url=f"{url}/panel.js")
