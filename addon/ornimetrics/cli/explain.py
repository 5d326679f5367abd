"""What `analyze --explain` prints: each track's trace."""

from collections.abc import Iterator, Sequence

from ornimetrics.arrays import Floats
from ornimetrics.sight.labels import LABELS
from ornimetrics.sight.trace import Ending, Step, Trace
from ornimetrics.taxonomy.names import common_name

FLEETING_SECONDS = 1.0  # motion that earned no crop and was gone sooner is only counted
LISTED_LABELS = 3


def trace_record(trace: Trace) -> dict[str, object]:
    return {
        "start": round(trace.start, 2),
        "end": round(trace.end, 2),
        "box": [round(edge, 4) for edge in trace.box],
        "frames": trace.frames,
        "motion": round(trace.priority, 1),
        "moved": trace.moved,
        "visit": trace.answer is not None,
        "kind": trace.answer and trace.answer.kind,
        "species": trace.answer and trace.answer.species,
        "ending": trace.why.name.lower(),
        "why": trace.why.value,
        "crops": [_step_record(step) for step in trace.steps],
    }


def _step_record(step: Step) -> dict[str, object]:
    crop = step.crops[-1]
    named, empty = crop.proposal.named, crop.empty_spot
    return {
        "at": round(crop.at, 2),
        "box": [round(edge, 4) for edge in crop.proposal.box],
        "pixels": crop.pixels,
        "infrared": crop.infrared,
        "animal_detector": round(crop.proposal.animal_score, 3),
        "detector": named and {named.kind: round(named.score, 3)},
        "backbone": _likeliest(crop.head),
        "second_opinion": None if crop.second_opinion is None else _likeliest(crop.second_opinion),
        "empty_spot": empty and {"p_animal": round(empty.p_animal, 3), "similarity": round(empty.similarity, 3)},
        "p_animal": round(step.score.p_animal, 3),
        "kind": step.score.kind,
        "p_kind": round(step.score.p_kind, 3),
    }


def _likeliest(probabilities: Floats) -> dict[str, float]:
    best = (-probabilities).argsort()[:LISTED_LABELS]
    return {LABELS[index]: round(float(probabilities[index]), 3) for index in best}


def trace_lines(source: str, traces: Sequence[Trace]) -> Iterator[str]:
    shown = [each for each in traces if each.why is not Ending.FAINT or each.end - each.start >= FLEETING_SECONDS]
    yield source
    for trace in sorted(shown, key=lambda trace: trace.start):
        x, y = trace.box.centre
        place = f"{trace.start:.1f} to {trace.end:.1f} s, at x {x:.2f}, y {y:.2f}"
        yield f"  Track, {place}: {_outcome(trace)} {trace.why.value}"
        yield from (f"    {_step_line(step)}" for step in trace.steps)
    if fleeting := len(traces) - len(shown):
        yield f"  Motion too faint or too brief to earn a crop: {fleeting} more."


def _outcome(trace: Trace) -> str:
    if (answer := trace.answer) is None:
        return "no visit."
    return f"a visit, as {common_name(answer.species) if answer.species else answer.group or answer.kind}."


def _step_line(step: Step) -> str:
    def top(probabilities: Floats) -> str:
        return f"{LABELS[probabilities.argmax()]} {probabilities.max():.0%}"

    crop, score = step.crops[-1], step.score
    said = [f"animal detector {crop.proposal.animal_score:.0%}"]
    if named := crop.proposal.named:
        said.append(f"detector {named.kind} {named.score:.0%}")
    said.append(f"backbone {top(crop.head)}")
    if crop.second_opinion is not None:
        said.append(f"second opinion {top(crop.second_opinion)}")
    if crop.empty_spot:
        said.append(f"{crop.empty_spot.similarity:.0%} like the empty spot")
    scored = f"an animal {score.p_animal:.0%}, {score.kind} {score.p_kind:.0%}"
    return f"{crop.at:.1f} s, {crop.pixels} px: {', '.join(said)}. Score: {scored}."
