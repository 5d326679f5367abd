"""Names that the modules share."""

import logging

from homeassistant.util.signal_type import SignalType

DOMAIN = "ornimetrics"
LOGGER = logging.getLogger(__package__)
API_VERSION = 1
STATION = "station"  # the key of the station's own device

TRIGGERS = "triggers"
"""The entry's option: for each entity whose picture is sent, the entities that make that happen."""

ANY_CHANGE: SignalType[()] = SignalType(f"{DOMAIN}_change")
"""Something has changed at one of the stations."""
