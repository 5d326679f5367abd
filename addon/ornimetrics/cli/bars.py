"""Progress bars on standard error, for work and for the downloads that it needs."""

from rich.console import Console
from rich.markup import escape
from rich.progress import Progress, TaskID

from ornimetrics.messages.sense import ModelStatus


class Bars(Progress):
    def __init__(self) -> None:
        console = Console(stderr=True)
        super().__init__(console=console, transient=True, redirect_stdout=False, disable=not console.is_terminal)
        self._downloads: dict[str, TaskID] = {}

    def show_download(self, status: object) -> None:
        if not isinstance(status, ModelStatus):
            return
        if status.state == "downloading":
            if status.role not in self._downloads:
                self.say(f"Downloading the {status.role_in_words} model, {status.model}.")
                self._downloads[status.role] = self.add_task(escape(status.model), total=1)
            self.update(self._downloads[status.role], completed=status.progress)
        elif status.role in self._downloads:
            self.remove_task(self._downloads.pop(status.role))

    def say(self, line: str) -> None:
        self.console.print(line, markup=False, highlight=False, emoji=False, soft_wrap=True)
