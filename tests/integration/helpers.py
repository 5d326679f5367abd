from homeassistant.helpers import entity_registry as er

from tests.support.process import eventually

DOMAIN = "ornimetrics"
NOON = 1_800_014_400  # 2027-01-15, UTC


async def becomes(hass, entity_id, wanted):
    await eventually(lambda: hass.states.is_state(entity_id, wanted))
    return hass.states.get(entity_id)


async def set_up(hass, entry):
    entry.add_to_hass(hass)
    await hass.config_entries.async_setup(entry.entry_id)
    await hass.async_block_till_done()
    return entry


async def act(hass, action, **data):
    return await hass.services.async_call(DOMAIN, action, data, blocking=True, return_response=True)


def row(hass, entity_id):
    return er.async_get(hass).async_get(entity_id)


def login(station):
    return {"url": station.url, "token": station.token}
