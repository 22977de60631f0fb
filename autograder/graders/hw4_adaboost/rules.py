"""What makes a stump and an AdaBoost model right, whichever way their ties fell."""

from typing import NamedTuple

import numpy as np

from graders import faults
from graders.greedy import TIE
from graders.remembering import remembered
from grovekit.compare import (
    RESULT,
    AtNode,
    Finding,
    as_items,
    as_node,
    as_number,
    close,
    require_equal,
)
from grovelab.checks import require
from solutions.hw4_adaboost import reweight, stump_weight

NOISE = 1e-13
"""How far another order of summing may move an error share."""
GOES_ON = Finding("goes_on", "boosting goes on where it must stop")


class Stump(NamedTuple):
    """All that counts in a stump. The root's own value is free."""

    feature: float
    threshold: float
    left: float

    def predict(self, X):
        return np.where(X[:, int(self.feature)] <= self.threshold, self.left, -self.left)

    def __str__(self):
        leaves = f"{self.left:+g} on the left"
        return f"x[{self.feature:g}] <= {self.threshold:.8g} with {leaves}"


def as_stump(value, where):
    root = as_node(value, where)
    require(not root.is_leaf, f"{where} is a leaf, but a stump has one split")
    leaves = []
    for side in ("left", "right"):
        child = as_node(getattr(root, side), f"the {side} child of {where}")
        require(child.is_leaf, f"the {side} child of {where} splits, but a stump has one split")
        leaves.append(as_number(child.value, f"the {side} leaf's value in {where}"))
    require(
        close(min(leaves), -1) and close(max(leaves), 1),
        f"the leaves of {where} are {leaves[0]:g} and {leaves[1]:g}, "
        "but one must be -1 and the other +1",
        leaves,
        finding=Finding("leaves", "a stump's leaves are not always one -1 and one +1"),
    )
    feature = as_number(root.feature, f"the feature of {where}")
    threshold = as_number(root.threshold, f"the threshold of {where}")
    return Stump(feature, threshold, float(round(leaves[0])))


class Candidates:
    """Every stump that the rows allow, and the rows that it misclassifies."""

    def __init__(self, X, y):
        self.X = X
        self.stumps = [
            Stump(feature, threshold, left)
            for feature, x in enumerate(X.T)
            for threshold in np.unique(x)[:-1].tolist()
            for left in (-1.0, 1.0)
        ]
        self.wrong = np.array([stump.predict(X) != y for stump in self.stumps])

    def errors(self, weights):
        return self.wrong @ weights / weights.sum()

    def best(self, weights):
        errors = self.errors(weights)
        return self.stumps[errors.argmin()], errors.min()

    def require_among_best(self, stump, weights, where):
        """The error share of the student's stump."""
        does = f"{where} splits at {stump}"
        require(
            stump.feature in range(self.X.shape[1]), f"{does}, but there is no such feature", stump
        )
        x = self.X[:, int(stump.feature)]
        below = x[x <= stump.threshold]
        require(
            0 < len(below) < len(x) and close(stump.threshold, below.max()),
            f"{does}, but a threshold must be one of the feature's values, and not its largest",
            stump,
            finding=faults.NOT_A_CANDIDATE,
        )
        error = self.errors(weights)[self.stumps.index(stump._replace(threshold=below.max()))]
        best, least = self.best(weights)
        require(
            error <= least + TIE + NOISE,
            f"{does} and has weighted error {error:.9g}, but {best} has {least:.9g}",
            stump,
            finding=faults.NOT_THE_BEST,
        )
        return float(error)


candidates_for = remembered(Candidates)


def right_stump(actual, expected, X, y, weights):
    with AtNode(as_node(actual)):
        stump = as_stump(actual, RESULT)
        if stump != as_stump(expected, "the reference"):
            candidates_for(X, y).require_among_best(stump, weights, "the result")


def right_model(actual, expected, X, y, n_rounds):
    """Replays the student's stumps, so that each round is judged on the weights they lead to."""
    model = as_items(actual)
    require(
        len(model) <= n_rounds,
        f"the model has length {len(model)}, but n_rounds is {n_rounds}",
        len(model),
    )
    candidates, weights = candidates_for(X, y), np.full(len(y), 1 / len(y))
    first_round_is_exact = len(y).bit_count() == 1
    for number, entry in enumerate(model, 1):
        alpha, node = as_items(entry, 2, f"the entry of round {number}")
        alpha = as_number(alpha, f"the alpha of round {number}")
        where = f"the stump of round {number}"
        with AtNode(as_node(node, where)):
            stump = as_stump(node, where)
            error = candidates.require_among_best(stump, weights, where)
        # The least error is never above 0.5, so only exact arithmetic can force this stop.
        require(
            not (number == 1 and first_round_is_exact and error >= 0.5),
            f"{where} has error 0.5, so boosting must stop without keeping it",
            finding=GOES_ON,
        )
        due = stump_weight(error)
        require_equal(alpha, due, f"the alpha of round {number}, whose error is {error:.8g},")
        if error == 0:
            require(
                number == len(model),
                f"{where} misclassifies no row, so it must be the last",
                finding=GOES_ON,
            )
            return
        weights = reweight(weights, y, stump.predict(X), due)
    if len(model) < n_rounds:
        best, least = candidates.best(weights)
        # The stump that ended it may itself have been a tie's width above the least.
        require(
            least >= 0.5 - 2 * TIE - NOISE,
            f"the model stops after {len(model)} of {n_rounds} rounds, "
            f"but next comes {best}, whose error {least:.9g} is below 0.5",
            len(model),
            finding=Finding("too_few_rounds", "boosting stops although nothing calls for that"),
        )
