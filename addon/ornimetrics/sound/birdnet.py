"""BirdNET 2.4, rebuilt on loading: its spectrogram becomes a matrix product, and its large layers 8-bit."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import flatbuffers
import numpy as np
from ai_edge_litert.schema_py_generated import BuiltinOperator, ModelT, QuantizationParametersT, TensorType
from numpy.lib.stride_tricks import sliding_window_view

from ornimetrics.arrays import Floats
from ornimetrics.errors import ModelError
from ornimetrics.inference.manifest import ModelSpec
from ornimetrics.inference.runtimes import LiteRtNetwork
from ornimetrics.sound.model import WindowPrediction, normalised, sigmoid
from ornimetrics.taxonomy.names import is_bird, read_birdnet_labels

LARGE_LAYER = 50_000  # weights
SURELY_NO_BIRD = 0.03
BIRD_HEAD = Path(__file__).parent / "bird_or_not.npy"  # weights, then a bias: models/fit_bird_or_not.py


@dataclass(frozen=True)
class _Branch:
    hop: int
    filters: Floats  # half a frame x bands: they are symmetric, so each frame is folded in two
    power: float

    def __call__(self, window: Floats) -> Floats:
        half = len(self.filters)
        frames = sliding_window_view(window, 2 * half)[:: self.hop]
        mirrored = sliding_window_view(window[::-1].copy(), 2 * half)[:: -self.hop]
        bands: Floats = np.square((frames[:, 1 : half + 1] + mirrored[:, :half]) @ self.filters) ** self.power
        return bands.T


class BirdNet:
    def __init__(self, spec: ModelSpec, files: Mapping[str, Path]) -> None:
        self.id = spec.id
        self.rate: int = spec.contract["rate"]
        self.samples: int = spec.contract["samples"]
        self.species: Sequence[str | None] = [
            label if is_bird(label) else None for label in read_birdnet_labels(files["labels"])
        ]
        self._bird_head = np.load(BIRD_HEAD)
        try:
            self._network = LiteRtNetwork(self._take_apart(spec, files["model"]))
        except Exception as error:  # a file that is something else fails anywhere in the flat buffer
            raise ModelError(f"{files['model'].name} is not {spec.title} in 32-bit floats.") from error
        if len(self.species) != len(self._bias):
            raise ModelError(f"{files['labels'].name} does not have the {len(self._bias)} labels of {spec.title}.")

    def predict(self, window: Floats) -> WindowPrediction:
        features = self.encode(window)
        scores = sigmoid(self._weights @ features + self._bias)
        p_bird = float(sigmoid(normalised(features) @ self._bird_head[:-1] + self._bird_head[-1]))
        # BirdNET names birds for noise, but seldom surely. So doubt costs a weak score much and a sure one little.
        # Only a head that is sure in its turn, as it is of knocks and drips, overrules a sure score.
        benefit = (1 - p_bird) * min(p_bird / SURELY_NO_BIRD, 1)
        return WindowPrediction(scores * (p_bird + benefit * scores**2), p_bird, features)

    def encode(self, window: Floats) -> Floats:
        scaled = (window - window.min()) * np.float32(2 / (np.ptp(window) + 1e-6)) - 1
        spectrogram = np.stack([branch(scaled) for branch in self._branches], axis=-1)
        features: Floats = self._network.run(spectrogram[np.newaxis])[0][0]
        return features

    def _take_apart(self, spec: ModelSpec, path: Path) -> bytes:
        """Keeps the graph's two ends as arrays, and gives the network between them."""
        contract = spec.contract
        model = ModelT.InitFromPackedBuf(np.memmap(path, mode="r"), 0)
        graph = model.subgraphs[0]

        def take(index: int) -> Floats:
            tensor = graph.tensors[index]
            buffer = model.buffers[tensor.buffer]
            values: Floats = (
                np.array(buffer.data).view(np.float32).reshape(() if tensor.shape is None else tensor.shape)
            )
            buffer.data = None
            tensor.shape = []
            return values

        self._weights, self._bias = take(contract["weights"]), take(contract["bias"])
        self._branches = []
        for branch in contract["branches"]:
            taper, mel = take(branch["taper"]), take(branch["mel"])
            # The real part of an FFT is a symmetric matrix, so transforming the bands folds it into them.
            filters = (np.fft.fft(mel[::-1], len(taper)).real * taper)[:, 1 : len(taper) // 2 + 1]
            filters[:, -1] /= 2  # folding adds the middle sample to itself
            self._branches.append(
                _Branch(branch["hop"], np.ascontiguousarray(filters.T, np.float32), take(branch["power"]).item())
            )

        made = [operator.outputs[0] for operator in graph.operators]
        graph.operators = graph.operators[
            made.index(contract["spectrogram"]) + 1 : made.index(contract["features"]) + 1
        ]
        graph.inputs, graph.outputs = [contract["spectrogram"]], [contract["features"]]
        bands, frames = self._branches[0](np.zeros(self.samples, np.float32)).shape
        graph.tensors[contract["spectrogram"]].shape = [1, bands, frames, len(self._branches)]
        model.signatureDefs = None
        _quantise_large_layers(model)
        builder = flatbuffers.Builder(1 << 20)
        builder.Finish(model.Pack(builder), b"TFL3")
        return bytes(memoryview(builder.Bytes)[builder.Head() :])


def _quantise_large_layers(model: ModelT) -> None:
    """Only weights are rounded. LiteRT scales each window's activations as it goes, so nothing needs calibrating."""
    graph = model.subgraphs[0]
    for operator in graph.operators:
        if model.operatorCodes[operator.opcodeIndex].deprecatedBuiltinCode != BuiltinOperator.CONV_2D:
            continue
        tensor = graph.tensors[operator.inputs[1]]
        buffer = model.buffers[tensor.buffer]
        weights = buffer.data.view(np.float32).reshape(tensor.shape[0], -1)
        if weights.size >= LARGE_LAYER:
            scales = np.maximum(np.abs(weights).max(axis=1), 1e-9) / 127
            buffer.data = np.round(weights / scales[:, np.newaxis]).astype(np.int8).view(np.uint8).ravel()
            tensor.type, tensor.quantization = TensorType.INT8, QuantizationParametersT()
            tensor.quantization.scale = scales
            tensor.quantization.zeroPoint = np.zeros(len(scales), np.int64)
