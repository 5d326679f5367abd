"""Model files with the contracts of those that cannot be had here, made from the real ones that can."""

import json
import os
import subprocess
import sys

import numpy as np
import onnx
import yaml
from onnx import TensorProto, helper, numpy_helper
from PIL import Image
from safetensors.numpy import load_file

from models.export_backbone import EfficientNet
from ornimetrics.inference.manifest import choose
from ornimetrics.inference.store import fetch


def default_file(role, use="model"):
    return fetch(choose(role, {}))[use]


def chickadee():
    return np.array(Image.open(default_file("sample", "photo")).convert("RGB"))


def load(adapter, role, name=None):
    spec = choose(role, {role: name} if name else {})
    return adapter(spec, fetch(spec))


def manifest(folder, name, **entry):
    (folder / f"{name}.model.yaml").write_text(yaml.safe_dump(entry))
    return name


def ornimetrics(*arguments, env=None):
    command = [sys.executable, "-m", "ornimetrics", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=False, env=os.environ | (env or {}))


def write_hef(path, form, size=416, arch="HAILO8L", **more):
    hef = {"form": form, "size": size, "arch": arch, "onnx": default_file("detector")} | more
    path.write_text(json.dumps(hef, default=str))


def _save(path, nodes, weights, side, output, shape):
    graph = helper.make_graph(
        nodes,
        "test",
        [helper.make_tensor_value_info("image", TensorProto.FLOAT, ["batch", 3, side, side])],
        [helper.make_tensor_value_info(output, TensorProto.FLOAT, shape)],
        weights,
    )
    onnx.save(helper.make_model(graph, opset_imports=[helper.make_opsetid("", 11)], ir_version=8), path)


def _constants(**arrays):
    return [numpy_helper.from_array(np.asarray(array), name) for name, array in arrays.items()]


def write_yolov8(path, classes):
    """The real YOLOX behind Ultralytics' contract: RGB from 0 to 1 in, and decoded boxes in columns out."""
    yolox = onnx.load(default_file("detector")).graph
    cells = np.float32([(x, y, step) for step in (8, 16, 32) for y in range(416 // step) for x in range(416 // step)])
    node = helper.make_node
    nodes = [
        node("Gather", ["image", "to_bgr"], ["bgr"], axis=1),
        node("Mul", ["bgr", "to_255"], [yolox.input[0].name]),
        *yolox.node,
        node("Split", [yolox.output[0].name], ["xy", "wh", "object", "all"], axis=2, split=[2, 2, 1, 80]),
        node("Add", ["xy", "cell"], ["centre"]),
        node("Exp", ["wh"], ["size"]),
        node("Concat", ["centre", "size"], ["in_cells"], axis=2),
        node("Mul", ["in_cells", "step"], ["box"]),
        node("Gather", ["all", "wanted"], ["some"], axis=2),
        node("Mul", ["some", "object"], ["scores"]),
        node("Concat", ["box", "scores"], ["rows"], axis=2),
        node("Transpose", ["rows"], ["output0"], perm=[0, 2, 1]),
    ]
    weights = _constants(to_bgr=[2, 1, 0], to_255=np.float32(255), cell=cells[:, :2], step=cells[:, 2:], wanted=classes)
    _save(path, nodes, [*yolox.initializer, *weights], 416, "output0", ["batch", None, None])


def write_efficientnet(path, head=None, bias=None):
    """The research pack's architecture and input, on the backbone's weights. Without a head it gives features."""
    source = default_file("backbone", "weights")
    graph, stored = EfficientNet(source), load_file(source)
    output = graph.features(graph.node("Add", graph.node("Mul", "image", "std"), "mean"))
    weights = _constants(
        std=np.float32([0.2316, 0.2304, 0.2588]).reshape(3, 1, 1) * 2,
        mean=np.float32([0.5191, 0.5306, 0.4877]).reshape(3, 1, 1) * 2 - 1,
        **{tensor.name: stored[tensor.name] for tensor in graph.weights},
    )
    if head is not None:
        output = graph.node("Gemm", output, "head", "bias", transB=1)
        weights += _constants(head=np.float32(head), bias=np.float32(np.zeros(len(head)) if bias is None else bias))
    _save(path, graph.nodes, weights, 256, output, ["batch", 1280 if head is None else len(head)])


def write_constant(path, scores):
    """A classifier of 64 pixels that says the same of everything."""
    nodes = [
        helper.make_node("GlobalAveragePool", ["image"], ["pooled"]),
        helper.make_node("Flatten", ["pooled"], ["flat"]),
        helper.make_node("Gemm", ["flat", "zeros", "scores"], ["out"]),
    ]
    weights = _constants(zeros=np.zeros((3, len(scores)), np.float32), scores=np.float32(scores))
    _save(path, nodes, weights, 64, "out", ["batch", len(scores)])
