"""The routes: each module here covers one topic and has a `routes` table. All of them are behind the token."""

import importlib
import pkgutil

ROUTES = tuple(
    route
    for module in pkgutil.iter_modules(__path__)
    for route in importlib.import_module(f"{__name__}.{module.name}").routes
)
