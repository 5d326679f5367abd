"""Runs a HEF on a Hailo-8 or 8L. All networks share one device, which is given back when the last one goes."""

import contextlib
import math
import mmap
import os
import threading
import weakref
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ornimetrics.errors import ModelError
from ornimetrics.inference import hailo_probe

TIMEOUT_MS = 5000
CHIP_PAGE_BYTES = 4096  # at most, and the driver asks for pages of the kernel's size
NMS_BOX = 5  # top, left, bottom, right, score
_HELD = ("HAILO_OUT_OF_PHYSICAL_DEVICES", "HAILO_DEVICE_IN_USE")


def library() -> Any:  # noqa: ANN401 - it has no type hints
    """HailoRT, if there is a chip and the driver matches."""
    if not hailo_probe.is_present():
        raise ModelError("No Hailo was found: /dev/hailo0 is not there.")
    # It would write hailort.log in the working folder, and print each error several times.
    os.environ.setdefault("HAILORT_LOGGER_PATH", "NONE")
    os.environ.setdefault("HAILORT_CONSOLE_LOGGER_LEVEL", "critical")
    driver = hailo_probe.driver_version()
    try:
        import hailo_platform  # type: ignore[import-not-found,unused-ignore]  # noqa: PLC0415 - few machines have it
    except ImportError as error:
        raise ModelError(f"The Hailo needs HailoRT {driver or '4'}, which is not installed here ({error}).") from None
    if driver and driver != hailo_platform.__version__:
        raise ModelError(
            f"The Hailo's driver is {driver} and HailoRT is {hailo_platform.__version__}. They must be the same."
        )
    return hailo_platform


def architecture() -> str:
    """Such as HAILO8L. It asks the firmware, and does not claim the chip."""
    hailo = library()
    try:
        with hailo.Device() as device:
            return str(device.control.identify().device_architecture)
    except Exception as error:  # noqa: BLE001 - its C++ errors do not all become HailoRTException
        raise ModelError(f"The Hailo does not answer: {error}.") from None


class _Device:
    def __init__(self, hailo: Any) -> None:  # noqa: ANN401 - as above
        params = hailo.VDevice.create_params()
        params.scheduling_algorithm = hailo.HailoSchedulingAlgorithm.ROUND_ROBIN
        try:
            self.handle = hailo.VDevice(params)
        except Exception as error:  # noqa: BLE001 - as above
            if any(status in str(error) for status in _HELD):
                raise ModelError("Another program, such as Frigate, is using the Hailo. Only one can.") from None
            raise ModelError(f"The Hailo cannot be opened: {error}.") from None
        weakref.finalize(self, self.handle.release)


_devices = weakref.WeakValueDictionary[str, _Device]()
_opening = threading.Lock()


def _shut_down(configured: Any, _: _Device) -> None:  # noqa: ANN401 - as above
    """Holds the device until then."""
    with contextlib.suppress(Exception):  # a pipeline that has failed is down already
        configured.shutdown()


def _advice(cause: str) -> str:
    if "HAILO_INTERNAL_FAILURE" in cause and mmap.PAGESIZE > CHIP_PAGE_BYTES:
        return (
            " This kernel's memory pages are too large for the chip. Put 'options hailo_pci force_desc_page_size=4096' "
            "in /etc/modprobe.d/hailo_pci.conf, and restart the machine."
        )
    if "HAILO_INTERNAL_FAILURE" not in cause and architecture() == "HAILO8L":
        return " This is a Hailo-8L, which cannot run a HEF for the Hailo-8."
    return ""


class HailoNetwork:
    """Outputs have a batch axis, as elsewhere. A HEF that ends in NMS has one output a class, with a row a box."""

    def __init__(self, path: Path) -> None:
        hailo, self._name = library(), path.name
        self._submitting = threading.Lock()
        with _opening:
            device = _devices["shared"] = _devices.get("shared") or _Device(hailo)
        try:
            self._configured = self._configure(hailo, device.handle.create_infer_model(str(path)))
        except Exception as error:  # noqa: BLE001 - as above
            cause = str(error).partition(". See hailort.log")[0]
        else:
            self._close = weakref.finalize(self, _shut_down, self._configured, device)
            return
        del device  # the error below may be kept for long, and with it this frame
        raise ModelError(f"{path.name} cannot be loaded on the Hailo: {cause}.{_advice(cause)}")

    def _configure(self, hailo: Any, model: Any) -> Any:  # noqa: ANN401 - as above
        model.set_batch_size(1)
        image = model.input()
        # A HEF that scales pixels itself has an input of exactly 0 to 255. Any other takes what its float model took.
        quantisation = image.quant_infos[0]
        takes_pixels = math.isclose(quantisation.qp_scale, 1, abs_tol=0.01) and not quantisation.qp_zp
        image.set_format_type(hailo.FormatType.UINT8 if takes_pixels else hailo.FormatType.FLOAT32)
        self._input, self.input_type = image.name, "uint8" if takes_pixels else "float32"
        self.input_shapes: list[tuple[int | None, ...]] = [(1, *image.shape)]
        for name in model.output_names:
            model.output(name).set_format_type(hailo.FormatType.FLOAT32)
        self._outputs = {name: tuple(model.output(name).shape) for name in model.output_names}
        self.output_shapes: list[tuple[int | None, ...]] = [(1, *shape) for shape in self._outputs.values()]
        self._classes = 0
        if model.outputs[0].is_nms:
            nms = model.hef.get_output_vstream_infos()[0].nms_shape
            self._classes = nms.number_of_classes
            if self.output_shapes != [(1, self._classes * (1 + NMS_BOX * nms.max_bboxes_per_class))]:
                raise ModelError("its NMS output is not by class")
            self.output_shapes = [(None, NMS_BOX)] * self._classes
        return model.configure()

    def run(self, *inputs: NDArray[Any]) -> list[NDArray[Any]]:
        """Waits without holding a lock, so that the chip works on one camera's frame while another's is sent."""
        outputs = {name: np.empty(shape, np.float32) for name, shape in self._outputs.items()}
        try:
            self._infer(np.require(inputs[0][0], self.input_type, ["C", "W"]), outputs)
        except Exception as error:  # noqa: BLE001 - as above
            with self._submitting:
                self._close()
            raise ModelError(f"The Hailo failed while it ran {self._name}: {error}.") from None
        buffers = list(outputs.values())
        return _by_class(buffers[0], self._classes) if self._classes else [buffer[None] for buffer in buffers]

    def _infer(self, image: NDArray[Any], outputs: dict[str, NDArray[Any]]) -> None:
        errors: list[Exception | None] = []
        with self._submitting:
            if not self._close.alive:
                raise ModelError("it was shut down after an earlier error")
            bindings = self._configured.create_bindings(input_buffers={self._input: image}, output_buffers=outputs)
            self._configured.wait_for_async_ready(timeout_ms=TIMEOUT_MS)
            job = self._configured.run_async(
                [bindings], lambda completion_info: errors.append(completion_info.exception)
            )
        job.wait(TIMEOUT_MS)
        if error := errors.pop():
            raise error


def _by_class(buffer: NDArray[Any], classes: int) -> list[NDArray[Any]]:
    """For each class there is a count, and then that many boxes. HailoRT's own reader differs between versions."""
    boxes, start = [], 0
    for _ in range(classes):
        end = start + 1 + int(buffer[start]) * NMS_BOX
        boxes.append(buffer[start + 1 : end].reshape(-1, NMS_BOX))
        start = end
    return boxes
