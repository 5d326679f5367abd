"""The checks of `doctor` and `models verify`."""

from dataclasses import dataclass
from typing import Literal

from ornimetrics.redaction import redact


@dataclass(frozen=True)
class Check:
    subject: str
    finding: str
    verdict: Literal["ok", "note", "FAIL"] = "ok"
    seconds: float | None = None  # of the processor, for one run of a model

    @property
    def failed(self) -> bool:
        return self.verdict == "FAIL"

    def __str__(self) -> str:
        return redact(f"{self.verdict:4}  {self.subject}: {self.finding}")
