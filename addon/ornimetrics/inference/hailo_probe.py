"""Whether a Hailo is plugged in. Looking never opens it, since another program may need it."""

from pathlib import Path

ROOT = Path("/")


def is_present() -> bool:
    return any(ROOT.glob("dev/hailo[0-9]*"))


def driver_version() -> str | None:
    try:
        return (ROOT / "sys/module/hailo_pci/version").read_text(encoding="ascii").strip()
    except OSError:
        return None
