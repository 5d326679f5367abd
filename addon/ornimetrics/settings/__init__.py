"""The settings file and its checks."""
