"""A batch of trees part way through growing: the splits so far, and the newest nodes."""

from typing import NamedTuple

import numpy as np

from cart.checks import Flags, Floats, Ints
from cart.models.vectorised.cuts import BestCuts
from cart.models.vectorised.features import scramble
from cart.models.vectorised.samples import Samples
from cart.models.vectorised.training import Training
from cart.models.vectorised.weights import Weights

SIDES = np.array([[0], [1]])  # left and right


class Nodes(NamedTuple):
    """The nodes of one level. Every field is (nodes,)."""

    number: Ints
    size: Ints  # distinct rows
    weight: Ints
    target: Ints  # the weight of the positives
    mixed: Flags  # not pure
    depth: Ints
    seed: Ints
    columns_tried: Ints  # without finding a cut


class Batch:
    def __init__(
        self, training: Training, y: Flags | Floats, weight: Floats, bags: Ints, first_tree: int
    ) -> None:
        self.training, self.weights = training, Weights(y, weight)
        self.bags = bags = bags if weight.all() else bags * (weight > 0)
        tree, sums = np.arange(len(bags)), self.weights.of_bags(bags)
        size = (bags > 0).sum(axis=1, dtype=np.intp)
        seed = training.features.root_seeds(first_tree + tree)
        self.nodes = Nodes(tree, size, *sums, self.weights.mixed(*sums), 0 * tree, seed, 0 * tree)
        self.values, self.node_count = [sums[1] / sums[0]], len(bags)
        self.splits: list[tuple[Ints, Ints, Floats, Ints]] = []  # parent, column, threshold, left

    def sort(self, is_open: Flags) -> Samples:
        """Leave the other nodes as leaves, and sort the open ones' rows by the columns they try."""
        if not self.splits:
            bags = self.bags if is_open.all() else self.bags[is_open]
            self.samples = Samples(self.training, bags, self.weights)
        else:
            self.samples.partition(is_open)
        (index,) = is_open.nonzero()
        nodes = self.nodes = Nodes._make([field[index] for field in self.nodes])
        tried, priority = self.training.features.draw(nodes.seed, nodes.columns_tried)
        self.samples.sort(tried, priority, nodes.size, nodes.weight, nodes.target)
        return self.samples

    def partition(self, cuts: BestCuts) -> Nodes:
        """Split the nodes. Their rows follow in `sort`, once it is known which are still needed.

        All the left children come first. A node that found no cut has an empty right side, and
        carries on as its own left side, to try the columns that it has not drawn yet.
        """
        nodes, found = self.nodes, cuts.found
        number = np.where(found, self.node_count + 2 * found.cumsum() - 2 + SIDES, nodes.number)
        (split,) = found.nonzero()
        threshold = self.samples.cut(cuts.column, cuts.at)[split]
        self.splits.append((nodes.number[split], cuts.column[split], threshold, number[0, split]))
        value = cuts.target.take(split, axis=1) / cuts.weight.take(split, axis=1)
        self.values.append(value.T.ravel())
        self.node_count += 2 * len(split)

        sums, depth = (cuts.weight.ravel(), cuts.target.ravel()), nodes.depth + found
        tried = np.where(found, 0, nodes.columns_tried + self.training.max_features)
        self.nodes = Nodes(
            number.ravel(),
            cuts.size.ravel(),
            *sums,
            mixed=self.weights.mixed(*sums),
            depth=np.concatenate([depth, depth]),
            seed=np.where(found, scramble(nodes.seed ^ SIDES), nodes.seed).ravel(),
            columns_tried=np.concatenate([tried, tried]),
        )
        return self.nodes
