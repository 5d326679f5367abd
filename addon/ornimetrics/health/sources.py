"""Follows the reports of one camera or microphone."""

from collections import deque
from statistics import median

from ornimetrics.arrays import Pixels
from ornimetrics.health.frozen import FreezeCheck
from ornimetrics.health.picture import picture_fault
from ornimetrics.health.problems import Code, Debouncer, Problem
from ornimetrics.luma import is_blank
from ornimetrics.messages.sight import CameraReport, Sighting
from ornimetrics.messages.sound import MicrophoneReport

OFFLINE_AFTER, BACK_AFTER, REPORT_TIMEOUT = 20.0, 10.0, 60.0
# Longer than a bird sits at the lens, or headlights pass.
PICTURE_AFTER, PICTURE_CLEARS = 120.0, 30.0
BROAD_DAYLIGHT = 10.0  # degrees of the sun
MAX_LULL = 4 * 3600.0  # some microphones send silence whenever nothing happens
SLOW_SHUTTER_RATE = 8.0  # frames a second
POOR_LIGHT = 80  # mean luma
MIN_PIXELS, ENOUGH_PIXELS, MIN_BIRDS = 60, 72, 10
SILENCE = -90.0  # dBFS: about one step of 16-bit sound
CLIPPED = 0.01

_PICTURE_PROBLEMS = {
    Code.TOO_DARK: (
        "The picture is too dark: this camera cannot see at night, so it cannot see rats. Give it infrared light."
    ),
    Code.WASHED_OUT: "The picture is washed out. Shade the lens, or move it away from what reflects its own light.",
    Code.BLURRED: "The picture is out of focus, or the lens is covered. Clean the lens and check the focus.",
    Code.SMEARED: "Movement is smeared by a long exposure. Set a faster shutter, add light, or steady the camera.",
}
_DARK_BY_DAY = "The picture is too dark although the sun is up. Check that the lens is not covered."


class SourceMonitor:
    """Whether reports, and the stream behind them, keep coming."""

    def __init__(self, noun: str, now: float) -> None:
        self.connected = False
        self._noun, self._reported = noun, now
        self._cause = ""
        self._offline = Debouncer(OFFLINE_AFTER, BACK_AFTER)
        self._ever_connected = False

    def expect(self, now: float) -> None:
        """Starts the wait for a report afresh, after a pause or a restart."""
        self.connected, self._reported = False, now

    def problems(self, now: float) -> list[Problem]:
        if now - self._reported > REPORT_TIMEOUT:
            cause = "" if self.connected or not self._cause else self._cause
            return [self._offline_problem(cause or "Nothing has come from it for over a minute.")]
        if self._cause and not self.connected:
            self._offline.update(now, holds=True)
            # A source that has never worked is a mistake in the settings, and the user is waiting to hear.
            if not self._ever_connected:
                self._offline.on = True
        return [self._offline_problem(self._cause)] if self._offline.on else self._faults()

    def _offline_problem(self, cause: str) -> Problem:
        return Problem(Code.OFFLINE, f"The {self._noun} is offline. {cause}", blinding=True)

    def _note(self, problem: str | None, now: float) -> None:
        self.connected, self._reported = problem is None, now
        self._ever_connected |= self.connected
        self._offline.update(now, holds=problem is not None)
        self._cause = problem or (self._cause if self._offline.on else "")

    def _faults(self) -> list[Problem]:
        raise NotImplementedError


class MainStreamMonitor:
    """For a camera that is watched by its substream."""

    def __init__(self) -> None:
        self._failing, self._blank = Debouncer(OFFLINE_AFTER, BACK_AFTER), Debouncer(PICTURE_AFTER / 2, 0)
        self._frozen, self._cause = FreezeCheck(), ""

    @property
    def problem(self) -> str | None:
        if self._blank.on:
            return "The main stream's picture is blank."
        if self._frozen.on:
            return "The main stream is frozen."
        return self._cause if self._failing.on else None

    def report(self, report: CameraReport, now: float, *, daylight: bool, substream_is_usable: bool) -> None:
        self._failing.update(now, holds=report.main_problem is not None)
        self._cause = report.main_problem or self._cause
        if (luma := report.main_key_frame) is not None:
            blank = is_blank(luma)
            self._blank.update(now, holds=blank and substream_is_usable)
            self._frozen.frame(luma, now, usable=substream_is_usable and not blank)
            self._frozen.key_frame(luma, now, daylight=daylight and not blank)
        elif report.substream_problem:  # it is the one that is watched, and judged as such
            self._blank, self._frozen = Debouncer(PICTURE_AFTER / 2, 0), FreezeCheck()


class CameraMonitor(SourceMonitor):
    def __init__(self, now: float) -> None:
        super().__init__("camera", now)
        self._unusable = Debouncer(PICTURE_AFTER, PICTURE_CLEARS)
        self._recent_faults: deque[Code] = deque(maxlen=25)
        self._picture: Problem | None = None
        self._frozen, self._main = FreezeCheck(), MainStreamMonitor()
        self._substream_offline = Debouncer(OFFLINE_AFTER, BACK_AFTER)
        self._substream_problem = ""
        self._file_problem: str | None = None
        self._overloaded, self._damaged = Debouncer(120, 120), Debouncer(120, 120)
        self._usual_rate, self._rates = 0.0, deque[float](maxlen=9)
        self._birds: deque[tuple[int, bool]] = deque(maxlen=2 * MIN_BIRDS)
        self._too_small = False

    def report(self, report: CameraReport, now: float, sun: float) -> None:
        """`sun` is its elevation."""
        analysed = report.analysed_rate * (now - self._reported)
        self._note(report.problem, now)
        if report.problem:
            return
        self._overloaded.update(now, holds=report.dropped > max(analysed, 0) / 3)
        self._file_problem = report.file_problem
        self._damaged.update(now, holds=report.decode_errors > 0)
        self._substream_offline.update(now, holds=report.substream_problem is not None)
        self._substream_problem = report.substream_problem or self._substream_problem
        if report.luma is None:
            return
        fault = picture_fault(report.luma)
        daylight = fault is None and sun > 0
        self._frozen.frame(report.luma, now, usable=fault is None)
        if report.key_frame is not None:
            self._frozen.key_frame(report.key_frame, now, daylight=daylight)
        self._main.report(report, now, daylight=daylight, substream_is_usable=fault is None)
        if self._shutter_is_slow(report, report.luma):
            fault = fault or Code.SMEARED
        self._unusable.update(now, holds=fault is not None)
        if fault:
            self._recent_faults.append(fault)
        if not self._unusable.on:
            self._picture = None
        elif self._picture is None or self._picture.code not in self._recent_faults:
            code = max(self._recent_faults, key=self._recent_faults.count)
            reason = _DARK_BY_DAY if code is Code.TOO_DARK and sun > BROAD_DAYLIGHT else _PICTURE_PROBLEMS[code]
            self._picture = Problem(code, reason, blinding=code is not Code.SMEARED)

    def _shutter_is_slow(self, report: CameraReport, luma: Pixels) -> bool:
        """In poor light a camera lowers its frame rate to expose each frame for longer."""
        self._rates.append(report.frame_rate)
        if len(self._rates) == self._rates.maxlen:
            self._usual_rate = max(self._usual_rate, median(self._rates))
        slowed = 0 < report.frame_rate < min(SLOW_SHUTTER_RATE, self._usual_rate / 2)
        return slowed and (report.infrared or float(luma.mean()) < POOR_LIGHT)

    def bird(self, sighting: Sighting) -> None:
        if not sighting.crops:
            return
        self._birds.append((max(crop.pixels for crop in sighting.crops), sighting.answer.species is not None))
        sizes, named = zip(*self._birds, strict=True)
        if self._too_small:
            self._too_small = median(sizes) < ENOUGH_PIXELS
        else:
            mostly_unnamed = sum(named) < len(named) / 2
            self._too_small = len(sizes) >= MIN_BIRDS and median(sizes) < MIN_PIXELS and mostly_unnamed

    def moved(self) -> None:
        self._birds.clear()
        self._too_small = False

    def _faults(self) -> list[Problem]:
        found = [self._picture] if self._picture else []
        if self._frozen.on:
            found.insert(0, Problem(Code.FROZEN, "The picture is frozen. Restart the camera.", blinding=True))
        elif self._main.problem:
            reason = f"{self._main.problem} Until it is mended, pictures and clips come from the substream."
            found.append(Problem(Code.MAIN_STREAM, reason))
        if self._substream_offline.on:
            reason = f"{self._substream_problem} The main stream is watched instead, which takes more of the processor."
            found.append(Problem(Code.SUBSTREAM, reason))
        if self._overloaded.on:
            reason = "The machine cannot keep up, so frames are dropped. Add a substream, or lower the resolution."
            found.append(Problem(Code.OVERLOADED, reason))
        if self._damaged.on:
            reason = "Some of its video cannot be decoded. Check the camera's signal or cable, or lower its bit rate."
            found.append(Problem(Code.DAMAGED_VIDEO, reason))
        if self._file_problem:
            found.append(Problem(Code.UNREADABLE_FILE, f"Its last file could not be read. {self._file_problem}"))
        if self._too_small:
            reason = f"Birds are under {ENOUGH_PIXELS} pixels across, too few to name. Move the camera closer."
            found.append(Problem(Code.BIRDS_TOO_SMALL, reason))
        return found


class MicrophoneMonitor(SourceMonitor):
    def __init__(self, now: float) -> None:
        super().__init__("microphone", now)
        self._silent = Debouncer(120, 0, MAX_LULL)
        self._clipping = Debouncer(60, 60)
        self._overloaded = Debouncer(120, 120)

    def report(self, report: MicrophoneReport, now: float) -> None:
        self._note(report.problem, now)
        if report.problem is None:
            self._silent.update(now, holds=report.level < SILENCE)
            self._clipping.update(now, holds=report.clipped > CLIPPED)
            self._overloaded.update(now, holds=report.dropped > 0)

    def _faults(self) -> list[Problem]:
        silent = "The microphone gives only silence. Check that it is plugged in and not muted."
        clipping = "The sound is so loud that it clips. Turn the gain down, or shield the microphone from wind."
        overloaded = "The machine cannot keep up, so some sound is not listened to."
        faults = (
            (self._silent, Problem(Code.SILENT, silent, blinding=True)),
            (self._clipping, Problem(Code.CLIPPING, clipping)),
            (self._overloaded, Problem(Code.OVERLOADED, overloaded)),
        )
        return [problem for debouncer, problem in faults if debouncer.on]
