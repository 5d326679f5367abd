"""What entities of several topics ask the journal."""

from collections.abc import Callable

from ornimetrics.core import days
from ornimetrics.core.core import Core
from ornimetrics.core.describe import summary
from ornimetrics.journal import counts, reading
from ornimetrics.journal.journal import Journal
from ornimetrics.kinds import Kind
from ornimetrics.mqtt.entity import Device, State
from ornimetrics.taxonomy.names import common_name


def journal_of(core: Core, device: Device) -> Journal:
    """Only the sample camera's own device shows samples."""
    return core.visit_store.samples if device.sample and core.visit_store.samples else core.visit_store.journal


def tallies(
    core: Core, device: Device, sense: str, kind: Kind, period: Callable[[float, str], days.Span] = days.today
) -> list[counts.Tally] | None:
    journal, span = journal_of(core, device), period(core.clock(), core.settings.time_zone)
    found = core.visit_store.cached(("tallies", journal, span), lambda: counts.tallies(journal, *span))
    if found is None:
        return None
    return [one for one in found if (one.sense, one.kind) == (sense, kind) and device.source in {None, one.source}]


def visit_count(found: list[counts.Tally] | None) -> State:
    return State(None if found is None else sum(tally.visits for tally in found))


def species_today(sense: str, core: Core, device: Device) -> State:
    found = tallies(core, device, sense, Kind.BIRD)
    if found is None:
        return State(None)
    listed = {common_name(tally.species): tally.on_life_list for tally in found if tally.species}
    counted = sorted(name for name in listed if listed[name])
    return State(len(counted), {"species": counted, "unconfirmed": sorted(name for name in listed if not listed[name])})


def last_species(sense: str, core: Core, device: Device) -> State:
    journal = journal_of(core, device)
    visit = core.visit_store.cached(
        ("last species", journal, sense, device.source),
        lambda: reading.last_named(journal, sense, device.source, core.horizon()),
    )
    if visit is None:
        return State(None)
    facts = summary(visit, core.settings)
    return State(visit.label, {key: facts[key] for key in ("visit", "species", "confidence", "source", "started")})
