"""Writes MegadetectorLite, a YOLOX-tiny of one class, as an ONNX graph without weights. It needs PyTorch.

python -m models.export_animal_detector
"""

import json

import torch

from models.onnx_graph import Graph
from ornimetrics.inference.manifest import choose
from ornimetrics.inference.store import fetch
from ornimetrics.sight.networks.animal_detector import GRAPH, TENSORS


class Yolox(Graph):
    def conv(self, x: str, name: str, stride: int = 1) -> str:
        side = self.shapes[f"{name}.weight"][-1]
        parts = [self.weight(f"{name}.{part}") for part in ("weight", "bias") if f"{name}.{part}" in self.shapes]
        return self.node("Conv", x, *parts, strides=[stride] * 2, pads=[side // 2] * 4, kernel_shape=[side] * 2)

    def unit(self, x: str, name: str, stride: int = 1) -> str:
        return self.silu(self.batch_norm(self.conv(x, f"{name}.conv", stride), f"{name}.bn"))

    def join(self, *parts: str) -> str:
        return self.node("Concat", *parts, axis=1)

    def csp(self, x: str, name: str, *, shortcut: bool = False) -> str:
        y, index = self.unit(x, f"{name}.conv1"), 0
        while f"{name}.m.{index}.conv1.conv.weight" in self.shapes:
            step = self.unit(self.unit(y, f"{name}.m.{index}.conv1"), f"{name}.m.{index}.conv2")
            y, index = self.node("Add", y, step) if shortcut else step, index + 1
        return self.unit(self.join(y, self.unit(x, f"{name}.conv2")), f"{name}.conv3")

    def darknet(self, image: str) -> list[str]:
        name, ends, axes, steps = "backbone.backbone", *map(self.constant, ([1 << 30] * 2, [2, 3], [2, 2]))
        corners = ([0, 0], [1, 0], [0, 1], [1, 1])
        x = self.join(*(self.node("Slice", image, self.constant(at), ends, axes, steps) for at in corners))
        levels = [self.unit(x, f"{name}.stem.conv")]
        for stage in ("dark2", "dark3", "dark4"):
            levels.append(self.csp(self.unit(levels[-1], f"{name}.{stage}.0", 2), f"{name}.{stage}.1", shortcut=True))
        x = self.unit(self.unit(levels[-1], f"{name}.dark5.0", 2), f"{name}.dark5.1.conv1")
        pools = (self.node("MaxPool", x, kernel_shape=[side] * 2, pads=[side // 2] * 4) for side in (5, 9, 13))
        return [*levels[2:], self.csp(self.unit(self.join(x, *pools), f"{name}.dark5.1.conv2"), f"{name}.dark5.2")]

    def doubled(self, x: str) -> str:
        scales = self.constant([1, 1, 2, 2], "float32")
        return self.node("Resize", x, "", scales, coordinate_transformation_mode="asymmetric", nearest_mode="floor")

    def pyramid(self, fine: str, middle: str, coarse: str) -> list[str]:
        top = self.unit(coarse, "backbone.lateral_conv0")
        side = self.unit(self.csp(self.join(self.doubled(top), middle), "backbone.C3_p4"), "backbone.reduce_conv1")
        fine = self.csp(self.join(self.doubled(side), fine), "backbone.C3_p3")
        middle = self.csp(self.join(self.unit(fine, "backbone.bu_conv2", 2), side), "backbone.C3_n3")
        return [fine, middle, self.csp(self.join(self.unit(middle, "backbone.bu_conv1", 2), top), "backbone.C3_n4")]

    def head(self, x: str, level: int) -> str:
        x = self.unit(x, f"head.stems.{level}")
        place, kind = (
            self.unit(self.unit(x, f"head.{branch}.{level}.0"), f"head.{branch}.{level}.1")
            for branch in ("reg_convs", "cls_convs")
        )
        scores = self.join(self.conv(place, f"head.obj_preds.{level}"), self.conv(kind, f"head.cls_preds.{level}"))
        grid = self.join(self.conv(place, f"head.reg_preds.{level}"), self.node("Sigmoid", scores))
        return self.node("Reshape", grid, self.constant([1, 6, -1]))


def main() -> None:
    state = torch.load(fetch(choose("animals", {}))["weights"], "cpu", weights_only=True)["model"]
    graph = Yolox({name: list(tensor.shape) for name, tensor in state.items()})
    levels = [graph.head(x, level) for level, x in enumerate(graph.pyramid(*graph.darknet("image")))]
    graph.node("Transpose", graph.node("Concat", *levels, axis=2), perm=[0, 2, 1], output="cells")
    graph.save(GRAPH, (3, "height", "width"), {"cells": ("count", 6)})
    # The archive numbers its tensors in the order in which they were saved.
    members = {name: number for number, name in enumerate(state)}
    tensors = {weight.name: [members[weight.name], *weight.dims] for weight in graph.weights}
    TENSORS.write_text(json.dumps(tensors, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main()
