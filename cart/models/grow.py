"""CART: measure impurity, give each node the cut that gains most, partition its rows, repeat.

Python is slow at visiting nodes one by one, so a batch of trees grows together, a level at a time.
The numbers below are therefore arrays, with a value for each cut or node. `vectorised` lays them
out; you need not read it to follow the method.
"""

from cart.checks import Flags, Floats, Ints
from cart.models.trees import Trees
from cart.models.vectorised.batch import Batch, Nodes
from cart.models.vectorised.cuts import Criterion, best_cuts, candidate_cuts
from cart.models.vectorised.training import Training


def gini(p: Floats) -> Floats:
    """How mixed a group is when a share p of it is positive: 0 if pure, 0.5 at most."""
    return 2 * p * (1 - p)


def gini_gain(left: Floats, left_positive: Floats, right: Floats, right_positive: Floats) -> Floats:
    """A cut's gain, from the weight on each side of it and how much of that is positive."""
    total = left + right
    before = gini((left_positive + right_positive) / total)
    after = (left * gini(left_positive / left) + right * gini(right_positive / right)) / total
    return before - after


def grow(
    training: Training,
    y: Flags | Floats,  # (rows,): True for a positive or, in gradient boosting, a residual
    weight: Floats,  # (rows,)
    bags: Ints,  # (trees, rows): how often each tree drew each row
    first_tree: int = 0,
    criterion: Criterion = gini_gain,
) -> Trees:
    """Grow a tree on each bag. Each pass of the loop splits a whole level of nodes."""
    batch = Batch(training, y, weight, bags, first_tree)  # each root holds its whole bag
    is_open = can_split(batch.nodes, training)
    while is_open.any():
        samples = batch.sort(is_open)  # each open node's rows, in order of each column
        cuts = candidate_cuts(samples, criterion)  # between one value and the next
        gain = cuts.evaluate(criterion)
        best = best_cuts(cuts, gain, tie_break=precise_gain)  # each node's highest gain
        children = batch.partition(best)  # rows below the cut go left, the others right
        is_open = can_split(children, training)
    return Trees.of(batch.values, batch.splits)  # a leaf's value is its share of positives


def can_split(nodes: Nodes, training: Training) -> Flags:
    """A node stays a leaf if it is pure, too deep, too small, or has no column left to try."""
    shallow: Flags = nodes.depth < training.max_depth
    large: Flags = nodes.size >= 2 * training.min_samples_leaf
    untried: Flags = nodes.columns_tried < training.columns
    return nodes.mixed & shallow & large & untried


def precise_gain(left: Floats, left_sum: Floats, right: Floats, right_sum: Floats) -> Floats:
    """`gini_gain` multiplied out: a cut gains when its sides are heavy and their means differ.

    Subtracting one impurity from another loses the last digits. This form keeps them, so it
    settles gains too close for that one to call. Given sums of residuals in place of positives,
    it is twice the fall in mean squared error, which is gradient boosting's criterion.
    """
    gap = left_sum / left - right_sum / right
    total = left + right
    return 2 * (left * right) * (gap * gap) / (total * total)
