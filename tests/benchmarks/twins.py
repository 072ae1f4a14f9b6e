"""How long scikit-learn takes over the fits, scores and maps that one change to a figure needs.

The figure is drawn natively while its calls to `cart` are noted; each is then repeated on the
matching scikit-learn model. Sampling, metrics and drawing are not charged to scikit-learn.
"""

import time
import warnings
from unittest import mock

import numpy as np
from imblearn.ensemble import BalancedRandomForestClassifier
from sklearn import ensemble
from sklearn.tree import DecisionTreeClassifier
from threadpoolctl import threadpool_limits

from cart.evaluate.cache import Cache
from cart.figures import FIGURES
from cart.figures.context import Context
from cart.figures.settings import clean
from cart.models import AdaBoost, DecisionTree, GradientBoosting, Model
from cart.steps import finish


def twin(model, trees, threads):
    names = "max_depth", "min_samples_leaf", "max_features", "random_state"
    options = {name: getattr(model, name) for name in names}
    if isinstance(model, AdaBoost):
        return ensemble.AdaBoostClassifier(DecisionTreeClassifier(**options), n_estimators=trees)
    if isinstance(model, GradientBoosting):
        return ensemble.GradientBoostingClassifier(n_estimators=trees, **options)
    options["class_weight"] = model.class_weight
    if isinstance(model, DecisionTree):
        return DecisionTreeClassifier(**options)
    options["n_jobs"] = threads
    if model.sampling == "rus":
        return BalancedRandomForestClassifier(trees, **options)
    return ensemble.RandomForestClassifier(trees, **options)  # ROS has no twin: this is cheaper


def calls_for(figure, before, after, work=None):
    """(model, trees grown or None, rows) for each call of the change, or of the whole scene."""
    calls, fit, predict, paint = [], Model.fit_steps, Model.predict_proba, Model.paint

    def noted_fit(model, X, y, sample_weight=None):
        kept = len(model.trees_.roots) if hasattr(model, "trees_") else 0
        model.training = X, y
        calls.append((model, getattr(model, "n_estimators", 1) - kept, X))
        return fit(model, X, y, sample_weight)

    def noted_predict(model, X):
        calls.append((model, None, X))
        return predict(model, X)

    def noted_paint(model, xs, ys, columns=(0, 1), others=(0, 0)):
        grid = np.tile(np.array(others, float), (len(xs) * len(ys), 1))
        grid[:, columns] = np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)
        calls.append((model, None, grid))
        return paint(model, xs, ys, columns, others)

    context = Context(Cache())
    noting = {"fit_steps": noted_fit, "predict_proba": noted_predict, "paint": noted_paint}
    with mock.patch.multiple(Model, **noting):
        for settings in [after] if before is None else [before, after]:
            calls.clear()
            values, _ = clean(FIGURES[figure].settings, settings)
            finish(FIGURES[figure].steps(context, values | ({"work": work} if work else {})))
    return calls


def milliseconds(calls, threads=1):
    total, fitted = 0.0, {}
    with threadpool_limits(threads), warnings.catch_warnings(action="ignore"):
        for model, grown, rows in calls:
            trees = grown or len(model.trees_.roots)
            key = id(model.training), trees
            if not grown and key not in fitted:
                fitted[key] = twin(model, trees, threads).fit(*model.training)
            start = time.perf_counter()
            if grown:
                fitted[key] = twin(model, trees, threads).fit(*model.training)
            else:
                fitted[key].predict_proba(rows)
            total += time.perf_counter() - start
    return total * 1e3
