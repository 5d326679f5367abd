"""What a stand-in HEF computes. The file is JSON: `arch`, `size`, `form`, and the `onnx` model behind it."""

import cv2
import numpy as np
import onnxruntime as ort

MAX_BOXES, NMS_SCORE, NMS_OVERLAP = 100, 0.15, 0.7


class Network:
    def __init__(self, hef):
        self.form, self.size, self.classes = hef["form"], hef["size"], hef.get("classes", list(range(80)))
        options = ort.SessionOptions()
        options.intra_op_num_threads = 1
        self._session = ort.InferenceSession(hef["onnx"], options)

    def __call__(self, image):
        """Outputs by name, each in the layout that HailoRT gives."""
        name = self._session.get_inputs()[0].name
        if self.form == "classifier":
            return {"net/fc1": self._session.run(None, {name: image.transpose(2, 0, 1)[None]})[0][0]}
        bgr = cv2.resize(image, (416, 416))[..., ::-1].transpose(2, 0, 1)[None].astype(np.float32, order="C")
        rows = self._session.run(None, {name: bgr})[0][0]
        grids = [
            part.reshape(side, side, -1) for part, side in zip(np.split(rows, [2704, 3380]), (52, 26, 13), strict=True)
        ]
        if self.form == "nms":
            return {"net/yolov8_nms_postprocess": self._suppress(grids)}
        cut = self._yolox_parts if self.form == "yolox-grids" else self._yolov8_parts
        parts = [part for grid in grids for part in cut(grid)]
        return {f"net/conv{number}": part for number, part in reversed(list(enumerate(parts)))}

    def _scores(self, grid):
        return grid[..., 4:5] * grid[..., 5:][..., self.classes]

    def _yolox_parts(self, grid):
        return grid[..., 5:], grid[..., :4], grid[..., 4:5]

    def _yolov8_parts(self, grid):
        """Each side's distance from the cell's centre, spread over the two nearest of 16 bins."""
        half = np.exp(grid[..., 2:4]) / 2
        reach = np.concatenate([0.5 - grid[..., :2] + half, grid[..., :2] + half - 0.5], axis=-1).clip(0, 15)
        bins = np.log((1 - np.abs(reach[..., None] - np.arange(16))).clip(1e-9))
        scores = self._scores(grid).clip(1e-7, 1 - 1e-7)
        return bins.reshape(*grid.shape[:2], 64), np.log(scores / (1 - scores)) if "logits" in self.form else scores

    def _suppress(self, grids):
        boxes = []
        for grid in grids:
            cells = np.stack(np.meshgrid(*[np.arange(len(grid))] * 2), axis=-1)
            size = np.exp(grid[..., 2:4])
            boxes.append(np.concatenate([grid[..., :2] + cells - size / 2, size], axis=-1).reshape(-1, 4) / len(grid))
        boxes = np.vstack(boxes)
        numbers = []
        for scores in np.vstack([self._scores(grid).reshape(-1, len(self.classes)) for grid in grids]).T:
            likely = np.flatnonzero(scores > NMS_SCORE)
            kept = likely[list(cv2.dnn.NMSBoxes(boxes[likely].tolist(), scores[likely].tolist(), 0, NMS_OVERLAP))]
            numbers.append(len(kept))
            for (x, y, width, height), score in zip(boxes[kept], scores[kept], strict=True):
                numbers += [y, x, y + height, x + width, score]
        buffer = np.full(len(self.classes) * (1 + 5 * MAX_BOXES), np.nan, np.float32)  # the rest is undefined
        buffer[: len(numbers)] = numbers
        return buffer
