"""Part 2: synthetic positives, made one at a time."""

from functools import lru_cache

import numpy as np

from cart.checks import Floats, Ints
from cart.data.populations import Population, Rows
from cart.evaluate import Sample
from cart.evaluate.remedies import Prepared, Remedy, prepare
from cart.figures.chips import average_precision_chip, metric_chips, spoken
from cart.figures.context import Context, lab_settings
from cart.figures.controls import BEST, NEIGHBOURS
from cart.figures.maps import (
    SIDE,
    Plane,
    class_points,
    map_legend,
    spot_around,
    tracked,
    training_points,
)
from cart.figures.registry import figure
from cart.figures.settings import Choice, Slider, Toggle
from cart.resample import Synthetic, adasyn_points, smote_points, tomek_links
from cart.resample.space import Space
from cart.resample.synthetic import interpolate
from cart.scene import Axis, Chip, Mark, Panel, Plot, Scene
from cart.steps import Steps

ROWS = 200


@figure(
    Toggle("smote", "Add synthetic {cases}", True),
    Slider("made", "At most this many", ROWS, 0, ROWS),
    Choice("method", "Made by", "smote", {"smote": "SMOTE", "adasyn": "ADASYN"}),
    NEIGHBOURS,
    Slider("positives", "Real {positive} {cases}", 24, 1, 60),
    Toggle("tomek", "Remove Tomek links", False),
    Toggle("points", "Show synthetic {cases}", True),
    BEST,
    shows=[interpolate, smote_points, adasyn_points, tomek_links],
)
def smote(
    context: Context,
    smote: bool,
    made: int,
    method: str,
    k: int,
    positives: int,
    tomek: bool,
    points: bool,
    best: bool,
    seed: int,
) -> Steps[Scene]:
    """Make up positives between real ones until the classes balance, then train."""
    words = context.words
    sample = Sample(Population("clusters", positives / ROWS, overlap=1.3), seed, ROWS)
    real, to_balance = sample.training(), ROWS - 2 * positives
    in_turn = context.cache.call(_in_turn, sample, method, k)
    count = min(made, len(in_turn.points)) if smote else 0
    new = _take(in_turn, slice(count))
    remedy = method if count == to_balance else _stopped_early(sample, method, k, count)
    result = yield from context.run(sample, remedy if count else "plain", k=k, tomek=tomek)

    negatives, *marks = (m for m in training_points(result, Plane(words)) if m.key != "synthetic")
    shown = new if points else _take(new, slice(0))
    close, window = _close_up(real, shown, k, marks[1:])
    marks = [negatives._replace(size=1.5), *_synthetic(real.X, shown), *marks, window]

    upper_left = real.X[:, 1] > real.X[:, 0]  # the diagonal parts the two clusters
    bridges = upper_left[new.parent] != upper_left[new.partner]
    groups = {
        "upper": real.X[real.y & upper_left],
        "lower": real.X[real.y & ~upper_left],
        "bridge": new.points[bridges],
    }
    marks += [spot_around(at, key) for key, at in groups.items() if len(at)]
    plot = context.score_map(result, 0.5, best=best, marks=marks)
    removed = 0 if result.prepared.removed is None else len(result.prepared.removed)
    chips = metric_chips(result.test.calls(0.5), "recall", "precision")
    chips.append(average_precision_chip(result.test.sweep))
    tally = f"{count} synthetic {words.cases}, of which {bridges.sum()} bridge the clusters"
    tally += f"; {removed} removed."
    chips.append(Chip("synthetic", "Added, removed", count, f"+{count}  −{removed}", tally))
    newest = f"Close up: how synthetic {words.case} {count} is made"
    stopped = ["The lab opens with the classes even."] if 0 < count < to_balance else []
    return Scene(
        [
            Panel(f"The {words.cases} that the forest trains on", plot),
            Panel(newest if len(shown.points) else "Close up", close),
        ],
        f"{positives} real {words.positive} {words.cases}. {tally} {spoken(chips[:3])}",
        chips,
        map_legend(plot, words.classes)
        | ({"line guide": "To the k nearest"} if len(shown.points) else {}),
        [*new.notes, *stopped] if smote else [],
        {"bridges": bridges.sum(), "removed": removed, "small": (real.y & upper_left).sum()},
        lab=lab_settings(result, strategy=method if count else "plain", k=k, best=best),
        extras={"end": len(in_turn.points) if smote else 0},
    )


def _in_turn(sample: Sample, method: str, k: int) -> Synthetic:
    """Every synthetic point, in an order in which the real ones take turns from left to right."""
    X, y = sample.training()
    new = prepare(method, X, y, k, sample.seed).synthetic
    assert new is not None
    turn = np.arange(len(new.parent)) - new.parent.searchsorted(new.parent)
    return _take(new, np.lexsort((X[new.parent, 0], turn)))


def _take(new: Synthetic, which: Ints | slice) -> Synthetic:
    return Synthetic(new.points[which], new.parent[which], new.partner[which], new.notes)


@lru_cache(ROWS)  # Results are cached by remedy, so equal settings must give the same one.
def _stopped_early(sample: Sample, method: str, k: int, count: int) -> Remedy:
    added = _in_turn(sample, method, k).points[:count]
    return Remedy(
        method,
        method,
        lambda X, y, _: Prepared(np.vstack([X, added]), np.append(y, [True] * count)),
    )


def _synthetic(X: Floats, new: Synthetic) -> list[Mark]:
    """The new points, each of which sets out from its parent, over the lines that they lie on."""
    if not len(new.points):
        return []
    pairs = np.array(sorted({*zip(new.parent.tolist(), new.partner.tolist(), strict=True)}))
    ids = np.arange(len(new.points))
    return [
        Mark("segments", "synthetic", *X[pairs[:, 0]].T, *X[pairs[:, 1]].T),
        tracked("synthetic", new.points, ids, X[new.parent]),
    ]


def _close_up(real: Rows, new: Synthetic, k: int, others: list[Mark]) -> tuple[Plot, Mark]:
    """The newest point with its parent's neighbours, and the outline of that part of the map."""
    X, y = real
    marks = [m._replace(style=f"{m.style} huge", key="") for m in [*class_points(X, y), *others]]
    low, side = np.array([0, SIDE / 2]), SIDE / 2
    if len(new.points):
        parent, partner, point = new.parent[-1], new.partner[-1], new.points[-1]
        near = _neighbours(real, k)[y[:parent].sum()]
        around = X[[parent, *near]]
        side = max(1.6 * float(np.ptp(around, axis=0).max()), 1.5)
        low = (around.min(axis=0) + around.max(axis=0) - side) / 2
        start, number = X[parent], [len(new.points)]
        way = 1 if X[partner, 0] > start[0] else -1  # the labels go outside the line’s ends
        marks = [
            marks[0],
            Mark("points", "synthetic large pale", *new.points[:-1].T),
            Mark("segments", "guide", *start, *X[near].T),
            Mark("segments", "synthetic bold", *start, *X[partner])._replace(ids=number),
            *marks[1:],
            Mark("points", "tested", *start),
            tracked("synthetic huge", point, number, start)._replace(size=1.5, key="newest"),
            _label(start, -way * side, "start"),
            _label(X[partner], way * side, "picked"),
            Mark("text", "synthetic strong above", point[0], point[1] + side / 30, text=["new"]),
        ]
    (left, bottom), (right, top) = low.tolist(), (low + side).tolist()
    window = Mark("boxes", "guide outline", left, bottom, right, top, key="window")
    return Plot(Axis("", left, right, ticks={}), Axis("", bottom, top, ticks={}), marks), window


def _neighbours(real: Rows, k: int) -> Ints:
    return Space(*real, None, True).positive_neighbours(min(k, int(real.y.sum()) - 1))


def _label(at: Floats, way: float, text: str) -> Mark:
    style = f"main strong {'after' if way > 0 else 'before'}"
    return Mark("text", style, at[0] + way / 50, at[1], text=[text])
