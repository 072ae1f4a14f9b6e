"""A comparison whose folds are lent to other Pythons."""

import json
from functools import partial

import pytest

from cart.evaluate.comparison import compare_steps
from cart.figures.lab.own import EXAMPLE
from cart.worker import bridge, compare
from cart.worker.bridge import Bridge

STATE = {"settings": {"rows": 300, "prevalence": 0.1}, "work": {"code": EXAMPLE}}


def ask(python, do, **request):
    return json.loads(python.call(json.dumps({"do": do, **request})))


def compared(helper=None, delivers=True):
    """The comparison, and how many folds were lent."""
    main, lent = Bridge(), 0
    ask(main, "remedy", **STATE)
    while "progress" in (reply := ask(main, "compare", job="c", ticket=0, **STATE)):
        if helper and (loan := ask(main, "lend", job="c")):
            lent += 1
            if delivers:
                fold = ask(helper, "work", task=loan["task"])["fold"]
                ask(main, "deliver", job="c", number=loan["number"], fold=fold)
    assert ask(main, "lend", job="c") == {}
    return reply, lent


@pytest.mark.parametrize("delivers", [True, False], ids=["helped", "the helper dies"])
def test_the_result_does_not_depend_on_helpers(monkeypatch, delivers):
    monkeypatch.setattr(bridge, "SLICE_SECONDS", 0)
    monkeypatch.setattr(compare, "compare_steps", partial(compare_steps, trees=4, folds=2))
    (alone, _), (helped, lent) = compared(), compared(Bridge(), delivers)
    assert lent >= 5 and "Your code" in alone["html"]
    assert helped == alone
