"""The birds that the settings name. What a name means may change with the language, the place or a download."""

from typing import NamedTuple

import voluptuous as vol

from ornimetrics.settings_file.schema import Document
from ornimetrics.settings_file.text import explain
from ornimetrics.taxonomy import names
from ornimetrics.taxonomy.resolver import Resolver

MAX_UNKNOWN = 10  # each takes a while, so after as many only exact names are looked for


class Resolved(NamedTuple):
    written: Document  # scientific names, and the others as they were typed
    in_use: Document  # without those others
    refusal: str | None  # of the first of them


def resolve(rules: Document, resolver: Resolver) -> Resolved:
    """`rules` is a checked `species` section."""
    unknown: dict[str, list[str | int]] = {}

    def scientific(name: str, *path: str | int) -> str:
        exact = name in names.birds() or len(unknown) >= MAX_UNKNOWN
        if species := names.find(name) if exact else resolver.species(name):
            return species
        unknown.setdefault(name, ["species", *path])
        return name

    written, in_use = dict(rules), dict(rules)
    for key, listed in rules.items():
        if isinstance(listed, list):
            written[key] = [scientific(name, key, index) for index, name in enumerate(listed)]
            in_use[key] = [name for name in written[key] if name not in unknown]
        elif isinstance(listed, dict):
            written[key] = {scientific(name, key, name): least for name, least in listed.items() if least is not None}
            in_use[key] = {name: least for name, least in written[key].items() if name not in unknown}
    refusals = (explain(vol.Invalid(resolver.refusal(name), [*path])) for name, path in unknown.items())
    return Resolved(written, in_use, next(refusals, None))
