"""A scene as the page receives it: HTML for its text, and compact arrays for its plots."""

from binascii import b2a_base64
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cart.scene import markup
from cart.scene.parts import Axis, Drag, Mark, Plot, Scene, Shading

LEVELS = 4095  # finer than any screen shows a plot


def encode(scene: Scene) -> dict[str, Any]:
    return {
        "html": markup.regions(scene),
        "plots": [_plot(panel.plot) for panel in scene.panels if panel.plot],
        "lab": scene.lab,
        "extras": scene.extras,
    }


def _plot(plot: Plot) -> dict[str, Any]:
    return {
        "x": _axis(plot.x),
        "y": _axis(plot.y),
        "marks": [_fields(mark) for mark in plot.marks],
        "shading": plot.shading and _shading(plot.shading),
        "drag": plot.drag and _fields(plot.drag),
        "probe": bool(plot.probe and plot.shading),
        "framed": plot.framed,
        "aspect": plot.aspect,
    }


def _axis(axis: Axis) -> dict[str, Any]:
    return axis._asdict() | {"ticks": None if axis.ticks is None else list(axis.ticks.items())}


def _fields(item: Mark | Drag) -> dict[str, Any]:
    words = ("kind", "style", "text", "setting", "values", "key", "up")
    given = {name: value for name, value in item._asdict().items() if not _unset(value)}
    arrays = [name for name in given if name not in words]
    alike = np.broadcast_arrays(*(np.atleast_1d(given[name]) for name in arrays))
    if arrays:  # an undefined value has no place on a plot
        defined = np.flatnonzero(np.isfinite(sum(alike)))
        given |= {name: _numbers(array[defined]) for name, array in zip(arrays, alike, strict=True)}
        given |= {
            n: [given[n][i] for i in defined.tolist()] for n in ("text", "values") if n in given
        }
    return given


def _unset(value: object) -> bool:
    return value is None or (isinstance(value, str) and not value)


def _numbers(array: NDArray[Any]) -> object:
    if len(array) < 40:
        return array.astype(float).round(6).tolist()
    low = float(array.min())
    span = float(array.max()) - low
    step = 1 if array.dtype.kind in "iu" and span < 2**16 else span / LEVELS or 1  # ids stay exact
    return {"low": low, "step": step, "levels": _text(np.rint((array - low) / step).astype("<u2"))}


def _shading(shading: Shading) -> dict[str, Any]:
    """A byte for each cell. The top bit is the call, so the page never compares a score."""
    cells = (shading.score >= shading.threshold).view(np.uint8) * np.uint8(128)
    if shading.raw:  # the square root keeps small scores visible
        cells |= (np.sqrt(shading.score.astype(np.float32)) * 127).astype(np.uint8)
    best = None
    if shading.best is not None:
        # The outline goes where these bytes cross 128. Log-odds are nearly linear there.
        gap = _log_odds(shading.best) - _log_odds(np.array(shading.best_at))
        best = _text(np.rint(128 + 30 * gap).clip(0, 255).astype(np.uint8))
    return {"cells": _text(cells), "raw": shading.raw, "best": best}


def _log_odds(probability: NDArray[Any]) -> Any:
    inside = probability.clip(1e-12, 1 - 1e-12)
    return np.log(inside / (1 - inside))


def _text(array: NDArray[Any]) -> str:
    return b2a_base64(array.tobytes(), newline=False).decode("ascii")
