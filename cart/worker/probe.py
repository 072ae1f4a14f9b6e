"""What to say of one spot on a map: its score, and how the trees voted."""

from typing import Any

import numpy as np

from cart.scene import Plot

MOST_VOTES = 60  # that are drawn; a larger forest is shown in proportion


def probe(plot: Plot, across: float, up: float) -> dict[str, Any]:
    """`across` and `up` run from 0 to 1. "votes" has True for a tree on the positive side."""
    if not (plot.probe and plot.shading):
        return {"lines": [], "votes": []}
    shading, (x, y) = plot.shading, plot.probe
    cells = len(shading.score)
    column, row = (min(max(int(share * cells), 0), cells - 1) for share in (across, up))
    at = x.value((column + 0.5) / cells, plot.x), y.value((row + 0.5) / cells, plot.y)
    place = f"{x.name} {x.text(at[0])}, {y.name} {y.text(at[1])}"
    lines = [f"Score {shading.score[row, column]:.3f} at {place}"]
    if (voters := shading.voters) is None or len(voters.trees.roots) == 1:
        return {"lines": lines, "votes": []}

    case = voters.others.reshape(1, -1).copy()
    case[0, voters.columns[1]], case[0, voters.columns[0]] = at[1], at[0]
    values = voters.trees.value[voters.trees.leaves(case)[:, 0]]
    votes = np.sort(values > 0 if voters.boosted else values >= shading.threshold)[::-1]
    verb = "add to its odds" if voters.boosted else f"score it {shading.threshold:.3g} or more"
    lines.append(f"{votes.sum()} of {len(votes)} trees {verb}")
    drawn = np.linspace(0, len(votes) - 1, min(len(votes), MOST_VOTES)).round().astype(np.intp)
    return {"lines": lines, "votes": votes[drawn].tolist()}
