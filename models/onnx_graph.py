"""Builds ONNX graphs that hold no weights. The station binds the downloaded ones to them."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

Shape = Sequence[int | str]


class Graph:
    def __init__(self, shapes: Mapping[str, Sequence[int]]) -> None:
        self.shapes = shapes
        self.nodes: list[onnx.NodeProto] = []
        self.weights: list[TensorProto] = []

    def weight(self, name: str, shape: Sequence[int] | None = None, dtype: int = TensorProto.FLOAT) -> str:
        tensor = TensorProto(name=name, dims=shape or self.shapes[name], data_type=dtype)
        tensor.data_location = TensorProto.EXTERNAL
        tensor.external_data.add(key="location", value="unbound")
        self.weights.append(tensor)
        return name

    def node(self, operator: str, *inputs: str, output: str | None = None, **attributes: object) -> str:
        output = output or f"t{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [output], **attributes))
        return output

    def constant(self, value: object, dtype: type = np.int64) -> str:
        return self.node("Constant", value=numpy_helper.from_array(np.array(value, dtype)))

    def silu(self, x: str) -> str:
        return self.node("Mul", x, self.node("Sigmoid", x))

    def batch_norm(self, x: str, name: str) -> str:
        parts = [self.weight(f"{name}.{part}") for part in ("weight", "bias", "running_mean", "running_var")]
        return self.node("BatchNormalization", x, *parts, epsilon=1e-3)

    def save(self, path: Path, image: Shape, outputs: Mapping[str, Shape]) -> None:
        path.write_bytes(self.model(image, outputs).SerializeToString())

    def model(self, image: Shape, outputs: Mapping[str, Shape]) -> onnx.ModelProto:
        """Shapes leave out the batch, which is one."""
        graph = helper.make_graph(
            self.nodes,
            type(self).__name__,
            [helper.make_tensor_value_info("image", TensorProto.FLOAT, [1, *image])],
            [helper.make_tensor_value_info(name, TensorProto.FLOAT, [1, *shape]) for name, shape in outputs.items()],
            self.weights,
        )
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=8)
