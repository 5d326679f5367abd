"""Logging that never shows a password."""

import contextlib
import logging
import sys

from ornimetrics.redaction import redact


class _RedactingHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        # A progress bar replaces sys.stderr while it shows, so the stream is looked up each time.
        with contextlib.suppress(OSError):  # a log on a full disk must not hold back an alert
            sys.stderr.write(redact(self.format(record)) + "\n")


def set_up_logging(line: str = "%(asctime)s %(levelname)s %(message)s") -> None:
    logging.basicConfig(level=logging.INFO, format=line, datefmt="%Y-%m-%d %H:%M:%S", handlers=[_RedactingHandler()])
    logging.captureWarnings(capture=True)
