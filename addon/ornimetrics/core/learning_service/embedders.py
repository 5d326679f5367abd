"""Gives welfare and individuals their features: the backbone's, or those of the embedder that the user has chosen."""

import contextlib

from ornimetrics.core.learning_service.context import LearningContext
from ornimetrics.errors import OrnimetricsError
from ornimetrics.inference.manifest import choose
from ornimetrics.journal import features
from ornimetrics.journal.features import Purpose
from ornimetrics.learning.embeddings import VisitEmbedding
from ornimetrics.messages.sense import ModelStatus
from ornimetrics.messages.sight import Encode, Encoded


class Embedders:
    def __init__(self, context: LearningContext) -> None:
        self._context = context
        self._ready: dict[str, str] = {}  # model by role

    def observe(self, status: ModelStatus) -> None:
        self._ready[status.role] = status.model if status.state == "ready" else ""

    @property
    def has_second_opinion(self) -> bool:
        role = "second_opinion"
        return bool(self._ready.get(role)) and self._context.settings().models.get(role) != "off"

    async def embedding(
        self, purpose: Purpose, visit: str, default: VisitEmbedding, backbone: str
    ) -> tuple[VisitEmbedding, str]:
        """The visit's features, and what made them. Remembered visits get theirs first, so nothing is relearned."""
        model = self._context.settings().models.get(purpose)
        if model and model == self._ready.get(purpose) and model != choose(purpose, {}).id:
            name = features.embedder_name(purpose, model)
            with contextlib.suppress(OrnimetricsError):  # sight reports why, and the backbone stands in
                for each in features.lacking(self._context.journal, purpose, name, visit):
                    await self._embed(purpose, model, each)
                if stored := features.of_bird(self._context.journal, name, visit):
                    return VisitEmbedding(*stored), name
        return default, backbone

    async def _embed(self, purpose: Purpose, model: str, visit: str) -> None:
        if jpegs := self._context.visit_store.crops(visit):
            encoded = await self._context.ask_sight(Encode(jpegs, purpose))
            if not isinstance(encoded, Encoded) or encoded.model != model:
                raise OrnimetricsError(f"{model} is no longer in use.")
            features.store(self._context.journal, visit, features.embedder_name(purpose, model), encoded.features)
