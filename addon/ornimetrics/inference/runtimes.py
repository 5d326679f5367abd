"""Runs a model file, whichever runtime it needs."""

import threading
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Protocol

from numpy.typing import NDArray

from ornimetrics.errors import ModelError

Shape = tuple[int | None, ...]  # None where any length fits


class Network(Protocol):
    """Safe to call from several threads."""

    input_shapes: list[Shape]
    output_shapes: list[Shape]

    def run(self, *inputs: NDArray[Any]) -> list[NDArray[Any]]:
        """The outputs, in order, with quantised ones turned to floats."""


def open_network(path: Path, *, output_tensors: Sequence[int] = ()) -> Network:
    """`output_tensors` names a LiteRT model's inner tensors to give in place of its outputs."""
    try:
        if path.suffix.lower() == ".tflite":
            return LiteRtNetwork(path.read_bytes(), output_tensors)
        return OnnxNetwork(path)
    except Exception as error:  # the runtimes share no base class
        raise ModelError(f"{path.name} cannot be loaded: {str(error).splitlines()[0][:200]}") from error


class OnnxNetwork:
    def __init__(self, path: Path, weights: Mapping[str, NDArray[Any]] | None = None) -> None:
        """`weights` fills a graph that was shipped without any."""
        import onnxruntime as ort  # noqa: PLC0415 - a process pays only for the runtimes it uses

        options = ort.SessionOptions()
        # One thread does the least work in all, and none spins while idle.
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 3
        values = {name: ort.OrtValue.ortvalue_from_numpy(array) for name, array in (weights or {}).items()}
        if values:
            options.add_external_initializers(list(values), list(values.values()))
        self._session = ort.InferenceSession(path, options, providers=["CPUExecutionProvider"])
        self._inputs = [tensor.name for tensor in self._session.get_inputs()]
        self.input_shapes, self.output_shapes = (
            [tuple(length if isinstance(length, int) else None for length in tensor.shape) for tensor in tensors]
            for tensors in (self._session.get_inputs(), self._session.get_outputs())
        )

    def run(self, *inputs: NDArray[Any]) -> list[NDArray[Any]]:
        return list(self._session.run(None, dict(zip(self._inputs, inputs, strict=True))))


class LiteRtNetwork:
    def __init__(self, model: bytes, output_tensors: Sequence[int] = ()) -> None:
        from ai_edge_litert.interpreter import Interpreter  # noqa: PLC0415 - as above

        if output_tensors:
            model = _with_outputs(model, output_tensors)
        self._lock = threading.Lock()
        self._interpreter = Interpreter(model_content=model, num_threads=1)
        self._interpreter.allocate_tensors()
        self._inputs = self._interpreter.get_input_details()
        self._outputs = self._interpreter.get_output_details()
        self.input_shapes: list[Shape] = [tuple(tensor["shape"].tolist()) for tensor in self._inputs]
        self.output_shapes: list[Shape] = [tuple(tensor["shape"].tolist()) for tensor in self._outputs]

    def run(self, *inputs: NDArray[Any]) -> list[NDArray[Any]]:
        with self._lock:
            for tensor, array in zip(self._inputs, inputs, strict=True):
                self._interpreter.set_tensor(tensor["index"], array)
            self._interpreter.invoke()
            return [self._read(tensor) for tensor in self._outputs]

    def _read(self, tensor: Mapping[str, Any]) -> NDArray[Any]:
        array: NDArray[Any] = self._interpreter.get_tensor(tensor["index"])
        scale, zero = tensor["quantization"]
        return (array.astype("float32") - zero) * scale if scale else array


def _with_outputs(model: bytes, tensors: Sequence[int]) -> bytes:
    import flatbuffers  # noqa: PLC0415 - as above
    from ai_edge_litert.schema_py_generated import ModelT  # noqa: PLC0415 - as above

    graph = ModelT.InitFromPackedBuf(model, 0)
    graph.subgraphs[0].outputs = list(tensors)
    graph.signatureDefs = None
    builder = flatbuffers.Builder(len(model) + 1024)
    builder.Finish(graph.Pack(builder), b"TFL3")
    return bytes(builder.Output())
