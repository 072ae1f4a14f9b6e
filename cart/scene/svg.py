"""A plot as SVG, for where no script runs. Its colours are the style sheet's variables."""

import math
from html import escape

import numpy as np
from numpy.typing import ArrayLike

from cart.checks import Floats
from cart.scene.formats import readable
from cart.scene.parts import Axis, Mark, Plot

EM = 13
LETTER = 0.53 * EM  # the width of an average one


def svg(plot: Plot, description: str, width: int = 360) -> str:
    """Lines, steps, segments, boxes, points and text. Scales are linear or square-root."""
    height, across, up = round(width / plot.aspect), _ticks(plot.x), _ticks(plot.y)
    left = 2 * EM + LETTER * max(map(len, up.values()), default=0)
    xs, ys = (left, width - 1.4 * EM), (height - 3 * EM, 0.6 * EM)

    def x(values: ArrayLike) -> Floats:
        return _place(values, plot.x, *xs)

    def y(values: ArrayLike) -> Floats:
        return _place(values, plot.y, *ys)

    frame = f"M{xs[0]:.1f},{ys[0]:.1f}H{xs[1]:.1f}V{ys[1]:.1f}H{xs[0]:.1f}Z"
    parts, end = [f'<path d="{frame}" style="fill:none;stroke:var(--rule)"/>'], -math.inf
    for at, label in zip(x(list(across)), across.values(), strict=True):
        if at - LETTER * len(label) / 2 > end:  # or it would run into the one before
            parts.append(f'<path d="M{at:.1f},{ys[0]:.1f}v4" style="stroke:var(--ghost)"/>')
            parts.append(_text(label, at, ys[0] + 1.25 * EM))
            end = at + LETTER * (len(label) / 2 + 1)
    for at, label in zip(y(list(up)), up.values(), strict=True):
        parts.append(_text(label, left - 5, at + EM / 3, "end"))
    parts.append(_text(plot.x.label, sum(xs) / 2, height - 5))
    parts.append(f'<g transform="rotate(-90)">{_text(plot.y.label, -sum(ys) / 2, EM)}</g>')
    for mark in plot.marks:
        start = x(mark.x), y(mark.y)
        far = start if mark.x2 is None or mark.y2 is None else (x(mark.x2), y(mark.y2))
        size = np.asarray(1 if mark.size is None else mark.size)
        items = np.column_stack(np.broadcast_arrays(*start, *far, size))
        parts.append(_mark(mark, items[np.isfinite(items).all(axis=1)].round(1).tolist()))
    return (
        f'<svg class="chart" viewBox="0 0 {width} {height}" font-size="{EM}" role="img" '
        f'aria-label="{escape(description)}">{"".join(parts)}</svg>'
    )


def _mark(mark: Mark, items: list[list[float]]) -> str:
    """Each item is x, y, x2, y2 and size."""
    name, *modifiers = mark.style.split()
    if mark.kind == "text":
        anchor = "end" if "before" in modifiers else "start" if "after" in modifiers else "middle"
        right = {"end": -5, "start": 5, "middle": 0}[anchor]
        down = EM * (1.1 if "below" in modifiers else -0.4)
        placed = zip(mark.text or (), items, strict=False)
        return "".join(_text(t, x + right, y + down, anchor, name) for t, (x, y, *_) in placed)
    if mark.kind == "points":
        look = f'style="fill:var(--{name});stroke:var(--paper)"'
        return "".join(f'<circle cx="{x}" cy="{y}" r="{5 * r}" {look}/>' for x, y, _, _, r in items)
    if mark.kind == "boxes":
        path = "".join(f"M{x},{y}H{x2}V{y2}H{x}Z" for x, y, x2, y2, _ in items)
        return f'<path d="{path}" style="fill:var(--{name});opacity:.14"/>'
    step = {"segments": "M{0},{1}L{2},{3}", "line": "L{0},{1}", "steps": "V{1}H{0}"}[mark.kind]
    path = "".join("M{},{}".format(*item) for item in items[:1])
    path += "".join(step.format(*item) for item in items)
    line = "stroke-width:1.2;stroke-dasharray:4 4" if name == "guide" else "stroke-width:1.8"
    return f'<path d="{path}" style="fill:none;stroke:var(--{name});stroke-linejoin:round;{line}"/>'


def _text(text: str, x: float, y: float, anchor: str = "middle", colour: str = "muted") -> str:
    look = f"fill:var(--{colour});stroke:var(--paper);stroke-width:3;paint-order:stroke"
    return (
        f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}" style="{look}">{escape(text)}</text>'
    )


def _place(values: ArrayLike, axis: Axis, start: float, end: float) -> Floats:
    at = np.append([axis.low, axis.high], np.clip(values, axis.low, axis.high))
    at = np.sqrt(at) if axis.scale == "sqrt" else at
    return np.asarray(start + (end - start) * (at[2:] - at[0]) / (at[1] - at[0]))


def _ticks(axis: Axis) -> dict[float, str]:
    """The axis's own, or else about five round numbers."""
    if axis.ticks is not None:
        return dict(axis.ticks)
    rough = (axis.high - axis.low) / 5
    unit = 10.0 ** math.floor(math.log10(rough))
    step = next(unit * times for times in (1, 2, 5, 10) if unit * times >= rough)
    places = range(math.ceil(axis.low / step), math.floor(axis.high / step + 1e-9) + 1)
    values = [place * step for place in places]
    if axis.scale == "sqrt":
        values = sorted([*values, step / 20, step / 4])
    is_share = axis.format.endswith("%")
    return {v: f"{100 * v:g}%" if is_share else readable(v, 9) for v in values}
