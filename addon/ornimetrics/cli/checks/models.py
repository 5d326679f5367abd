"""Checks the Hailo, and that a model is whole, loads and runs."""

import statistics
import time
from collections.abc import Callable, Iterator, Mapping
from datetime import date
from functools import partial
from itertools import count
from pathlib import Path

import numpy as np

from ornimetrics.arrays import Pixels
from ornimetrics.cli.checks import Check
from ornimetrics.errors import ModelError
from ornimetrics.inference import hailo, hailo_probe
from ornimetrics.inference.manifest import ModelSpec, all_models, choose, manifest_problems
from ornimetrics.inference.store import cache_folder, is_intact, locate
from ornimetrics.settings.model import Place, Settings
from ornimetrics.sight.detection import WINDOW_INPUT_PIXELS
from ornimetrics.sight.networks.animal_detector import AnimalDetector
from ornimetrics.sight.networks.backbone import Backbone
from ornimetrics.sight.networks.detector import Detector
from ornimetrics.sight.networks.embedder import Embedder
from ornimetrics.sight.networks.siglip import Siglip
from ornimetrics.sight.networks.species import SpeciesModel
from ornimetrics.sound.loading import SoundModelLoader
from ornimetrics.taxonomy.range import RangeModel

RUNS = 5


def check_hailo(choices: Mapping[str, str]) -> Check:
    if not hailo_probe.is_present():
        if hailo_probe.driver_version():
            return Check("Hailo", "Its driver is loaded, but /dev/hailo0 is not here. In Docker, add --device.", "note")
        return Check("Hailo", "None was found. The station does not need one.", "note")
    wanted = any(choose(role, choices).needs_hailo for role in choices)
    try:
        found = f"{hailo.architecture()}, driver {hailo_probe.driver_version()}, HailoRT {hailo.library().__version__}."
    except ModelError as error:
        return Check("Hailo", str(error), "FAIL" if wanted else "note")
    offer = next(spec for spec in all_models().values() if spec.offer)
    return Check("Hailo", found if wanted else f"{found} Not in use. To use it, choose {offer.id} ({offer.licence}).")


def check_manifests() -> Iterator[Check]:
    return (Check(f"Manifest {name}", problem, "FAIL") for name, problem in manifest_problems().items())


def check_model(spec: ModelSpec) -> Check:
    """It downloads nothing."""
    subject, files, notes = f"{spec.role.replace('_', ' ').capitalize()} model {spec.id}", {}, ""
    for use, file in spec.files.items():
        if (path := locate(file)) is None:
            if file.url or file.hub:
                return Check(subject, f"Not downloaded yet. Try: ornimetrics models download {spec.id}", "note")
            return Check(subject, f"{file.name} is not here.", "FAIL")
        if is_intact(file, path) is False:
            if path.parent == cache_folder():
                return Check(subject, f"{file.name} is damaged. Try: ornimetrics models download {spec.id}", "FAIL")
            notes += f" {file.name} differs from the published file."
        files[use] = path
    try:
        call = _call_of(spec, files)
        waited, worked = _times(call) if call else (None, None)
    except ModelError as error:
        return Check(subject, f"{error}{notes}", "FAIL")
    finding = "It is here." if waited is None else f"{waited * 1000:.0f} ms a run."
    return Check(subject, finding + notes, "note" if notes else "ok", worked)


def _call_of(spec: ModelSpec, files: Mapping[str, Path]) -> Callable[[], object] | None:
    """One piece of the model's work, with all that the station does before and after the network."""
    random = np.random.default_rng(0)
    if spec.role == "sound":
        sound = SoundModelLoader(lambda _: None).load(Settings(models={"sound": spec.id})).sound
        return partial(sound.predict, random.normal(0, 0.1, sound.samples).astype(np.float32))
    if spec.role == "range":
        ranges, latitudes = RangeModel(spec, files), count(1)  # it remembers places
        return lambda: ranges.occurrence(Place(next(latitudes), 0), date.min)
    if spec.role in {"sample", "names"}:
        return None
    return _call_on_picture(spec, files, random.integers(0, 256, (416, 416, 3), np.uint8))


def _call_on_picture(spec: ModelSpec, files: Mapping[str, Path], picture: Pixels) -> Callable[[], object]:
    match spec.role:
        case "backbone":
            return partial(Backbone(spec, files).encode, picture)
        case "animals":
            return partial(AnimalDetector(spec, files).detect, picture, WINDOW_INPUT_PIXELS)
        case "second_opinion":
            return partial(Siglip(spec, files).classify, picture)
        case "detector":
            return partial(Detector(spec, files).detect, picture)
        case "species":
            return partial(SpeciesModel(spec, files).score, picture)
    return partial(Embedder(spec, files).embed, picture)


def _times(call: Callable[[], object]) -> tuple[float, float]:
    """Seconds on the clock, which other programs and a Hailo add to, and seconds of the processor."""
    waited, worked = [], []
    for _ in range(RUNS):
        began, used = time.perf_counter(), time.process_time()
        call()
        waited.append(time.perf_counter() - began)
        worked.append(time.process_time() - used)
    return statistics.median(waited), statistics.median(worked)
