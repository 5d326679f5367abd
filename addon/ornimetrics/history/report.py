"""What became of one file or folder."""

from dataclasses import dataclass, field

MAX_LISTED = 1000


@dataclass
class Report:
    name: str
    format: str | None = None
    id: int | None = None  # that undoes it
    added: int = 0  # visits
    repeated: int = 0  # visits that the journal had already
    left_out: int = 0  # rows that tell of no bird, or that the user had marked as false
    unreadable: int = 0
    problems: list[str] = field(default_factory=list)  # the first of the unreadable, each with its place and cause
    error: str | None = None  # why none of it could be read

    def refuse(self, place: str, cause: object) -> None:
        self.unreadable += 1
        if len(self.problems) < MAX_LISTED:
            self.problems.append(f"{place}: {cause}")
