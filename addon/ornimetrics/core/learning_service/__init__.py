"""Runs what the station learns beside its visits. The arithmetic is done off the event loop."""
