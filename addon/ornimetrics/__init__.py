"""A bird-feeder monitor for Home Assistant."""

__version__ = "0.2.0"
