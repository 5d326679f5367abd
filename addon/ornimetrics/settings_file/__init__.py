"""The settings file and its checks, which know the models and the species."""
