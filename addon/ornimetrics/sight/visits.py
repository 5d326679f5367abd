"""Tracks become visits. A pure state machine: it holds nothing, and knows no clock, picture or network."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ornimetrics.geometry import Box
from ornimetrics.kinds import Kind
from ornimetrics.messages.answer import Answer
from ornimetrics.messages.sight import Phase
from ornimetrics.sight import policy
from ornimetrics.taxonomy.names import group_of


@dataclass(frozen=True)
class Observation:
    """A track that is believed to be an animal."""

    track: str
    new_id: str  # for a visit that it starts now
    since: float
    seen: float
    box: Box  # with square pixels
    answer: Answer
    believed: float  # since when
    settled: bool = False  # no better answer is expected soon
    ended: bool = False


@dataclass(frozen=True)
class VisitState:
    id: str
    track: str  # the one that it follows
    started: float
    last_seen: float
    box: Box
    answer: Answer
    answered_by: str  # the track that gave its kind
    phase: Phase = Phase.ARRIVED  # the latest


def advance(
    visits: Sequence[VisitState], observations: Sequence[Observation], at: float, frame_seconds: float = 0.0
) -> tuple[list[VisitState], list[VisitState]]:
    """The visits that are open now, and the messages to send: a visit as it stood at each new phase."""
    observed = {each.track for each in observations}
    following = {visit.track: visit for visit in visits if visit.track in observed}
    away = [visit for visit in visits if visit.track not in observed]
    present: list[VisitState] = []
    messages: list[VisitState] = []
    for each in observations:
        visit = following.get(each.track)
        if visit and _is_another_animal(visit, each):
            messages += _ended(visit)
            messages.append(visit := _arrived(replace(each, since=each.seen)))
        elif visit is None:
            nearest = _nearest(away, each, crowded=len(visits) > 1)
            if _waits(each, [] if nearest else [*following.values(), *present], at):
                continue
            if visit := nearest:
                away.remove(visit)
            else:
                messages.append(visit := _arrived(each))
        visit, news = _followed(visit, each, at)
        present.append(visit)
        messages += news
    for visit in away:
        timeout = policy.BIRD_AWAY_SECONDS if visit.answer.kind is Kind.BIRD else policy.MAMMAL_AWAY_SECONDS
        if at - visit.last_seen > max(timeout, 2 * frame_seconds):
            messages += _ended(visit)
        else:
            present.append(visit)
    return present, messages


def end_all(visits: Sequence[VisitState]) -> list[VisitState]:
    """The messages to send."""
    return [message for visit in visits for message in _ended(visit)]


def are_two_animals(a: Answer, b: Answer) -> bool:
    if a.species and b.species:
        return group_of(a.species) != group_of(b.species) or are_surely_two_species(a, b)
    return len({a.kind, b.kind} - {Kind.ANIMAL}) > 1


def are_surely_two_species(a: Answer, b: Answer) -> bool:
    return len({each.species for each in (a, b) if each.species and each.confidence >= policy.OTHER_SPECIES}) > 1


def _arrived(first: Observation) -> VisitState:
    return VisitState(first.new_id, first.track, first.since, first.seen, first.box, first.answer, first.track)


def _is_another_animal(visit: VisitState, observation: Observation) -> bool:
    """A track may change its own mind, but not undo what another track saw, or what has counted as a record."""
    old, new = visit.answer, observation.answer
    if visit.answered_by != observation.track:
        return are_two_animals(old, new)
    return old.strong and (are_surely_two_species(old, new) or new.kind not in {old.kind, Kind.ANIMAL})


def _waits(newcomer: Observation, in_view: Sequence[VisitState], at: float) -> bool:
    """For its kind, or to see whether it is only a part of a neighbour whose kind has been told already."""
    kind = newcomer.answer.kind
    twin = any(each.answer.kind is kind and each.box.gap(newcomer.box) <= policy.REJOIN_LENGTHS for each in in_view)
    return (twin or kind is Kind.ANIMAL) and not newcomer.ended and at - newcomer.believed < policy.UNSURE_SECONDS


def _nearest(away: Sequence[VisitState], observation: Observation, *, crowded: bool) -> VisitState | None:
    """The visit that a newcomer continues. Two that were in view together are two animals."""
    possible = (
        visit
        for visit in away
        if visit.box.gap(observation.box) <= (policy.CROWDED_REJOIN_LENGTHS if crowded else policy.REJOIN_LENGTHS)
        and visit.last_seen <= observation.believed + policy.UNSURE_SECONDS
        and not are_two_animals(visit.answer, observation.answer)
    )
    return min(possible, key=lambda visit: visit.box.gap(observation.box), default=None)


def _followed(visit: VisitState, observation: Observation, at: float) -> tuple[VisitState, list[VisitState]]:
    before = visit.answer
    answer = better(before, observation.answer)
    visit = replace(
        visit,
        track=observation.track,
        last_seen=max(visit.last_seen, observation.seen),
        box=observation.box,
        answer=answer,
        answered_by=visit.answered_by if answer.kind is before.kind else observation.track,
    )
    if visit.phase is Phase.ARRIVED:
        named = observation.settled or observation.ended or at - visit.started >= policy.NAMING_SECONDS
        identified = named if answer.kind is Kind.BIRD else answer.kind is not Kind.ANIMAL
        phase = Phase.IDENTIFIED if identified else None
    else:
        phase = Phase.REVISED if _claim(answer) != _claim(before) else None
    if phase is None:
        return visit, []
    return (visit := replace(visit, phase=phase)), [visit]


def better(old: Answer, new: Answer) -> Answer:
    """A poor view takes nothing back."""
    if new.kind is not old.kind:
        return old if new.kind is Kind.ANIMAL else new
    if new.kind is Kind.ANIMAL:
        return new
    return max(old, new, key=lambda each: (each.strong, bool(each.species), bool(each.group), each.confidence))


def _claim(answer: Answer) -> tuple[object, ...]:
    return answer.kind, answer.species, answer.group


def _ended(visit: VisitState) -> list[VisitState]:
    phases = (Phase.IDENTIFIED, Phase.ENDED) if visit.phase is Phase.ARRIVED else (Phase.ENDED,)
    return [replace(visit, phase=phase) for phase in phases]
