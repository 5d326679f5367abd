"""Downloads the default models that are not here yet."""

import sys

from ornimetrics.errors import ModelError
from ornimetrics.inference.manifest import known_models
from ornimetrics.inference.store import fetch

if __name__ == "__main__":
    for spec in known_models().values():
        try:
            if spec.default:
                fetch(spec)
        except ModelError as error:
            sys.stderr.write(f"{error} Tests that need it are skipped.\n")
