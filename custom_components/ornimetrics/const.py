"""Names that the modules share."""

import logging

from homeassistant.util.signal_type import SignalType

DOMAIN = "ornimetrics"
LOGGER = logging.getLogger(__package__)
API_VERSION = 1
STATION = "station"  # the key of the station's own device

ANY_CHANGE: SignalType[()] = SignalType(f"{DOMAIN}_change")
"""Something has changed at one of the stations."""
