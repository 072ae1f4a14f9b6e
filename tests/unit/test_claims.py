"""Each empirical claim of the article, in its own words, beside its test over twenty seeds.

`always` means on every seed. A claim about a tendency is tested on the mean of the seeds.
"""

import re
from pathlib import Path

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from cart.data.populations import Population
from cart.evaluate.remedies import prepare
from cart.figures import draw
from cart.figures.article import forest, leakage, opening, split
from cart.figures.article.payoffs import SEPSIS
from cart.figures.article.uncertainty import COMPAS
from cart.figures.context import Context
from cart.metrics import Confusion
from cart.models import AdaBoost, DecisionTree, GradientBoosting, RandomForest
from cart.worker.cache import BoundedCache

CONTEXT = Context(BoundedCache())
SEEDS = range(20)
TEMPLATES = Path(__file__).parents[2] / "site" / "templates"
ARTICLE = re.sub(
    r"</?\w[^>]*>", "", " ".join(page.read_text("utf-8") for page in TEMPLATES.iterdir())
)


def claim(*sentences):
    """Fails at import if the article no longer says this."""
    for sentence in sentences:
        assert sentence in ARTICLE, f"the article does not say: {sentence}"
    return lambda test: test


class over_seeds:
    """A figure's numbers as arrays, one value for each seed."""

    def __init__(self, figure, **settings):
        numbers = [draw(figure, CONTEXT, seed=seed, **settings).numbers for seed in SEEDS]
        vars(self).update({name: np.array([n[name] for n in numbers]) for name in numbers[0]})


def always(holds):
    return bool(np.all(holds))


@claim(
    "Accuracy climbs while the model gives up",
    "But rarity alone need not be fatal",
)
def test_accuracy():
    even, rare = (over_seeds("accuracy", prevalence=p) for p in (0.5, 0.005))
    assert always(rare.accuracy > even.accuracy + 0.05)
    assert always(even.recall > 0.85) and always(rare.recall < 0.15)
    assert over_seeds("accuracy", prevalence=0.01, shape="apart").recall.mean() > 0.8


@claim("so “sound” really is the better bet")
def test_a_rare_class_is_outnumbered_everywhere():
    axis = np.linspace(0, 10, 200)
    assert Population("island", 0.02).best_score(axis, axis).max() < 0.5


@claim("Having few examples to learn from makes it worse")
def test_few_examples():
    population, losses = Population("island", 0.02), []
    for seed in SEEDS:
        X, y = population.held_out(seed)
        weight = np.where(y, 0.02 / y.sum(), 0.98 / (~y).sum())
        forests = (
            RandomForest(30, 5, 5, None).fit(*population.sample(n, seed)) for n in (400, 4000)
        )
        losses.append([weight @ (f.predict_proba(X)[:, 1] - y) ** 2 for f in forests])
    few, many = np.mean(losses, axis=0)
    assert few > many


@claim("A useless model can be almost always right", "it has never found a crack")
def test_opening():
    for prevalence in opening.SHARES:
        lazy = over_seeds("opening", prevalence=prevalence)
        np.testing.assert_allclose(lazy.accuracy, 1 - prevalence)
        assert always(lazy.recall == 0)


@claim(
    "a rule of “flag at 0.5” would pass everything",
    "with some batches of bells they change the best cut",
    "The tree tries every cut and takes the highest gain",
    "The cuts close in on the cracks",
)
def test_split():
    plain, heavy = over_seeds("split"), over_seeds("split", weight=9)
    one, one_heavy = (over_seeds("split", cuts=1, weight=weight) for weight in (1, 9))
    assert np.median(one.top_score) < 0.5 and always(one_heavy.top_score > 0.5)
    assert over_seeds("split", cuts=7).top_score.mean() > one.top_score.mean() + 0.2
    assert ((plain.cut != heavy.cut) | (plain.column != heavy.column)).mean() > 0.25
    for seed in SEEDS:
        X, y = split.split_rows(seed)
        sides = [(y[x <= at], y[x > at]) for x in X.T for at in np.unique(x)[:-1]]
        after = [sum(2 * s.var() * len(s) / len(y) for s in pair) for pair in sides]
        assert plain.best_gain[seed] == pytest.approx(2 * y.var() - min(after))


@claim(
    "A forest is the mean of trees that disagree",
    "about a third are left out",
    "thirty trees nearly always rank new bells better than one",
    "Far from the cracks there is little to disagree about",
)
def test_forest():
    one, six, many = (over_seeds("forest", trees=trees) for trees in (1, 6, 30))
    assert 0.3 < (one.left_out / one.rows).mean() < 0.4
    assert (many.average_precision > one.average_precision).mean() >= 0.9
    assert many.score.std() < one.score.std()
    far = over_seeds("forest", x=4, y=6.5)
    assert (far.highest - far.lowest).mean() < 0.1 < 0.3 < (six.highest - six.lowest).mean()


@claim("The trees’ first questions vary more", "With just two columns it has little to offer")
def test_random_columns():
    both, one = (over_seeds("forest", trees=30, random=random) for random in (False, True))
    assert abs((one.average_precision - both.average_precision).mean()) < 0.03
    rarer_question = {None: [], "sqrt": []}
    for seed in SEEDS:
        rows = forest.POPULATION.sample(forest.ROWS, seed)
        for features, shares in rarer_question.items():
            trees = RandomForest(30, 3, 3, features, random_state=seed).fit(*rows).trees_
            shares.append(0.5 - abs(trees.column[trees.roots].mean() - 0.5))
    assert np.mean(rarer_question["sqrt"]) > np.mean(rarer_question[None]) + 0.1


@claim("it knew where the cracks were all along", "and an accuracy below the baseline")
def test_threshold():
    half, low = (over_seeds("threshold", threshold=t) for t in (0.5, 0.05))
    assert always(low.recall > half.recall + 0.5)
    assert always(low.accuracy < low.baseline)


@claim("The ROC curve ignores prevalence. Precision cannot")
def test_curves():
    even, rare = (over_seeds("curves", prevalence=p) for p in (0.5, 0.005))
    np.testing.assert_allclose(even.roc_auc, rare.roc_auc)
    assert always(rare.average_precision < even.average_precision / 3)


@claim(
    "Most of what rebalancing buys is a lower threshold",
    "What remains after tuning is small, though not always nothing",
    "Notice also what G-mean hides",
    "The plain forest catches up",
)
@pytest.mark.parametrize("shape", ["island", "overlap", "curve"])
def test_strategies(shape):
    half, tuned = (over_seeds("strategies", cut=cut, shape=shape) for cut in ("half", "tuned"))
    gaps = []
    for remedy in ("weights", "ros", "rus", "smote"):
        gain = getattr(half, f"{remedy}_g_mean") - half.plain_g_mean
        gaps.append((getattr(tuned, f"{remedy}_g_mean") - tuned.plain_g_mean).mean())
        assert always(tuned.plain_g_mean - half.plain_g_mean > 0.75 * gain)
        ranking = getattr(half, f"{remedy}_average_precision") - half.plain_average_precision
        assert abs(ranking.mean()) < 0.05
    assert 0 < max(gaps) < 0.06
    assert always(half.rus_precision < 0.2)


@claim("For one tree with no limit on rows, yes", "The two part ways")
def test_weights_and_copies():
    parted = []
    for seed in SEEDS:
        X, y = Population("island", 0.1).sample(200, seed)
        copies = np.where(y, 9, 1)

        def same(model, X=X, y=y, copies=copies):
            weighted = model.fit(X, y, copies).predict_proba(X)
            copied = model.fit(X.repeat(copies, axis=0), y.repeat(copies)).predict_proba(X)
            return np.allclose(weighted, copied)

        assert same(DecisionTree(5))
        parted.append([not same(DecisionTree(5, 5)), not same(RandomForest(5, 5))])
    assert always(np.mean(parted, axis=0) > 0.5)


@claim(
    "Many small, balanced trees add up to a steady forest",
    "Their accidents average out",
    "one more hardly moves the mean",
)
def test_bagging():
    one, many = (over_seeds("bagging", trees=trees) for trees in (1, 200))
    assert always(many.average_precision > one.average_precision)
    assert many.recall.std() < one.recall.std()
    assert always(many.seen > 0.95)
    assert always(abs(many.recall - over_seeds("bagging", trees=199).recall) < 0.02)


@claim("each has enough neighbours at home", "they must look across the gap")
def test_smote_bridges_only_small_clusters():
    below, reached = [], []
    for seed in SEEDS:
        small = int(draw("smote", seed=seed).numbers["small"])
        below.append(draw("smote", seed=seed, k=max(1, small - 1)).numbers["bridges"] * (small > 1))
        reached.append(draw("smote", seed=seed, k=small).numbers["bridges"])
    assert np.mean(np.array(below) == 0) >= 0.9  # a stray bell can be nearer the other cluster
    assert np.mean(np.array(reached) > 0) >= 0.9  # by luck, no new bell may take the long line


@claim(
    "and it chases outliers",
    "starts most of its lines where the classes mingle",
    "it cannot balance a rare class",
)
def test_adasyn_and_tomek():
    for seed in SEEDS:
        X, y = Population("apart", 0.1).sample(200, seed)
        X[0] = 5, 5  # one cracked bell, astray among the sound ones
        smote, adasyn = (prepare(r, X, y, seed=seed).synthetic.parent for r in ("smote", "adasyn"))
        assert (adasyn == 0).sum() > 3 * (smote == 0).sum()
        X, y = Population("clusters", 24 / 200, overlap=1.3).sample(200, seed)
        mingles = ~y[cdist(X, X, "seuclidean").argsort(axis=1)[:, 1:6]].all(axis=1)
        assert mingles[prepare("adasyn", X, y, seed=seed).synthetic.parent].mean() > 0.5
    removed = over_seeds("smote", smote=False, tomek=True).removed
    for seed in SEEDS:
        X, y = Population("clusters", 24 / 200, overlap=1.3).sample(200, seed)
        nearest = cdist(X, X, "seuclidean").argsort(axis=1)[:, 1]
        assert removed[seed] == np.sum(y & ~y[nearest] & (nearest[nearest] == np.arange(200)))
    assert removed.mean() > 0 and (24 / (200 - removed)).mean() < 0.125  # it was 0.12


@claim("Boosting chases hard cases, rare or not", "Neither method favours the rare class")
@pytest.mark.parametrize(
    ("name", "model"), [("adaboost", AdaBoost), ("gradient", GradientBoosting)]
)
def test_boosting(name, model):
    late = over_seeds("boosting", model=name)
    assert always(late.hardest_pull > 2 * 0.1) and always(late.positive_pull > 2 * 0.1)
    for seed in SEEDS:
        X, y = Population("island", 0.1).sample(200, seed)
        scores, mirrored = (model(10).fit(X, labels).predict_proba(X) for labels in (y, ~y))
        np.testing.assert_allclose(scores, mirrored[:, ::-1], atol=1e-6)


@claim(
    "Rebalanced scores are no longer probabilities",
    "only rough for a forest",
    "Isotonic calibration learns the mend from data",
)
@pytest.mark.parametrize("strategy", ["weights", "ros", "rus", "smote"])
def test_calibration(strategy):
    plain = over_seeds("calibration", strategy="plain")
    raw, prior, isotonic = (
        over_seeds("calibration", strategy=strategy, correction=c)
        for c in ("none", "prior", "isotonic")
    )
    assert always(abs(plain.mean_score - 0.05) < 0.01)
    assert always(raw.mean_score > 2 * 0.05) and always(raw.brier > plain.brier)
    assert always(prior.brier < raw.brier) and always(isotonic.brier < raw.brier)
    assert isotonic.brier.mean() < prior.brier.mean()


@claim(
    "with nearly the same payoff",
    "the formula does not hold for inflated scores",
    "When both errors cost the same it is the right measure",
    "it is the wrong one, even with the classes even",
)
def test_payoff():
    plain, inflated = over_seeds("payoff"), over_seeds("payoff", strategy="rus")
    assert always(abs(plain.best_payoff - plain.implied_payoff) < 0.02)
    assert always(inflated.best > 3 * inflated.implied)
    assert always(inflated.best_payoff > inflated.implied_payoff + 0.02)
    equal = over_seeds("payoff", tp=1, fn=0, fp=0, tn=1)
    np.testing.assert_allclose(equal.payoff, equal.accuracy)
    half, low = (over_seeds("payoff", prevalence=0.5, threshold=t) for t in (0.5, 0.09))
    assert always(low.accuracy < half.accuracy) and always(low.payoff > half.payoff)


@claim("Move a test, and many of its metrics move too", "Never alerting would have scored")
def test_shift():
    clinic, street = (over_seeds("shift", prevalence=p) for p in (0.3, 0.01))
    for metric in ("precision", "f1", "mcc", "markedness"):
        assert always(getattr(street, metric) < getattr(clinic, metric) - 0.3)
    for metric in ("balanced_accuracy", "informedness", "lr_positive", "lr_negative"):
        np.testing.assert_allclose(getattr(street, metric), getattr(clinic, metric))
    assert always(street.accuracy > clinic.accuracy + 0.02) and always(street.precision < 0.5)
    assert Confusion(tp=843, fn=1709, fp=6128, tn=29775) == SEPSIS
    assert SEPSIS.accuracy < SEPSIS.baseline


@claim(
    "Forty positives make every number noisy", "about 95 times in 100", "It takes more positives"
)
@pytest.mark.parametrize("metric", ["recall", "precision", "f1", "mcc"])
def test_noise(metric):
    few, many = (over_seeds("noise", positives=n, metric=metric) for n in (40, 640))
    assert always(few.highest - few.lowest > 0.25 * few.truth)
    assert 0.92 < few.covered.mean() < 0.98
    assert always(many.width < few.width / 3)


@claim(
    "An average can hide who gets the errors",
    "where it had fewer examples",
    "accuracy under another name",
)
def test_slices():
    weighted, macro, micro = (
        over_seeds("slices", how=how) for how in ("weighted", "macro", "micro")
    )
    assert always(weighted.average > macro.average + 0.1) and always(macro.average > macro.f1 + 0.1)
    np.testing.assert_allclose(micro.average, micro.accuracy)
    assert (weighted.left_missed - weighted.right_missed).mean() > 0.15
    assert abs(COMPAS["Black"].precision - COMPAS["White"].precision) < 0.05


@claim("Resample before you split, and noise looks brilliant", "luck alone gives anything from")
@pytest.mark.parametrize("strategy", ["ros", "smote"])
def test_leakage(strategy):
    before, after = (over_seeds("leakage", order=o, strategy=strategy) for o in ("before", "after"))
    assert always(before.roc_auc > 0.8)
    assert abs(after.roc_auc.mean() - 0.5) < 0.04
    # Twenty seeds are too few to measure a rate of one in twenty.
    areas = np.array([leakage.validate_on_noise(strategy, "after", s).mean() for s in range(200)])
    assert ((after.low[0] < areas) & (areas < after.high[0])).mean() >= 0.95
    assert np.median(before.twins) > 3 and always(after.twins == 0)


@claim(
    "On real data, the remedies finish close together",
    "RUS pays for its inflated scores",
    "can be called clearly ahead",
)
def test_real():
    views = {"half": {}, "tuned": {"cut": "tuned"}, "ranking": {"metric": "average_precision"}}
    views["brier"] = {"metric": "brier"}
    seen = [
        {v: draw("real", CONTEXT, seed=seed, **s).numbers for v, s in views.items()}
        for seed in SEEDS
    ]

    def mean(view, name):
        return np.mean([numbers[view][name] for numbers in seen])

    lift, left = (mean(view, "rus") - mean(view, "plain") for view in ("half", "tuned"))
    assert lift > 0.02 and abs(left) < lift / 2
    assert mean("ranking", "leader") - mean("ranking", "plain") < 0.03
    assert all(numbers["brier"]["rus"] > numbers["brier"]["plain"] for numbers in seen)
    assert np.mean([numbers["ranking"]["ahead"] == 0 for numbers in seen]) >= 0.9
