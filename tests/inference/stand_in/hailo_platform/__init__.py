"""A strict stand-in for HailoRT 4.21's Python package. It has only what the real one has.

Files under HAILO_ROOT are the chip: `architecture`, the lock `dev/hailo0`, and `fault`, which makes jobs fail or hang.
A misuse is written to `misuse` too, since the station turns every error into a fall-back.
"""

import fcntl
import json
import mmap
import os
import threading
from enum import Enum
from pathlib import Path
from types import SimpleNamespace

import numpy as np

from hailo_platform.network import MAX_BOXES, Network

__version__ = "4.21.0"
FormatType = Enum("FormatType", "AUTO UINT8 UINT16 FLOAT32")
HailoSchedulingAlgorithm = Enum("HailoSchedulingAlgorithm", "NONE ROUND_ROBIN")


class HailoRTException(Exception):  # noqa: N818 - its real name
    pass


def _file(name):
    return Path(os.environ["HAILO_ROOT"], name)


def _status(number, name):
    return HailoRTException(f"libhailort failed with error: {number} ({name})")


def _require(condition, rule):
    if not condition:
        _file("misuse").write_text(rule)
        raise HailoRTException("Invalid operation. See hailort.log for more information")


class Device:
    def __enter__(self):
        board = SimpleNamespace(device_architecture=_file("architecture").read_text())
        return SimpleNamespace(control=SimpleNamespace(identify=lambda: board))

    def __exit__(self, *_):
        return False


class VDevice:
    @staticmethod
    def create_params():
        return SimpleNamespace(scheduling_algorithm=HailoSchedulingAlgorithm.NONE)

    def __init__(self, params):
        if _file("sys/module/hailo_pci/version").read_text().strip() != __version__:
            raise _status(76, "HAILO_INVALID_DRIVER_VERSION")
        self._scheduled, self._running = params.scheduling_algorithm is HailoSchedulingAlgorithm.ROUND_ROBIN, set()
        self._chip = _file("dev/hailo0").open()
        try:
            fcntl.flock(self._chip, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            self._chip.close()
            raise _status(74, "HAILO_OUT_OF_PHYSICAL_DEVICES") from None
        self._keep = os.dup(self._chip.fileno())  # so that only `release` frees it

    def create_infer_model(self, hef_source):
        _require(isinstance(hef_source, str | bytes), "a HEF is given as str or bytes")
        _require(not self._chip.closed, "the device was released")
        try:
            return InferModel(self, json.loads(Path(hef_source).read_bytes()))
        except ValueError:
            raise HailoRTException("Invalid HEF. See hailort.log for more information") from None

    def release(self):
        _require(not self._running, "models are shut down before their device is released")
        self._chip.close()
        os.close(self._keep)


class InferStream:
    def __init__(self, model, name, shape, scale=1.0, zero=0.0):
        self.name, self.shape, self.is_nms = name, list(shape), "nms" in name
        self.quant_infos = [SimpleNamespace(qp_scale=scale, qp_zp=zero)]
        self._model, self._dtype = model, np.uint8

    def set_format_type(self, type):  # noqa: A002 - its real name
        _require(not self._model._configured, "formats are set before configure()")
        self._dtype = np.dtype(type.name.lower())

    def _check(self, buffer):
        _require(buffer.flags.c_contiguous and buffer.flags.writeable, "a buffer is C-contiguous and writeable")
        _require((list(buffer.shape), buffer.dtype) == (self.shape, self._dtype), "a buffer has its stream's format")


class InferModel:
    def __init__(self, device, hef):
        self._device, self._architecture, self._configured = device, hef["arch"], False
        self._network = network = Network(hef)
        # The classifier has no normalisation compiled in, so its input is quantised from the normalised range.
        quantisation = (0.017, 132.0) if network.form == "classifier" else ()
        self._input = InferStream(self, "net/input_layer1", (network.size, network.size, 3), *quantisation)
        trial = network(np.zeros(self._input.shape, np.float32))
        self.outputs = [InferStream(self, name, output.shape) for name, output in trial.items()]
        self.output_names = list(trial)
        nms = SimpleNamespace(number_of_classes=len(network.classes), max_bboxes_per_class=MAX_BOXES)
        self.hef = SimpleNamespace(get_output_vstream_infos=lambda: [SimpleNamespace(nms_shape=nms)])

    def set_batch_size(self, batch_size):
        _require(not self._configured, "the batch size is set before configure()")

    def input(self):
        return self._input

    def output(self, name):
        return self.outputs[self.output_names.index(name)]

    def configure(self):
        if (self._architecture, _file("architecture").read_text()) == ("HAILO8", "HAILO8L"):
            raise HailoRTException("Invalid HEF. See hailort.log for more information")
        if mmap.PAGESIZE > 4096:  # without the driver's option force_desc_page_size
            raise HailoRTException("libhailort failed with error: 8 (HAILO_INTERNAL_FAILURE)")
        _require(all(stream._dtype == np.float32 for stream in self.outputs), "outputs are quantised unless FLOAT32")
        self._configured = True
        return ConfiguredInferModel(self)


class ConfiguredInferModel:
    def __init__(self, model):
        self._model, self._ready, self._aborted = model, False, False
        model._device._running.add(self)

    def create_bindings(self, input_buffers, output_buffers):
        _require(list(input_buffers) == [self._model._input.name], "the input is bound by its name")
        _require(set(output_buffers) == set(self._model.output_names), "the caller allocates every output")
        for stream in (self._model._input, *self._model.outputs):
            stream._check((input_buffers | output_buffers)[stream.name])
        return SimpleNamespace(_image=input_buffers[self._model._input.name], _outputs=output_buffers)

    def wait_for_async_ready(self, timeout_ms=1000):
        self._ready = True

    def run_async(self, bindings, callback):
        _require(self in self._model._device._running, "a model is not used after shutdown()")
        _require(self._model._device._scheduled, "without the scheduler, a model must be activated")
        _require(self._ready, "wait_for_async_ready() comes before each job")
        if self._aborted:
            raise HailoRTException("Stream was aborted")
        self._ready, done = False, threading.Event()
        threading.Thread(target=self._work, args=(bindings, callback, done)).start()
        return AsyncInferJob(done)

    def _work(self, bindings, callback, done):
        fault = _file("fault").read_text() if _file("fault").exists() else None
        if fault == "hang":
            return
        self._aborted |= bool(fault)
        for binding in () if fault else bindings:
            for name, output in self._model._network(binding._image).items():
                binding._outputs[name][:] = output
        error = _status(36, "HAILO_DRIVER_OPERATION_FAILED") if fault else None
        callback(completion_info=SimpleNamespace(exception=error))
        done.set()

    def shutdown(self):
        self._model._device._running.discard(self)


class AsyncInferJob:
    def __init__(self, done):
        self._done = done

    def wait(self, timeout_ms):
        # Only a hang times out, however busy the test machine is.
        hangs = _file("fault").exists() and _file("fault").read_text() == "hang"
        if not self._done.wait(0.1 if hangs else None):
            raise HailoRTException("Received a timeout - hailort has failed because a timeout had occurred")
