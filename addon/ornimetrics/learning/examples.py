"""The examples that `ornimetrics train` installs in a data folder."""

import io
import zipfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ornimetrics.errors import OrnimetricsError
from ornimetrics.files import write_atomically
from ornimetrics.learning.lessons import Example

FILE = "trained.npz"


def installed(data: Path) -> list[Example]:
    if not (path := data / FILE).exists():
        return []
    try:
        with np.load(path) as arrays:
            return [
                Example(kind, species or None, arrays[f"arr_{index}"], model, foreseen == "True", key=key)
                for index, (kind, species, model, foreseen, key) in enumerate(arrays["labels"].tolist())
            ]
    except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile):
        raise OrnimetricsError(f"{path} cannot be read. Remove it, and run 'ornimetrics train' again.") from None


def install(data: Path, examples: Sequence[Example]) -> None:
    labels = [(one.kind, one.species or "", one.model, one.foreseen, one.key) for one in examples]
    content = io.BytesIO()
    np.savez(content, *(one.features.astype(np.float16) for one in examples), labels=np.array(labels, str))
    try:
        data.mkdir(parents=True, exist_ok=True)
        write_atomically(data / FILE, content.getvalue())
    except OSError as error:
        raise OrnimetricsError(f"{data / FILE} cannot be written: {error.strerror}.") from None
