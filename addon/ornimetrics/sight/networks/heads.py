"""Reads each family of detector's outputs as corners, in pixels of its input, and a score for each class."""

from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

import numpy as np

from ornimetrics.arrays import Floats, sigmoid
from ornimetrics.inference.hailo import NMS_BOX
from ornimetrics.inference.runtimes import Shape
from ornimetrics.sight.networks.contract import describe, misfit

LOWEST_SCORE = 0.15
QUANTISATION_ERROR = 0.1  # by which a probability may fall under 0
STRIDES = (8, 16, 32)
BINS = 16  # YOLOv8 and YOLO11 give each side of a box as a distribution over this many cells
Head = Callable[[list[Floats]], tuple[Floats, Floats]]


@cache
def grid_cells(width: int, height: int) -> Floats:
    """The column, row and stride of each cell, in the order of a detector's output."""
    cells = [(x, y, step) for step in STRIDES for y in range(height // step) for x in range(width // step)]
    return np.array(cells, np.float32)


def head_for(family: str, side: int, classes: int, shapes: list[Shape], path: Path) -> Head:
    """One table of all cells, as exported to ONNX; the grids that a HEF is cut at; or boxes after NMS."""
    cells = grid_cells(side, side)
    if set(shapes) == {(None, NMS_BOX)}:
        if len(shapes) != classes:
            raise misfit(path, f"boxes for {classes} classes", f"{len(shapes)} classes")
        return partial(_suppressed, side)
    yolox = family == "yolox"
    table = (1, len(cells), 5 + classes) if yolox else (1, 4 + classes, len(cells))
    if shapes == [table]:
        return (lambda outputs: read_yolox(cells, outputs[0][0])) if yolox else _yolov8
    parts = (4, 1, classes) if yolox else (4 * BINS, classes)
    # Grids are known by their shapes, since the compiler renames and reorders them.
    for depths in (parts, (sum(parts),)):
        grids = [[(1, side // step, side // step, depth) for depth in depths] for step in STRIDES]
        if len(shapes) == len(set(shapes)) and set(shapes) == {shape for level in grids for shape in level}:
            order = [[shapes.index(shape) for shape in level] for level in grids]
            return partial(_grids, read_yolox if yolox else _distributions, cells, order, parts[0])
    raise misfit(path, f"an output of {describe([table])} ({family}, {classes} classes), or its grids", shapes)


def _suppressed(side: int, outputs: list[Floats]) -> tuple[Floats, Floats]:
    boxes = np.concatenate(outputs)
    classes = np.repeat(np.arange(len(outputs)), [len(each) for each in outputs])
    return boxes[:, [1, 0, 3, 2]] * side, np.eye(len(outputs), dtype=np.float32)[classes] * boxes[:, 4:]


def read_yolox(cells: Floats, rows: Floats) -> tuple[Floats, Floats]:
    likely = rows[:, 4] >= LOWEST_SCORE
    rows, cells = rows[likely], cells[likely]
    centres, sizes = (rows[:, :2] + cells[:, :2]) * cells[:, 2:], np.exp(rows[:, 2:4]) * cells[:, 2:]
    return _corners(centres, sizes), rows[:, 4:5] * rows[:, 5:]


def _yolov8(outputs: list[Floats]) -> tuple[Floats, Floats]:
    table = outputs[0][0]
    rows = table[:, table[4:].max(axis=0) >= LOWEST_SCORE].T.astype(np.float32)
    return _corners(rows[:, :2], rows[:, 2:4]), rows[:, 4:]


def _grids(
    decode: Callable[[Floats, Floats], tuple[Floats, Floats]],
    cells: Floats,
    order: list[list[int]],
    box_depth: int,
    outputs: list[Floats],
) -> tuple[Floats, Floats]:
    rows = np.vstack([np.hstack([outputs[at].reshape(-1, outputs[at].shape[-1]) for at in level]) for level in order])
    scores = rows[:, box_depth:]
    if scores.min() < -QUANTISATION_ERROR:  # the sigmoid was not compiled in
        scores[:] = sigmoid(scores)
    return decode(cells, rows)


def _distributions(cells: Floats, rows: Floats) -> tuple[Floats, Floats]:
    likely = rows[:, 4 * BINS :].max(axis=1) >= LOWEST_SCORE
    rows, cells = rows[likely], cells[likely]
    logits = rows[:, : 4 * BINS].reshape(-1, 4, BINS)
    weights = np.exp(logits - logits.max(axis=2, keepdims=True))
    reach, centres = weights @ np.arange(BINS) / weights.sum(axis=2), cells[:, :2] + 0.5
    return np.hstack([centres - reach[:, :2], centres + reach[:, 2:]]) * cells[:, 2:], rows[:, 4 * BINS :]


def _corners(centres: Floats, sizes: Floats) -> Floats:
    return np.hstack([centres - sizes / 2, centres + sizes / 2])
