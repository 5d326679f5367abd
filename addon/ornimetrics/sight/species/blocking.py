"""Keeps a blocked species out of what sight reports.

It is named and followed like any other until then, so that no runner-up or earlier guess can take its place.
"""

from dataclasses import replace

from ornimetrics.messages.answer import Answer
from ornimetrics.sight import policy


def without_blocked(answer: Answer, block: frozenset[str]) -> Answer:
    others = tuple(each for each in answer.candidates if each.species not in block)
    if (best := answer.likeliest) in block:
        reason = "It looks most like a species that you have blocked."
        return Answer(
            answer.kind, max(answer.confidence, policy.RECORD), candidates=others, reasons=(reason,), blocked=best
        )
    return replace(answer, candidates=others)
