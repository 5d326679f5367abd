"""Asks the second opinion whether a bird shows signs of illness."""

from ornimetrics.core.learning_service.context import LearningContext
from ornimetrics.errors import OrnimetricsError
from ornimetrics.journal import features, welfare
from ornimetrics.journal.visit import Visit
from ornimetrics.learning import signs
from ornimetrics.messages.sight import Encode, Encoded

FLAG_AGAIN_AFTER = 86400.0  # seconds; a sick bird stays by the food, and comes back many times


async def look_for_signs(context: LearningContext, visit: Visit) -> str | None:
    """The sign that calls for a flag. A weaker one puts the visit in the review queue."""
    journal, species = context.journal, visit.species or visit.answer.likeliest
    ranks = features.good_crops(journal, visit.id)
    if not ranks or (scores := await _scores(context, visit, ranks[0])) is None:
        return None
    usual = welfare.usual_scores(journal, visit.source)
    welfare.add_scores(journal, visit.id, scores)
    welfare.keep_scores(journal, visit.source, signs.MAX_USUAL)
    sign, share = signs.strongest(scores, species, usual)
    if share >= 1 and not welfare.was_flagged(journal, visit.species, visit.started - FLAG_AGAIN_AFTER):
        # A healthy bird shakes itself for a moment, so another picture must not contradict the first.
        other = await _scores(context, visit, ranks[1]) if ranks[1:] else None
        if other is None or signs.strongest(other, species, usual)[1] >= signs.REVIEW:
            return sign
    if share >= signs.REVIEW:
        welfare.ask_for_review(journal, visit.id)
    return None


async def _scores(context: LearningContext, visit: Visit, rank: int) -> signs.Scores | None:
    jpeg = context.visit_store.read(visit.id, f"crop-{rank}")
    try:
        encoded = await context.ask_sight(Encode((jpeg,), "second_opinion")) if jpeg else None
    except OrnimetricsError:  # sight has stopped, or lost the model, and the station reports either
        return None
    return signs.scores_of(encoded.features[0]) if isinstance(encoded, Encoded) else None
