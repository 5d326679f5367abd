"""Cameras that deliver photos and clips, to the API or to a folder, and have no stream."""
