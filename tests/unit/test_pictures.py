"""What the figures draw and print agrees with the model, and can be checked by hand."""

import math
import re

import numpy as np
import pytest

from cart.evaluate import Cache
from cart.figures import FIGURES, draw
from cart.figures.article import split
from cart.figures.context import Context
from cart.figures.guide import Guide
from cart.figures.settings import Choice
from cart.scene.markup import regions
from cart.worker.probe import probe

CONTEXT = Context(Cache())


def marks(scene, key):
    return [mark for p in scene.panels if p.plot for mark in p.plot.marks if mark.key == key]


def by_hand(formula):
    """The arithmetic at the end of a chip's formula, worked out; or None if there is none."""
    working = formula.rsplit("=", 1)[-1].replace(",", "")
    for written, meant in zip("×·÷−√", ["*", "*", "/", "-", "sqrt"], strict=True):
        working = working.replace(written, meant)
    if re.fullmatch(r"(?:[\d.+\-*/() ]|sqrt)+", working):
        return eval(working.replace(")(", ")*("), {"sqrt": math.sqrt})


def views(name):
    yield {}
    yield {"seed": 3}
    for setting in FIGURES[name].settings:
        if isinstance(setting, Choice):
            yield from ({setting.name: option} for option in setting.options)
        elif setting.name == "prevalence":
            yield from ({"prevalence": share} for share in (0.0075, 0.07, 0.3))


@pytest.mark.parametrize("name", sorted(set(FIGURES) - {"real", "noise", "boosting", "lab"}))
def test_a_chips_working_gives_the_chip(name):
    worked = 0
    for settings in views(name):
        for chip in draw(name, CONTEXT, **settings).every_chip:
            if math.isnan(chip.value) or (answer := by_hand(chip.formula)) is None:
                continue
            places = len(chip.text.partition(".")[2]) + chip.text.endswith("%")
            assert answer == pytest.approx(chip.value, abs=0.1 ** max(places, 2) / 20), chip
            worked += 1
    assert worked


@pytest.mark.parametrize("name", ["threshold", "payoff"])
@pytest.mark.parametrize("prevalence", [0.0075, 0.03, 0.07])
def test_counts_are_whole_and_add_up(name, prevalence):
    html = regions(draw(name, CONTEXT, prevalence=prevalence, threshold=0.1))["panels"]
    cells = [int(n.replace(",", "")) for n in re.findall(r"<b>([\d,.]+)", html)]
    total = int(re.search(r"([\d,]+) new bells", html)[1].replace(",", ""))
    assert len(cells) == 4 and sum(cells) == total
    assert (cells[0] + cells[1]) / total == pytest.approx(prevalence, rel=1e-3)


def test_a_dot_lies_in_the_cell_of_its_side_of_the_threshold():
    scene = draw("threshold", CONTEXT, threshold=0.09, prevalence=0.1)
    for cell, is_flagged in {"tp": True, "fp": True, "fn": False, "tn": False}.items():
        (dots,) = marks(scene, f"in {cell}")
        assert len(dots.x) and np.all((dots.x2**2 >= 0.09 - 1e-12) == is_flagged)
    assert len(marks(scene, "in tp")[0].x) == pytest.approx(100 * scene.numbers["recall"], abs=1)


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("cuts", range(3))
def test_the_best_cut_is_a_stop_of_the_slider(seed, cuts):
    best = draw("split", cuts=cuts, seed=seed).numbers
    assert best["cut"] in split.STOPS
    mine = draw("split", cuts=cuts, seed=seed, axis="xy"[int(best["column"])], cut=best["cut"])
    assert mine.numbers["gain"] == pytest.approx(best["best_gain"])


def test_the_single_trees_average_to_the_forest():
    scene = draw("forest", x=7.2, y=2.4)
    said = [float(panel.title.split()[-1]) for panel in scene.panels if panel.name == "tree"]
    assert len(said) == 6 and np.mean(said) == pytest.approx(scene.numbers["score"], abs=0.005)


def test_smote_adds_one_point_at_a_time_between_a_positive_and_a_neighbour():
    few, more = (draw("smote", CONTEXT, made=made) for made in (30, 31))
    (old,), (new,) = marks(few, "synthetic"), marks(more, "synthetic")
    assert len(new.x) == 31 and np.array_equal(new.x[:30], old.x)
    (line,) = (m for m in more.panels[1].plot.marks if m.style == "synthetic bold")
    way = (new.x[-1] - line.x) / (line.x2 - line.x)
    assert 0 <= way <= 1 and new.y[-1] == pytest.approx(line.y + way * (line.y2 - line.y))
    none, half, even = (draw("smote", CONTEXT, made=n).numbers["recall"] for n in (0, 40, 200))
    assert none == draw("smote", smote=False).numbers["recall"] and none < half != even


@pytest.mark.parametrize("settings", [{}, {"fn": -1000}, {"prevalence": 0.5}, {"threshold": 0}])
def test_payoffs_dots_are_on_their_charts_and_the_best_threshold_can_be_read(settings):
    scene = draw("payoff", CONTEXT, **settings)
    for plot in (panel.plot for panel in scene.panels if panel.plot):
        assert all(plot.y.low <= m.y <= plot.y.high for m in plot.marks if m.kind == "points")
    best = next(chip for chip in scene.chips if chip.name == "best")
    read = 0 if best.text == "flag all" else float(best.text)
    assert read == pytest.approx(best.value, rel=0.05)


def test_the_note_under_real_speaks_of_what_is_on_show():
    for settings, subject in [
        ({"metric": "recall", "cut": "tuned"}, "Recall at tuned thresholds"),
        ({"metric": "brier"}, "Brier"),
    ]:
        scene = draw("real", CONTEXT, trees=5, **settings)
        assert scene.notes[0].startswith(f"{subject} is {scene.chips[0].text} for the plain")


@pytest.mark.parametrize(("metric", "cut"), [("g_mean", "tuned"), ("brier", "half")])
def test_the_folds_that_real_shows_on_its_way_are_those_that_it_ends_with(metric, cut):
    def dots(scene):
        return [mark.x.tolist() for mark in scene.panels[0].plot.marks if mark.style == "fold"]

    so_far = []
    context = Context(Cache(), show_so_far=so_far.append)
    whole = dots(draw("real", context, trees=5, metric=metric, cut=cut))
    assert dots(so_far[0]) == [whole[0][:1]] + [[]] * (len(whole) - 1)
    assert dots(so_far[-1]) == whole
    assert all(math.isnan(chip.value) for scene in so_far for chip in scene.chips)


def test_a_map_says_what_is_under_the_pointer_and_how_the_trees_voted():
    plot = draw("bagging", CONTEXT, trees=40).panels[1].plot
    for column, row in [(150, 100), (180, 80), (30, 200)]:
        answer, score = probe(plot, column / 256, row / 256), plot.shading.score[row, column]
        pitch = (column + 0.5) / 25.6
        assert answer["lines"][0].startswith(f"Score {score:.3f} at pitch {pitch:.1f}")
        assert answer["lines"][1].startswith(f"{sum(answer['votes'])} of 40 trees")
        assert np.mean(answer["votes"]) == pytest.approx(score, abs=0.1)


def test_a_step_builds_on_the_last_and_must_point_at_something():
    guide = Guide("threshold", CONTEXT)
    guide.add("Low", "tp recall", threshold=0.05)
    assert guide.add("Raw", "flagged", raw=True).settings == {"threshold": 0.05, "raw": True}
    for look, said in [("nothing", "does not have"), ("recall", "at a mark"), ("tp", "repeats")]:
        with pytest.raises(ValueError, match=said):
            guide.add("Wrong", look)
