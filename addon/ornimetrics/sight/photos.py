"""The animals in one photo."""

from dataclasses import replace

from ornimetrics.capture.frames import Frame
from ornimetrics.evidence.answer import Answer
from ornimetrics.evidence.finding import Finding
from ornimetrics.geometry import Box
from ornimetrics.kinds import Kind
from ornimetrics.sight.eyes import Eyes
from ornimetrics.sight.look import Look, weigh
from ornimetrics.sight.naming import Circumstances

BOX_SCORE, SECOND_ANIMAL_SCORE = 0.25, 0.4
MOST_ANIMALS = 12
WIDE = 200  # pixels
CLOSE_UP = 0.3  # of the photo; then the whole is a second view of the same animal
WHOLE = Box(0, 0, 1, 1)


def animals_in(frame: Frame, eyes: Eyes, circumstances: Circumstances, *, wary: bool = False) -> list[Finding]:
    """`wary` is for a photo whose neighbours show that nothing moved: it takes a plain animal to be believed."""
    lessons = circumstances.snapshot.lessons
    found = [each for each in eyes.survey(frame, 0) if each.score >= BOX_SCORE]
    if not any(each.box.area > CLOSE_UP for each in found):
        found = [each for each in eyes.survey(frame, 2) if each.score >= BOX_SCORE]
    animals: list[list[Look]] = []
    for each in found[:MOST_ANIMALS]:
        repeat = any(max(each.box.inside(other[0].box), other[0].box.inside(each.box)) > 0.7 for other in animals)
        if not (repeat and each.kind is not Kind.PERSON) and (not animals or each.score >= SECOND_ANIMAL_SCORE):
            look = eyes.look(frame, each.box, 0, each, lessons)
            verdict = weigh([look], photo=True)
            if verdict.present and (not repeat or verdict.kind is Kind.PERSON):
                animals.append([look])
    if not animals:
        animals = [[eyes.look(frame, WHOLE, 0, None, lessons)]]
    elif len(animals) == 1 and (look := animals[0][0]).window.area < 0.9 and look.box.area > CLOSE_UP / 3:
        animals[0].append(replace(eyes.look(frame, WHOLE, 0, look.detection, lessons), pixels=look.pixels))
    # In a wide view that the detector finds nothing in, a thicket can pass for an animal.
    wide = max(frame.width, frame.height) > WIDE
    believed = (looks for looks in animals if looks[0].presence >= _least_presence(looks[0], wide=wide, wary=wary))
    return [finding for looks in believed if (finding := _finding(looks, eyes, circumstances))]


def _least_presence(look: Look, *, wide: bool, wary: bool) -> float:
    if wary:
        return 0.97
    boxed = look.detection and look.detection.score >= SECOND_ANIMAL_SCORE
    return (0.72 if boxed else 0.87) if wide else 0


def _finding(looks: list[Look], eyes: Eyes, circumstances: Circumstances) -> Finding | None:
    verdict = weigh(looks, photo=True)
    if not verdict.present:
        return None
    answer = Answer(verdict.kind, verdict.confidence)
    if verdict.kind is Kind.BIRD:
        answer = eyes.namer.name(looks, verdict.confidence, circumstances)
    return Finding("sight", answer, 0, 0, looks[0].box, looks[0].pixels, looks[0].infrared)
