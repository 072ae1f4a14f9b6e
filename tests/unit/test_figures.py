"""Settings, the cached experiment, and scenes."""

import base64
import json
import math
import pickle
import re
from functools import partial

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cart.cli import main
from cart.data.populations import SHAPES, Population
from cart.evaluate.cache import Cache
from cart.evaluate.comparison import compare_steps
from cart.evaluate.sources import Sample
from cart.figures import FIGURES, draw
from cart.figures.context import Context
from cart.figures.lab.own import EXAMPLE, apply_code
from cart.figures.lab.work import new_work, read_saved
from cart.figures.settings import Choice, Toggle, clean
from cart.figures.vocabulary import Vocabulary
from cart.metrics import Confusion
from cart.models import DecisionTree, forest
from cart.scene import Axis, Panel, Plot, Scene, Shading
from cart.scene.encoding import encode
from cart.worker import cache, compare
from cart.worker.bridge import Bridge
from tests.support import ROOT


@pytest.fixture
def trees_grown(monkeypatch):
    """How many trees each call of the grower made."""
    counts, grow = [], forest.grow

    def counting(*arguments):
        trees = grow(*arguments)
        counts.append(len(trees.roots))
        return trees

    monkeypatch.setattr(forest, "grow", counting)
    return counts


def test_thresholds_payoffs_and_display_never_refit(trees_grown):
    kept = Context(Cache())
    draw("lab", kept)
    assert sum(trees_grown) == 50
    draw("lab", kept, threshold=0.7, raw=True, best=True, fn=-3, k=2)
    assert sum(trees_grown) == 50


def test_the_tree_slider_grows_only_new_trees_and_history_leaves_no_trace(trees_grown):
    kept = Context(Cache())
    numbers = [draw("lab", kept, trees=trees).numbers for trees in (20, 35, 10)]
    assert sum(trees_grown) == 35
    for trees, seen in [(10, numbers[2]), (35, numbers[1])]:
        assert draw("lab", trees=trees).numbers == seen


def ask(bridge, **request):
    if "ticket" in request:
        request["job"] = request.get("figure", "compare")
    while "progress" in (reply := json.loads(bridge.call(json.dumps(request)))):
        pass
    return reply


def test_the_cache_keeps_to_its_budget_but_not_at_the_cost_of_a_shown_model(
    trees_grown, monkeypatch
):
    monkeypatch.setattr(cache, "BUDGET", 4 * 2**20)
    bridge = Bridge()
    ask(bridge, do="draw", figure="threshold", ticket=0, settings={})
    for seed in range(1, 25):
        ask(bridge, do="draw", figure="bagging", ticket=seed, settings={"seed": seed})
    assert bridge.cache.size < 2 * cache.BUDGET
    trees_grown.clear()
    ask(bridge, do="draw", figure="threshold", ticket=99, settings={"threshold": 0.4})
    assert trees_grown == []


def test_workers_share_nothing(trees_grown):
    for bridge in (Bridge(), Bridge()):
        ask(bridge, do="draw", figure="lab", ticket=0, settings={"trees": 3})
    assert sum(trees_grown) == 6


@pytest.mark.parametrize("name", [name for name in FIGURES if name != "real"])
def test_a_scene_is_plain_data_in_the_vocabulary_that_it_is_given(name):
    words = Vocabulary(
        "payment", "payments", "<fraud>", "honest", "sum", "hour", "low", "high", "the bank"
    )
    scene = draw(name, Context(Cache(), words))
    sent = json.dumps(encode(scene))
    assert json.dumps(encode(pickle.loads(pickle.dumps(scene)))) == sent
    assert "<fraud>" not in json.dumps(encode(scene)["html"])

    settings = FIGURES[name].worded(words).settings
    labels = [text for s in settings for text in (s.label, *getattr(s, "options", {}).values())]
    said = " ".join([sent, *labels, *scene.numbers])
    assert not re.findall(r"(?i)\b(?:bells?|cracked|sound|pitch|ring time|foundry)\b", said)
    assert "{" not in "".join(labels)


def printed_by(script, capsys):
    exec(script, {})
    lines = map(str.split, capsys.readouterr().out.splitlines())
    return {name: float(value) for name, value in lines}


def chips_of(reply, **tolerance):
    html = "".join(reply["scene"]["html"].values())
    found = re.findall(r'data-metric="(\w+)" data-value="(.*?)"', html)
    return pytest.approx({name: float(value) for name, value in found}, nan_ok=True, **tolerance)


WORK = {"strokes": [[["positive", 1, 1], ["erase", 5, 5]]], "code": EXAMPLE}
SCRIPTED = {
    "sample": {"strategy": "smote", "tomek": True, "drawn": True, "trees": 5},
    "table": {"source": "thyroid", "strategy": "rus", "model": "gradient", "trees": 5},
    "own": {"strategy": "own", "trees": 5},
}


@pytest.mark.parametrize("case", SCRIPTED)
def test_copied_scripts_print_the_chips_and_so_do_those_of_the_first_release(
    case, capsys, monkeypatch
):
    bridge, state = Bridge(), {"settings": SCRIPTED[case], "work": WORK}
    ask(bridge, do="remedy", **state)
    chips = chips_of(ask(bridge, do="draw", figure="lab", ticket=0, **state))
    assert printed_by(ask(bridge, do="script", **state)["text"], capsys) == chips
    released = ROOT / "tests" / "formats" / f"script-1-{case}.txt"
    # That release let the thyroid table's copies fall on both sides, and so do its scripts.
    monkeypatch.setattr("cart.data.splits.find_copies", lambda X: np.arange(len(X)))
    bridge = Bridge()
    ask(bridge, do="remedy", **state)
    # Nor did it round the restated negatives to whole cases.
    chips = chips_of(ask(bridge, do="draw", figure="lab", ticket=0, **state), rel=1e-3)
    assert printed_by(released.read_text("utf-8"), capsys) == chips


def test_the_lab_compares_code_only_once_it_has_been_run(monkeypatch):
    monkeypatch.setattr(compare, "compare_steps", partial(compare_steps, trees=2, folds=2))
    bridge, settings = Bridge(), {"rows": 200, "prevalence": 0.1}

    def compared(code, run):
        state = {"settings": settings, "work": {"code": code}}
        if run:
            assert "error" not in ask(bridge, do="remedy", **state)
        return ask(bridge, do="compare", ticket=0, **state)

    assert "Your code" not in compared(EXAMPLE, run=False)["html"]
    reply = compared(EXAMPLE + "# <b>", run=True)
    assert reply["html"].count('<th scope="row">Your code</th>') == 2
    assert "# &lt;b&gt;" in reply["html"] and "\nYour code,tuned,recall," in reply["csv"]
    assert "Your code" not in compared(EXAMPLE + "# changed", run=False)["html"]

    html = compared("def resample(X, y, rng):\n    X[199]\n    return X, y", run=True)["html"]
    assert "failed in a fold. Line 2: IndexError" in html
    assert '<th scope="row">SMOTE</th>' in html and "Your code</th>" not in html


def any_value(setting):
    if isinstance(setting, Toggle):
        return st.booleans()
    if isinstance(setting, Choice):
        return st.sampled_from(list(setting.options))
    high = min(setting.high, {"rows": 1000, "trees": 30}.get(setting.name, math.inf))
    numbers = st.integers if isinstance(setting.step, int) else st.floats
    return st.sampled_from([setting.low, high]) | numbers(setting.low, high)


@pytest.mark.parametrize("name", [name for name in FIGURES if name != "real"])
@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.data())
def test_any_mix_of_settings_makes_a_scene(name, data):
    chosen = data.draw(
        st.fixed_dictionaries({s.name: any_value(s) for s in FIGURES[name].settings})
    )
    scene = encode(draw(name, **chosen))
    json.dumps(scene, allow_nan=False)
    assert scene["html"]["summary"]
    for plot in scene["plots"]:
        assert plot["x"]["low"] < plot["x"]["high"] and plot["y"]["low"] < plot["y"]["high"]


def test_a_score_equal_to_the_threshold_is_positive_in_predict_map_and_chips():
    tree = DecisionTree().fit([[0, 0], [0, 0]], [0, 1])
    axis = Axis("", 0, 1)
    plot = Plot(axis, axis, [], Shading(tree.paint([0], [0]), 0.5))
    cells = encode(Scene([Panel("", plot)], ""))["plots"][0]["shading"]["cells"]
    assert base64.b64decode(cells) == b"\x80"
    assert tree.predict([[0, 0]]) == 1
    assert Confusion.at([0, 1], tree.predict_proba([[0, 0]] * 2)[:, 1], 0.5).recall == 1


def test_smote_with_one_positive_is_a_note():
    assert "needs two positives" in draw("smote", positives=1).notes[0]


@pytest.mark.parametrize("bad", [{"prevalence": 0}, {"overlap": 11}, {"noise": "much"}])
def test_an_impossible_population_is_named(bad):
    with pytest.raises(ValueError, match=f"{next(iter(bad))} must be"):
        Population(**bad)


def test_samples_are_nested():
    few, more = (Population("clusters", p).sample(1000, 4) for p in (0.02, 0.03))
    assert (few.y.sum(), more.y.sum()) == (20, 30)
    assert ((few.X != more.X).any(axis=1) == (few.y != more.y)).all()


@pytest.mark.parametrize("shape", SHAPES)
def test_the_best_score_is_the_true_probability(shape):
    population = Population(shape, 0.2, overlap=1.2, noise=0.2)
    X, y = population.sample(200_000)
    axis = np.linspace(-4, 14, 721)
    column, row = np.rint((X + 4) * 40).astype(int).clip(0, 720).T
    score = population.best_score(axis, axis)[row, column]
    shuffled = np.random.default_rng(0).permutation(len(y))  # or ties would sort by label
    for part in np.array_split(shuffled[score[shuffled].argsort()], 10):
        assert y[part].mean() == pytest.approx(score[part].mean(), abs=0.012)


@pytest.mark.parametrize(
    ("given", "value"),
    [("7", 7), ("7.4", 7), ("1e9", 200), ("-inf", 1), ("nan", 50), ("", 50), (None, 50)],
)
def test_a_setting_takes_the_nearest_valid_value_and_says_so(given, value):
    values, changes = clean(FIGURES["lab"].settings, {"trees": given})
    assert values["trees"] == value
    assert len(changes) == (given != "7")


@pytest.mark.parametrize(
    ("code", "said"),
    [
        ("x = (", "Line 1: SyntaxError"),
        ("\nimport sys; sys.exit()", "Line 2: SystemExit"),
        ("x = 1", "must define resample"),
        ("def resample(X, y, rng): pass", "returned NoneType"),
        ("def resample(X, y, rng): return X[1:], y", "2000 labels for 1999 rows"),
        ("def resample(X, y, rng): return X[y], y[y]", "only one class"),
        ("def resample(X, y, rng): return X[:, :1], y", "must keep its 2 columns"),
        ("def resample(X, y, rng): return X, y + 1", r"not \[1, 2\]"),
    ],
)
def test_a_faulty_remedy_is_explained(code, said):
    with pytest.raises(ValueError, match=said):
        apply_code(Cache(), code, Sample(Population(), 0))


@pytest.mark.parametrize(
    ("damage", "said"),
    [
        ({"version": 3}, "format 3"),
        ({"strokes": [[["paint", 1, 1]]]}, "strokes"),
        ({"picks": {"own": {"colour": "red"}}}, "picks"),
        ({"pinned": {"label": ""}}, "pinned"),
        ({"pinned": [{"label": "", "numbers": {}, "curves": [[]] * 3, "work": 1}]}, "pinned"),
        ({"code": None}, "code"),
        ({"table": {"name": "a", "base64": "!"}}, "table"),
    ],
)
def test_a_damaged_saved_lab_names_the_part(damage, said):
    with pytest.raises(ValueError, match=said):
        read_saved(json.dumps(new_work("") | damage).encode())


def test_the_command_lists_each_setting(capsys):
    assert main(["settings", "lab"]) == 0
    listed = capsys.readouterr().out
    assert "Trees: 1 to 200; default 50" in listed
    assert len(listed.splitlines()) == 1 + len(FIGURES["lab"].settings)
