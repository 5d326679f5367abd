"""Gives welfare and individuals their features: the backbone's, or those of the embedder that the user has chosen."""

import contextlib
from itertools import count, takewhile

from ornimetrics.core.studies.desk import Desk
from ornimetrics.errors import OrnimetricsError
from ornimetrics.evidence.sense import ModelStatus
from ornimetrics.evidence.sight import Encode, Encoded
from ornimetrics.inference.manifest import choose
from ornimetrics.journal import features
from ornimetrics.journal.features import Purpose
from ornimetrics.learning.embeddings import VisitEmbedding


class Embedders:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._ready: dict[str, str] = {}  # model by role

    def observe(self, status: ModelStatus) -> None:
        self._ready[status.role] = status.model if status.state == "ready" else ""

    async def view(
        self, purpose: Purpose, visit: str, plain: VisitEmbedding, backbone: str
    ) -> tuple[VisitEmbedding, str]:
        """The visit's features, and what made them. Remembered visits get theirs first, so nothing is relearned."""
        model = self._desk.settings().models.get(purpose)
        if model and model == self._ready.get(purpose) and model != choose(purpose, {}).id:
            name = features.embedder_name(purpose, model)
            with contextlib.suppress(OrnimetricsError):  # sight reports why, and the backbone stands in
                for each in features.lacking(self._desk.journal, purpose, name, visit):
                    await self._embed(purpose, model, each)
                if stored := features.of_bird(self._desk.journal, name, visit):
                    return VisitEmbedding(*stored), name
        return plain, backbone

    async def _embed(self, purpose: Purpose, model: str, visit: str) -> None:
        crops = (self._desk.records.read(visit, f"crop-{rank}") or b"" for rank in count())
        if jpegs := tuple(takewhile(bool, crops)):
            encoded = await self._desk.ask_sight(Encode(jpegs, purpose))
            if not isinstance(encoded, Encoded) or encoded.model != model:
                raise OrnimetricsError(f"{model} is no longer in use.")
            features.store(self._desk.journal, visit, features.embedder_name(purpose, model), encoded.features)
