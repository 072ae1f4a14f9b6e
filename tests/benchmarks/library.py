"""Everything else that users call, natively, at default settings."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from imblearn import over_sampling, under_sampling
from sklearn import calibration, ensemble, isotonic, linear_model, tree
from sklearn import metrics as their_metrics

import cart
from cart import metrics, resample
from cart.publish.packages import NUMPY
from cart.publish.tools import cache_folder
from tests.benchmarks.timing import Row, race, timed, versus
from tests.benchmarks.waits import made_up
from tests.support import ROOT
from tests.unit.test_peers import DATA, TABLES, load, ros_forest, rus_forest

# Each makes (ours, theirs), and has a target.
MODELS = {
    "Forest": (lambda: (cart.RandomForest(), ensemble.RandomForestClassifier()), 5),
    "RUS bagging": (lambda: rus_forest(100, 0), 2),
    "ROS bagging": (lambda: ros_forest(100, 0), 1),
    "Tree": (lambda: (cart.DecisionTree(), tree.DecisionTreeClassifier()), 1),
    "AdaBoost": (lambda: (cart.AdaBoost(), ensemble.AdaBoostClassifier()), 1),
    "Gradient boosting": (
        lambda: (cart.GradientBoosting(), ensemble.GradientBoostingClassifier()),
        1,
    ),
}
SAMPLERS = {
    "Oversampling": (resample.oversample, over_sampling.RandomOverSampler),
    "Undersampling": (resample.undersample, under_sampling.RandomUnderSampler),
    "SMOTE": (resample.smote, over_sampling.SMOTE),
    "ADASYN": (resample.adasyn, over_sampling.ADASYN),
    "Tomek links": (resample.tomek, under_sampling.TomekLinks),
}
METRICS = {
    "Confusion matrix and MCC": (
        lambda y, score: metrics.Confusion.at(y, score, 0.5).mcc,
        lambda y, score: their_metrics.matthews_corrcoef(y, score >= 0.5),
    ),
    "ROC AUC": (metrics.roc_auc, their_metrics.roc_auc_score),
    "ROC curve": (metrics.roc_curve, their_metrics.roc_curve),
    "Average precision": (metrics.average_precision, their_metrics.average_precision_score),
    "Precision-recall curve": (
        metrics.precision_recall_curve,
        their_metrics.precision_recall_curve,
    ),
    "Brier score": (metrics.brier, their_metrics.brier_score_loss),
    "Reliability curve": (
        metrics.reliability,
        lambda y, score: calibration.calibration_curve(y, score, n_bins=10),
    ),
    "Isotonic calibration": (
        lambda y, score: metrics.Isotonic().fit(score, y).predict(score),
        lambda y, score: isotonic.IsotonicRegression().fit(score, y).predict(score),
    ),
}


def configured(estimator, **options):
    """The estimator with those of the options that it has."""
    return estimator.set_params(**{k: v for k, v in options.items() if k in estimator.get_params()})


def model_row(name, table):
    (X, y), (pair, target) = load(table), MODELS[name]

    def run(side, seed, threads):
        model = configured(pair()[side], random_state=seed, n_jobs=threads)
        model.fit(X, y).predict_proba(X)

    return versus(
        f"{name}: {table}",
        lambda seed: run(0, seed, 1),
        lambda seed, threads: run(1, seed, threads),
        runs=15 if name == "Tree" else 3,
        target=target,
    )


def logistic_row(table):
    X, y = load(table)
    X = (X - X.mean(axis=0)) / np.maximum(X.std(axis=0), 1e-9)
    return versus(
        f"Logistic regression: {table}",
        lambda _: cart.LogisticRegression().fit(X, y).predict_proba(X),
        lambda *_: linear_model.LogisticRegression().fit(X, y).predict_proba(X),
        runs=7,
    )


def comparing_rows():
    with tempfile.TemporaryDirectory() as scratch:
        (path := Path(scratch, "table.csv")).write_text(made_up())
        for options in ("", "--workers 1", "--miss 20 --false-alarm 1 --ratio 0.25 --calibrate"):
            job = f"cart-lab compare, 5,000 × 10 {options}".strip()
            yield command_row(job, "compare", path, *options.split())


def sampler_row(name, table):
    (X, y), (ours, theirs) = load(table), SAMPLERS[name]
    return versus(
        f"{name}: {table}",
        lambda seed: ours(X, y) if ours is resample.tomek else ours(X, y, random_state=seed),
        lambda seed, threads: configured(theirs(), random_state=seed, n_jobs=threads).fit_resample(
            X, y
        ),
        runs=7,
    )


def metric_row(name, size=10_000, runs=15):
    ours, theirs = METRICS[name]
    chance, luck = np.random.default_rng(0).random((2, runs + 1, size))
    score = chance**20
    y = luck < score
    return versus(
        f"{name}: {size:,} scores",
        lambda seed: ours(y[seed], score[seed]),
        lambda seed, _: theirs(y[seed], score[seed]),
        runs,
    )


def reading_row(table="ai4i2020.csv"):
    ours = timed(lambda _: cart.read_table(DATA / table, **TABLES[table]))
    theirs = timed(lambda _: pd.read_csv(DATA / table))
    return Row(f"Reading {table}, beside pandas", *race(ours, theirs, runs=7), target=0.2)


def command_row(job, *arguments, **environment):
    """One run of cart-lab, from starting Python to its exit."""
    command = [sys.executable, "-m", "cart.cli", *arguments]
    options = {"env": os.environ | environment, "cwd": ROOT, "stdout": subprocess.DEVNULL}
    return Row(
        job, timed(lambda _: subprocess.run(command, check=True, **options))(0) / 1e3, unit="s"
    )


def build_rows():
    """A cold build starts with the downloads alone, so that the network is not what is timed."""
    with tempfile.TemporaryDirectory() as scratch:
        cache, wheel = Path(scratch, "cache"), NUMPY.wheel()
        shutil.copytree(wheel.parent, cache / wheel.parent.relative_to(cache_folder()))
        arguments = "build", "--out", Path(scratch, "dist")
        for state in ("cold", "warm"):
            yield command_row(f"cart-lab build, {state}", *arguments, CART_LAB_CACHE=str(cache))


def rows():
    if DATA.is_dir():
        yield from (model_row(name, table) for name in MODELS for table in TABLES)
        yield from (sampler_row(name, table) for name in SAMPLERS for table in TABLES)
        yield from map(logistic_row, TABLES)
        yield reading_row()
        yield command_row(
            "cart-lab compare seismic-bumps.csv", "compare", DATA / "seismic-bumps.csv"
        )
    else:
        print(f"The real tables are left out: {DATA} is absent.", file=sys.stderr)
    yield from comparing_rows()
    yield from map(metric_row, METRICS)
    yield from build_rows()
