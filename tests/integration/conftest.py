"""These tests run in Home Assistant's environment, with the pytest.ini here. The station's pytest passes them by."""

from importlib.util import find_spec

if find_spec("homeassistant"):
    from tests.integration.fixtures import *  # noqa: F403
else:
    collect_ignore_glob = ["*"]
