"""The machine's temperature, power supply and disk."""

import os
import shutil
from dataclasses import dataclass
from pathlib import Path

from ornimetrics.health.problems import Code, Debouncer, Problem

HOT, COOL = 80.0, 75.0  # a Raspberry Pi slows itself from 80 °C
LOW_DISK, ENOUGH_DISK = 500_000_000, 750_000_000
_UNDER_VOLTAGE_NOW, _THROTTLED_NOW = 0b0001, 0b1110  # the Raspberry Pi firmware's flags


@dataclass(frozen=True)
class Readings:
    """None where the machine does not say."""

    temperature: float | None = None  # °C
    throttled: bool | None = None
    under_voltage: bool | None = None
    free_bytes: int | None = None
    writable: bool = True


def read_machine(data: Path | None, sysfs: Path = Path("/sys")) -> Readings:
    millidegrees = _number(sysfs, "class/thermal/thermal_zone0/temp")
    flags = _number(sysfs, "devices/platform/soc*/*firmware/get_throttled", base=16)
    alarm = _number(sysfs, "class/hwmon/hwmon*/in0_lcrit_alarm")
    return Readings(
        temperature=None if millidegrees is None else millidegrees / 1000,
        throttled=None if flags is None else bool(flags & _THROTTLED_NOW),
        under_voltage=None if flags is None and alarm is None else bool(alarm or (flags or 0) & _UNDER_VOLTAGE_NOW),
        free_bytes=shutil.disk_usage(data).free if data and data.is_dir() else None,
        writable=data is None or os.access(data, os.W_OK),
    )


def _number(sysfs: Path, pattern: str, base: int = 10) -> int | None:
    try:
        return max((int(path.read_text(), base) for path in sysfs.glob(pattern)), default=None)
    except (OSError, ValueError):
        return None


class MachineMonitor:
    def __init__(self) -> None:
        self.readings = Readings()
        self._hot, self._throttled = Debouncer(60, 60), Debouncer(60, 300)
        self._under_voltage = Debouncer(0, 900)  # dips are brief, and come back
        self._disk_low = False

    def update(self, readings: Readings, now: float) -> None:
        self.readings = readings
        self._hot.update(now, holds=(readings.temperature or 0) >= (COOL if self._hot.on else HOT))
        self._throttled.update(now, holds=bool(readings.throttled))
        self._under_voltage.update(now, holds=bool(readings.under_voltage))
        free = readings.free_bytes
        self._disk_low = free is not None and free < (ENOUGH_DISK if self._disk_low else LOW_DISK)

    def problems(self) -> list[Problem]:
        checks = (
            (not self.readings.writable, Code.DISK_UNWRITABLE, "The data folder cannot be written to."),
            (self._disk_low, Code.DISK_LOW, "The disk is nearly full. Free some space."),
            (self._under_voltage.on, Code.UNDER_VOLTAGE, "The voltage is too low. Use a stronger power supply."),
            (self._hot.on, Code.HOT, "The processor is too hot. Shade the machine, or add a fan."),
            (self._throttled.on, Code.THROTTLED, "The processor is slowed down by heat or a weak power supply."),
        )
        return [Problem(code, reason) for holds, code, reason in checks if holds]
