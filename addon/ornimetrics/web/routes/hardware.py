"""The machine: what is plugged in, and what the station uses of it."""

import contextlib
import os
import time
from pathlib import Path

from aiohttp import web

from ornimetrics.journal.database import FILE
from ornimetrics.web.context import API, CORE

routes = web.RouteTableDef()


def plugged_in(root: Path = Path("/")) -> dict[str, list[dict[str, str]]]:
    def address(path: Path) -> str:
        return f"/{path.relative_to(root)}"

    # A name by id survives a reboot, which /dev/video0 may not. Higher indexes carry metadata, not pictures.
    cameras = [
        {
            "source": address(path),
            "name": path.name.removeprefix("usb-").removesuffix("-video-index0").replace("_", " "),
        }
        for path in sorted(root.glob("dev/v4l/by-id/*-video-index0"))
    ] or [{"source": address(path), "name": path.name} for path in sorted(root.glob("dev/video[0-9]"))]
    has_pulse = (root / "etc/pulse/client.conf").exists()  # on a desktop, and in an add-on with audio
    microphones = [{"source": "pulse", "name": "The system's audio input"}] if has_pulse else []
    for path in sorted(root.glob("dev/snd/pcmC*D*c")):
        card = path.name.removeprefix("pcmC").partition("D")[0]
        title = root / f"proc/asound/card{card}/id"
        microphones.append(
            {"source": address(path), "name": title.read_text().strip() if title.exists() else path.name}
        )
    return {"cameras": cameras, "microphones": microphones}


@routes.get(f"{API}/devices")
async def devices(_: web.Request) -> web.StreamResponse:
    return web.json_response(plugged_in())


def _use_of(pid: int | None) -> dict[str, float] | None:
    with contextlib.suppress(OSError):
        fields = Path(f"/proc/{pid}/stat").read_text(encoding="utf-8").rpartition(")")[2].split()
        user = int(fields[11])
        system = int(fields[12])
        pages = int(fields[21])
        return {
            "cpu_seconds": (user + system) / os.sysconf("SC_CLK_TCK"),
            "memory_bytes": pages * os.sysconf("SC_PAGE_SIZE"),
        }
    return None


@routes.get(f"{API}/usage")
async def usage(request: web.Request) -> web.StreamResponse:
    """CPU time only grows: the load is its difference between two calls."""
    core = request.app[CORE]
    pids = {"core": os.getpid(), "sight": core.sight.pid, "sound": core.sound.pid}
    return web.json_response(
        {
            "at": time.monotonic(),
            "cores": os.cpu_count(),
            "processes": {name: _use_of(pid) for name, pid in pids.items()},
            "journal_bytes": sum(path.stat().st_size for path in core.data.glob(f"{FILE}*")),
        }
    )
