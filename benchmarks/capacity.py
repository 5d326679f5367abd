"""What a busy camera asks of each model, for `doctor`'s estimate, and that estimate beside the real pipeline's cost."""

import time
from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack
from unittest.mock import patch

import cv2

from benchmarks.folds import shipped
from benchmarks.footage.streams import SECONDS, full_hd
from benchmarks.speed.cameras import SEED
from ornimetrics.cli.checks.capacity import check_capacity
from ornimetrics.cli.checks.models import check_model
from ornimetrics.inference.manifest import choose
from ornimetrics.settings.model import Camera
from ornimetrics.sight.context import CameraContext
from ornimetrics.sight.live.camera_pipeline import CameraPipeline
from ornimetrics.sight.networks.animal_detector import AnimalDetector
from ornimetrics.sight.networks.backbone import Backbone
from ornimetrics.sight.networks.detector import Detector
from ornimetrics.sight.networks.siglip import Siglip
from ornimetrics.sight.networks.species import SpeciesModel
from tests.sight.footage import packets

TUNING_SEED = 100
RUNS = {
    "animals": (AnimalDetector, "detect"),
    "backbone": (Backbone, "encode"),
    "detector": (Detector, "detect"),
    "second_opinion": (Siglip, "embed"),
    "species": (SpeciesModel, "judge"),
}


def replay(scene: str, seed: int) -> tuple[float, Counter[str]]:
    """CPU seconds and each role's runs, a second."""
    runs = Counter[str]()

    def counting(role: str, method: Callable[..., object]) -> Callable[..., object]:
        def run(*arguments: object, **options: object) -> object:
            runs[role] += 1 / SECONDS
            return method(*arguments, **options)

        return run

    stream = packets(full_hd(scene, seed)["main"])
    pipeline = CameraPipeline(CameraContext(Camera("yard", "Yard", "main"), shipped()), lambda _: None)
    with ExitStack() as stack:
        for role, (network, name) in RUNS.items():
            stack.enter_context(patch.object(network, name, counting(role, getattr(network, name))))
        began = time.process_time()
        for packet in stream:
            pipeline.main(packet)
        pipeline.finish()
        return (time.process_time() - began) / SECONDS, runs


if __name__ == "__main__":
    cv2.setNumThreads(1)
    share, counts = replay("birds", TUNING_SEED)
    print(f"Runs a second, at {share:.0%} of a core:", {role: round(counts[role], 2) for role in RUNS})
    print(f"On another seed, a busy camera takes {replay('birds', SEED)[0]:.0%} of a core. The doctor says:")
    specs = (choose(role, {}) for role in RUNS)
    print(*check_capacity({spec.role: (spec, check_model(spec).seconds) for spec in specs}, 1), sep="\n")
