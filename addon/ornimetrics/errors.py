"""Errors whose message is one line that a user can act on."""


class OrnimetricsError(Exception):
    """Shown to the user as it is, so it never holds a secret."""


class SettingsError(OrnimetricsError):
    """The settings cannot be used."""


class MediaError(OrnimetricsError):
    """A file, camera or microphone cannot be read."""


class ModelError(OrnimetricsError):
    """A model cannot be had, or does not fit its manifest."""
