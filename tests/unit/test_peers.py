"""On generated and real tables, each model and sampler ranks new rows as well as its counterpart.

Run this file as a script to print the gaps with more seeds and more trees.
"""

from functools import cache, partial
from pathlib import Path

import numpy as np
import pytest
from imblearn import over_sampling, under_sampling
from imblearn.ensemble import BalancedBaggingClassifier, BalancedRandomForestClassifier
from sklearn import ensemble
from sklearn.metrics import average_precision_score
from sklearn.model_selection import train_test_split
from sklearn.tree import DecisionTreeClassifier

import cart
from cart import resample
from cart.data.thyroid import thyroid
from cart.evaluate.validation import impute

DATA = Path(__file__).resolve().parents[3] / "shared" / "data"
TABLES = {
    "ai4i2020.csv": {"target": "Machine failure"},
    "seismic-bumps.csv": {},
    "ann-train.data": {"positive": "1"},
}
LEAKS = ["TWF", "HDF", "PWF", "OSF", "RNF"]


def forest(size, seed, **options):
    return (
        cart.RandomForest(size, random_state=seed, **options),
        ensemble.RandomForestClassifier(size, random_state=seed, **options),
    )


def weighted_trees(size, seed):
    """Weights in the Gini sums. scikit-learn's forest spends them on drawing its bags instead."""
    tree = DecisionTreeClassifier(max_features="sqrt", class_weight="balanced")
    theirs = ensemble.BaggingClassifier(tree, size, random_state=seed)
    return cart.RandomForest(size, class_weight="balanced", random_state=seed), theirs


def rus_forest(size, seed):
    theirs = BalancedRandomForestClassifier(
        size, sampling_strategy="majority", replacement=False, random_state=seed
    )
    return cart.RandomForest(size, sampling="rus", random_state=seed), theirs


def ros_forest(size, seed):
    tree = DecisionTreeClassifier(max_features="sqrt")
    sampler = over_sampling.RandomOverSampler()
    theirs = BalancedBaggingClassifier(tree, size, sampler=sampler, random_state=seed)
    return cart.RandomForest(size, sampling="ros", random_state=seed), theirs


def ros_then_bootstrap(size, seed):
    """Nearly every rare row in each bag. The pair above bootstraps first, which drops a third."""
    bag = ensemble.BaggingClassifier(DecisionTreeClassifier(max_features="sqrt"), 1)
    ours, theirs = ros_forest(size, seed)
    return ours, theirs.set_params(estimator=bag, bootstrap=False)


def adaboost(size, seed):
    return (
        cart.AdaBoost(size, random_state=seed),
        ensemble.AdaBoostClassifier(n_estimators=size, random_state=seed),
    )


def gradient_boosting(size, seed):
    return (
        cart.GradientBoosting(size, random_state=seed),
        ensemble.GradientBoostingClassifier(n_estimators=size, random_state=seed),
    )


class Resampled(cart.RandomForest):
    """Both samplers of a pair feed the same forest, so that only they differ."""

    def __init__(self, sampler, size, seed):
        super().__init__(size, random_state=seed)
        self.sampler = sampler

    def fit(self, X, y):
        return super().fit(*self.sampler(X, y))


def samplers(ours, theirs, size, seed):
    option = {} if ours is resample.tomek else {"random_state": seed}
    pair = partial(ours, **option), theirs(**option).fit_resample
    return [Resampled(sampler, size, seed) for sampler in pair]


PAIRS = {
    "forest": forest,
    "weighted forest": partial(forest, class_weight="balanced"),
    "weighted trees": weighted_trees,
    "rus forest": rus_forest,
    "ros forest": ros_forest,
    "ros then bootstrap": ros_then_bootstrap,
    "adaboost": adaboost,
    "gradient boosting": gradient_boosting,
    "oversample": partial(samplers, resample.oversample, over_sampling.RandomOverSampler),
    "undersample": partial(samplers, resample.undersample, under_sampling.RandomUnderSampler),
    "smote": partial(samplers, resample.smote, over_sampling.SMOTE),
    "adasyn": partial(samplers, resample.adasyn, over_sampling.ADASYN),
    "tomek": partial(samplers, resample.tomek, under_sampling.TomekLinks),
}
OTHER_METHOD = {"weighted forest", "ros forest"}  # printed, but tested through the pair after each

# The more a pair leaves to chance, the more seeds its mean needs.
SEEDS = dict.fromkeys(PAIRS, 8) | {"undersample": 40, "rus forest": 16, "ros then bootstrap": 10}
SEEDS |= {"adaboost": 3, "gradient boosting": 4, "tomek": 3}


def clusters(rng):
    """Numbers only: two clusters of positives, and three columns of noise."""
    y = rng.random(2400) < 0.08
    X = rng.normal(size=(2400, 6))
    X[y, :3] += 1.4 * rng.choice([-1, 1], (y.sum(), 1))
    return X, y


def mixed(rng):
    """Flags, counts and a skewed amount, so that many values tie. Two of them interact."""
    flags, counts = rng.random((2400, 3)) < 0.3, rng.poisson(2, (2400, 2))
    amount = rng.lognormal(size=2400)
    log_odds = 2.5 * flags[:, 0] * np.log(amount) + counts[:, 0] - 6
    return np.column_stack([flags, counts, amount]), rng.logistic(size=2400) < log_odds


GENERATED = {"clusters": clusters, "mixed": mixed}
absent = pytest.mark.skipif(not DATA.is_dir(), reason="the published files are absent")


@cache
def load(name):
    if name in GENERATED:
        return GENERATED[name](np.random.default_rng(0))
    if name == "thyroid":
        table = thyroid()
        return impute(table.X, categorical=table.categorical)[0], table.y
    table = cart.read_table(DATA / name, **TABLES[name])
    return table.X[:, ~np.isin(table.columns, LEAKS)], table.y


def gaps(pair, name, seeds, size):
    """Our average precision less theirs, on one half-and-half split for each seed."""
    X, y = load(name)
    found = []
    for seed in range(seeds):
        fit_X, new_X, fit_y, new_y = train_test_split(
            X, y, test_size=0.5, stratify=y, random_state=seed
        )
        ours, theirs = (
            average_precision_score(new_y, model.fit(fit_X, fit_y).predict_proba(new_X)[:, 1])
            for model in PAIRS[pair](size, seed)
        )
        found.append(ours - theirs)
    return np.array(found)


@pytest.mark.parametrize(
    "name", [*GENERATED, "thyroid", *(pytest.param(name, marks=absent) for name in TABLES)]
)
@pytest.mark.parametrize("pair", [pair for pair in PAIRS if pair not in OTHER_METHOD])
def test_average_precision_is_within_two_hundredths(pair, name):
    assert abs(gaps(pair, name, SEEDS[pair], size=50).mean()) <= 0.02


if __name__ == "__main__":
    for pair in PAIRS:
        each = [gaps(pair, name, seeds=20, size=100) for name in TABLES]
        cells = [f"{g.mean():+.3f} ± {g.std(ddof=1) / len(g) ** 0.5:.3f}" for g in each]
        print("|", " | ".join([pair, *cells]), "|", flush=True)
