"""Lets each process of a station under test find the stand-in's chip."""

import os
from pathlib import Path

from ornimetrics.inference import hailo_probe

hailo_probe.ROOT = Path(os.environ["HAILO_ROOT"])
