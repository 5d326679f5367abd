"""What a running station shows in its terminal."""

import asyncio
import logging
import signal
from functools import partial

from ornimetrics import __version__, supervisor
from ornimetrics.cli.bars import Bars
from ornimetrics.core.core import Core
from ornimetrics.core.signals import Event
from ornimetrics.messages.sight import Phase
from ornimetrics.station import Options, run_station

_LOGGER = logging.getLogger(__name__)


async def run_in_terminal(options: Options) -> None:
    stop, bars = asyncio.Event(), Bars()
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, stop.set)
    async with run_station(options) as core:
        _greet(core, options)
        core.messages.listen(partial(_show_download, bars))
        core.events.listen(_log_visit)
        await stop.wait()
        bars.stop()


def _greet(core: Core, options: Options) -> None:
    host = "localhost" if options.host in {"0.0.0.0", "::"} else options.host  # noqa: S104 - compared, not bound
    link = f"http://{f'[{host}]' if ':' in host else host}:{options.port}/?token={core.identity.token}"
    # People paste an add-on's log into forums, so the token stays out of it.
    lines = [f"Ornimetrics {__version__} is running. Open {'it from the sidebar.' if supervisor.is_add_on() else link}"]
    lines.append(f"Settings: {core.settings_store.path}")
    if not core.settings.cameras and not core.settings.microphones:
        lines.append("There is no camera yet. Add one, or try: --camera sample")
    print(*lines, sep="\n", flush=True)  # noqa: T201 - the log would hide the token


def _log_visit(event: Event) -> None:
    if event.type in {Phase.IDENTIFIED, Phase.REVISED} or event.entity == "heard":
        _LOGGER.info("%(source_name)s: %(label)s", event.data)


def _show_download(bars: Bars, message: object) -> None:
    bars.show_download(message)
    # Shown bars are redrawn all the time, which an idle station should not pay for.
    if bars.tasks:
        bars.start()
    else:
        bars.stop()
