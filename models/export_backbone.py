"""Writes the backbone as an ONNX graph without weights. The station binds the downloaded ones to it.

scripts/dev python -m models.export_backbone
"""

from pathlib import Path

from onnx import TensorProto, helper
from safetensors import safe_open

from models.onnx_graph import Graph
from ornimetrics.inference.manifest import choose
from ornimetrics.inference.store import fetch
from ornimetrics.sight.networks.backbone import GRAPH, SIDE

STRIDES = (1, 2, 2, 2, 1, 2)  # of the first block in each stage of EfficientNetV2-S


class EfficientNet(Graph):
    def __init__(self, weights: Path) -> None:
        with safe_open(weights, "np") as file:
            super().__init__({name: file.get_slice(name).get_shape() for name in file.keys()})  # noqa: SIM118

    def conv(self, x: str, name: str, stride: int = 1) -> str:
        channels, depth, side, _ = self.shapes[f"{name}.weight"]
        parts = [self.weight(f"{name}.{part}") for part in ("weight", "bias") if f"{name}.{part}" in self.shapes]
        # TensorFlow's "same" padding, for an input whose side is a multiple of 32.
        pads = [0, 0, 1, 1] if stride == 2 else [side // 2] * 4
        group = channels if depth == 1 else 1
        return self.node("Conv", x, *parts, strides=[stride] * 2, pads=pads, group=group, kernel_shape=[side] * 2)

    def normed(self, x: str, conv: str, norm: str, stride: int = 1) -> str:
        return self.batch_norm(self.conv(x, conv, stride), norm)

    def block(self, x: str, name: str, stride: int) -> str:
        if f"{name}.conv.weight" in self.shapes:
            return self.silu(self.normed(x, f"{name}.conv", f"{name}.bn1"))
        if f"{name}.conv_exp.weight" in self.shapes:
            x = self.silu(self.normed(x, f"{name}.conv_exp", f"{name}.bn1", stride))
            return self.normed(x, f"{name}.conv_pwl", f"{name}.bn2")
        x = self.silu(self.normed(x, f"{name}.conv_pw", f"{name}.bn1"))
        x = self.silu(self.normed(x, f"{name}.conv_dw", f"{name}.bn2", stride))
        squeezed = self.silu(self.conv(self.node("GlobalAveragePool", x), f"{name}.se.conv_reduce"))
        x = self.node("Mul", x, self.node("Sigmoid", self.conv(squeezed, f"{name}.se.conv_expand")))
        return self.normed(x, f"{name}.conv_pwl", f"{name}.bn3")

    def features(self, image: str) -> str:
        x = self.silu(self.normed(image, "conv_stem", "bn1", 2))
        for stage, stride in enumerate(STRIDES):
            blocks = {int(name.split(".")[2]) for name in self.shapes if name.startswith(f"blocks.{stage}.")}
            for index in sorted(blocks):
                y = self.block(x, f"blocks.{stage}.{index}", 1 if index else stride)
                x = self.node("Add", x, y) if index or not stage else y
        x = self.node("Identity", self.silu(self.normed(x, "conv_head", "bn2")), output="cells")
        return self.node("Flatten", self.node("GlobalAveragePool", x), output="features")

    def logits(self, features: str) -> str:
        """The 21,843 classes, from 8-bit weights: a quarter of the memory."""
        classes, width = self.shapes["classifier.weight"]
        self.nodes.append(helper.make_node("DynamicQuantizeLinear", [features], ["q", "q_scale", "q_zero"]))
        weights = self.weight("classifier.quantised", [width, classes], TensorProto.UINT8)
        zero = self.node("Constant", value=helper.make_tensor("zero", TensorProto.UINT8, [], [128]))
        product = self.node("Cast", self.node("MatMulInteger", "q", weights, "q_zero", zero), to=TensorProto.FLOAT)
        scale = self.node("Mul", "q_scale", self.weight("classifier.scale", [classes]))
        return self.node("Add", self.node("Mul", product, scale), self.weight("classifier.bias"), output="logits")


def main() -> None:
    graph = EfficientNet(fetch(choose("backbone", {}))["weights"])
    graph.logits(graph.features("image"))
    classes, width = graph.shapes["classifier.weight"]
    outputs = {"features": [width], "logits": [classes], "cells": [width, SIDE // 32, SIDE // 32]}
    graph.save(GRAPH, (3, SIDE, SIDE), outputs)


if __name__ == "__main__":
    main()
