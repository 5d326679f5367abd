"""Runs a model file, whichever runtime it needs."""

import contextlib
import os
import tempfile
import threading
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from ornimetrics.errors import ModelError
from ornimetrics.inference.hailo import HailoNetwork

Shape = tuple[int | None, ...]  # None where any length fits
_ONNX_TYPES = {"tensor(uint8)": "uint8", "tensor(float16)": "float16"}
_redirecting = threading.Lock()


class Network(Protocol):
    """Safe to call from several threads."""

    input_type: str  # of the first input, as NumPy names it
    input_shapes: list[Shape]
    output_shapes: list[Shape]

    def run(self, *inputs: NDArray[Any]) -> list[NDArray[Any]]:
        """The outputs, in order, with quantised ones turned to floats."""


def open_network(path: Path, *, output_tensors: Sequence[int] = ()) -> Network:
    """`output_tensors` names a LiteRT model's inner tensors to give in place of its outputs."""
    if path.suffix.lower() == ".hef":
        return HailoNetwork(path)
    try:
        if path.suffix.lower() == ".tflite":
            return LiteRtNetwork(path.read_bytes(), output_tensors)
        return OnnxNetwork(path)
    except Exception as error:  # the runtimes share no base class
        raise ModelError(f"{path.name} cannot be loaded: {_first_line(error)}") from error


def _first_line(error: Exception) -> str:
    return str(error).partition("\n")[0][:200]


class OnnxNetwork:
    def __init__(self, path: Path, weights: Mapping[str, NDArray[Any]] | None = None) -> None:
        """`weights` fills a graph that was shipped without any."""
        import onnxruntime as ort  # noqa: PLC0415 - a process pays only for the runtimes it uses

        options = ort.SessionOptions()
        # One thread does the least work in all, and none spins while idle.
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.enable_cpu_mem_arena = False  # each network would keep the memory of its largest run for good
        options.log_severity_level = 4  # errors are raised too
        values = {name: ort.OrtValue.ortvalue_from_numpy(array) for name, array in (weights or {}).items()}
        if values:
            options.add_external_initializers(list(values), list(values.values()))
        self._session = ort.InferenceSession(path, options, providers=["CPUExecutionProvider"])
        self._name = path.name
        self.input_type = _ONNX_TYPES.get(self._session.get_inputs()[0].type, "float32")
        self._inputs = [tensor.name for tensor in self._session.get_inputs()]
        self.input_shapes, self.output_shapes = (
            [tuple(length if isinstance(length, int) else None for length in tensor.shape) for tensor in tensors]
            for tensors in (self._session.get_inputs(), self._session.get_outputs())
        )

    def run(self, *inputs: NDArray[Any]) -> list[NDArray[Any]]:
        try:
            return list(self._session.run(None, dict(zip(self._inputs, inputs, strict=True))))
        except Exception as error:  # its errors share no base class
            raise ModelError(f"{self._name} failed: {_first_line(error)}") from error


class LiteRtNetwork:
    def __init__(self, model: bytes, output_tensors: Sequence[int] = ()) -> None:
        from ai_edge_litert.interpreter import Interpreter  # noqa: PLC0415 - as above

        if output_tensors:
            model = _with_outputs(model, output_tensors)
        self._lock = threading.Lock()
        with _without_announcements():
            self._interpreter = Interpreter(model_content=model, num_threads=1)
            self._interpreter.allocate_tensors()
        self._inputs = self._interpreter.get_input_details()
        self.input_type = "uint8" if self._inputs[0]["dtype"] == np.uint8 else "float32"
        self._outputs = self._interpreter.get_output_details()
        self.input_shapes: list[Shape] = [tuple(tensor["shape"].tolist()) for tensor in self._inputs]
        self.output_shapes: list[Shape] = [tuple(tensor["shape"].tolist()) for tensor in self._outputs]

    def run(self, *inputs: NDArray[Any]) -> list[NDArray[Any]]:
        with self._lock:
            for tensor, array in zip(self._inputs, inputs, strict=True):
                self._interpreter.set_tensor(tensor["index"], _quantised(array, tensor))
            self._interpreter.invoke()
            return [self._read(tensor) for tensor in self._outputs]

    def _read(self, tensor: Mapping[str, Any]) -> NDArray[Any]:
        array: NDArray[Any] = self._interpreter.get_tensor(tensor["index"])
        scale, zero = tensor["quantization"]
        return (array.astype("float32") - zero) * scale if scale else array


def _quantised(array: NDArray[Any], tensor: Mapping[str, Any]) -> NDArray[Any]:
    if tensor["dtype"] != np.int8:
        return array
    scale, zero = tensor["quantization"]
    return np.asarray(np.clip(np.round(array / scale + zero), -128, 127), np.int8)


@contextlib.contextmanager
def _without_announcements() -> Iterator[None]:
    """LiteRT announces its delegate on standard error, and has no switch for it. All other lines are passed on."""
    with _redirecting, tempfile.TemporaryFile() as held, os.fdopen(os.dup(2), "wb") as real:
        os.dup2(held.fileno(), 2)
        try:
            yield
        finally:
            os.dup2(real.fileno(), 2)
            held.seek(0)
            real.writelines(line for line in held if not line.startswith(b"INFO: "))


def _with_outputs(model: bytes, tensors: Sequence[int]) -> bytes:
    import flatbuffers  # noqa: PLC0415 - as above
    from ai_edge_litert.schema_py_generated import ModelT  # noqa: PLC0415 - as above

    graph = ModelT.InitFromPackedBuf(model, 0)
    graph.subgraphs[0].outputs = list(tensors)
    graph.signatureDefs = None
    builder = flatbuffers.Builder(len(model) + 1024)
    builder.Finish(graph.Pack(builder), b"TFL3")
    return bytes(builder.Output())
