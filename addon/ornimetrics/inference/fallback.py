"""A role's chosen model, with the role's default standing by for it."""

import threading
from collections.abc import Mapping
from dataclasses import replace
from typing import Generic

from ornimetrics.errors import ModelError
from ornimetrics.inference.loader import Load, Loader, Model
from ornimetrics.inference.manifest import choose
from ornimetrics.inference.spec import ModelSpec
from ornimetrics.messages.sense import ModelStatus, Send


class ModelWithFallback(Generic[Model]):
    """Reports one status: the model that is in use, and why it is not the chosen one."""

    def __init__(self, name: str, load: Load[Model], send: Send) -> None:
        self._name, self._send, self._reporting = name, send, threading.Lock()
        self._usual_spec = choose(name, {})
        self._chosen_spec: ModelSpec | None = None  # None while it is the default
        self._usual, self._chosen = Loader(load, self._note), Loader(load, self._note)
        self._statuses: dict[str, ModelStatus] = {}
        self._sent: ModelStatus | None = None
        self.problem: str | None = None  # why the chosen model cannot be used

    @property
    def usual(self) -> Model | None:
        return self._usual.model

    @property
    def chosen(self) -> Model | None:
        """None if it is the default, or cannot be used."""
        return self._chosen.model

    @property
    def model(self) -> Model | None:
        return self.chosen or self.usual

    @property
    def fetching(self) -> bool:
        return self._usual.fetching or self._chosen.fetching

    def want(self, choices: Mapping[str, str]) -> None:
        try:
            spec, unknown = choose(self._name, choices), None
        except ModelError as error:
            spec, unknown = self._usual_spec, str(error)
        wanted = None if spec.default else spec
        if wanted is None or wanted != self._chosen_spec:
            self._chosen.empty()
            self._chosen_spec, self.problem = wanted, unknown
        self._usual.want(self._usual_spec)
        if wanted:
            self._chosen.want(wanted)

    def fill(self, timeout: float | None) -> None:
        self._usual.fill(self._usual_spec, timeout)
        if self._chosen_spec:
            self._chosen.fill(self._chosen_spec, timeout)
        self._report()

    def fail(self, problem: str) -> None:
        """The chosen model has failed at its work. It is tried again later."""
        if self._chosen_spec:
            self._chosen.fail(self._chosen_spec, problem)

    def _note(self, status: object) -> None:
        assert isinstance(status, ModelStatus)
        self._statuses[status.model] = status
        if status.model != self._usual_spec.id and status.state != "downloading":
            self.problem = status.problem and f"{status.model} cannot be used. {status.problem}"
        self._report()

    def _report(self) -> None:
        with self._reporting:
            usual = self._statuses.get(self._usual_spec.id)
            chosen = self._chosen_spec and self._statuses.get(self._chosen_spec.id)
            status = usual
            if self.problem and usual:
                status = replace(usual, problem=" ".join(filter(None, (self.problem, usual.problem))))
            elif chosen and (self.chosen or chosen.state == "downloading"):
                status = chosen
            if status and status != self._sent:
                self._sent = status
                self._send(status)
