"""Listens to a video, whose visits stand whatever happens to its sound."""

import logging
from datetime import date
from pathlib import Path

from ornimetrics.errors import MediaError, ModelError
from ornimetrics.messages.finding import Finding
from ornimetrics.sound.files import RecordingAnalyzer

_LOGGER = logging.getLogger(__name__)


def heard_in_video(analyzer: RecordingAnalyzer, path: Path, day: date | None) -> tuple[Finding, ...]:
    try:
        return tuple(analyzer.analyze(path, day))
    except (MediaError, ModelError) as error:
        _LOGGER.warning("The sound track of %s is not heard. %s", path, error)
        return ()
