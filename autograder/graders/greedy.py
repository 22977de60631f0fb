"""Judges splits and greedy trees by the rules, not by the reference's choice among ties."""

from collections.abc import Callable, Collection, Iterable
from typing import Any, NamedTuple

import numpy as np

from graders import faults
from grovekit import Array, Node
from grovekit.compare import (
    AtNode,
    Finding,
    Mismatch,
    as_items,
    as_node,
    as_number,
    close,
    require_equal,
)
from grovekit.literal import brief
from grovelab.checks import require

TIE = 1e-9


class Candidate(NamedTuple):
    feature: int
    threshold: float
    goes_left: Array
    gain: float


class Choice(NamedTuple):
    """What may be done with one node's rows."""

    X: Array
    candidates: list[Candidate]
    """The admissible ones."""
    bar: float = 0.0
    """The gain that a split must exceed."""
    scale: float = 1.0
    """Within `TIE * max(1, scale)` of the bar, splitting and not splitting are both right."""
    no_split: str = "no split is admissible"
    """Why there are no candidates, if there are none."""
    not_admissible: str = "is not a candidate threshold, or leaves a side under min_leaf rows"
    min_leaf: int = 1
    features: Collection[int] | None = None
    """Those to search, if not all."""

    def require_may_stop(self, where: str) -> None:
        best = max(self.candidates, key=lambda c: c.gain, default=None)
        if best and best.gain > self.bar + TIE * max(1, self.scale):
            raise Mismatch(
                f"{where}, but {_text(best)} is admissible and gains {best.gain:.6g}",
                best.gain,
                finding=faults.STOPS_EARLY,
            )

    def require_among_best(
        self, feature: Any, threshold: Any, where: str, missing_left: bool = False
    ) -> Candidate:
        """The candidate that the student chose."""
        feature = as_number(feature, f"the feature of {where}")
        threshold = as_number(threshold, f"the threshold of {where}")
        does = f"{where} splits at x[{feature:g}] <= {threshold:.8g}"
        require(
            feature in range(self.X.shape[1]),
            f"{does}, but there is no such feature",
            feature,
            finding=faults.OTHER_FEATURE,
        )
        x = self.X[:, int(feature)]
        goes_left = np.where(np.isnan(x), missing_left, x <= threshold)
        if not self.candidates:
            finding = self._inadmissible(feature, goes_left) or faults.GAINS_TOO_LITTLE
            raise Mismatch(f"{does}, but {self.no_split}", feature, threshold, finding=finding)
        best = max(self.candidates, key=lambda c: c.gain)
        require(
            best.gain >= self.bar - TIE * max(1, self.scale),
            f"{does}, but the best gain, {best.gain:.6g}, is not above {self.bar:g}",
            feature,
            threshold,
            finding=faults.GAINS_TOO_LITTLE,
        )
        chosen = next(
            (
                c
                for c in self.candidates
                if c.feature == feature
                and close(threshold, c.threshold)
                and np.array_equal(c.goes_left, goes_left)
            ),
            None,
        )
        if chosen is None:
            sizes = f"{np.count_nonzero(goes_left)} of {len(x)} rows go left"
            why = f"{does} ({sizes}), which {self.not_admissible}; {_text(best)} is best"
            finding = self._inadmissible(feature, goes_left) or faults.NOT_A_CANDIDATE
            raise Mismatch(why, feature, threshold, finding=finding)
        require(
            chosen.gain >= best.gain - TIE * max(1, abs(best.gain)),
            f"{does} and gains {chosen.gain:.6g}, "
            f"but {_text(best)} gains {best.gain - chosen.gain:.6g} more",
            feature,
            threshold,
            finding=faults.NOT_THE_BEST,
        )
        return chosen

    def _inadmissible(self, feature: float, goes_left: Array) -> Finding | None:
        if self.features is not None and feature not in self.features:
            return faults.OTHER_FEATURE
        return (
            faults.SMALL_SIDE if min(goes_left.sum(), (~goes_left).sum()) < self.min_leaf else None
        )


def admissible(
    X: Array,
    features: Iterable[int],
    thresholds: Callable[[Array], Array],
    min_leaf: int,
    gain: Callable[[Array], float],
) -> list[Candidate]:
    """The candidates with `min_leaf` rows on each side. `gain` takes the mask of left rows."""
    return [
        Candidate(feature, float(threshold), left, gain(left))
        for feature in features
        for threshold in thresholds(X[:, feature])
        if min_leaf <= np.count_nonzero(left := X[:, feature] <= threshold) <= len(X) - min_leaf
    ]


def is_same_split(actual: Any, expected: Any) -> bool:
    """Whether it is the reference's own `Split` or None, which needs no further judging."""
    if actual is None or expected is None:
        return actual is expected
    feature, threshold, gain = (as_number(part, "each part") for part in as_items(actual, 3))
    return (feature, threshold) == expected[:2] and close(gain, expected.gain)


def require_best_split(actual: Any, choice: Choice) -> None:
    if actual is None:
        choice.require_may_stop("the result is None")
    else:
        feature, threshold, gain = as_items(actual, 3)
        chosen = choice.require_among_best(feature, threshold, "the result")
        require_equal(gain, chosen.gain, "the gain of that split")


def is_same_tree(actual: Any, expected: Node) -> bool:
    """Whether it is the reference's own tree, which needs no further judging."""
    if not (isinstance(actual, Node) and isinstance(actual.value, float | int)):
        return False
    if not close(actual.value, expected.value) or actual.is_leaf != expected.is_leaf:
        return False
    mine = actual.feature, actual.threshold, actual.missing_left
    return actual.is_leaf or (
        all(isinstance(part, float | int) for part in mine)
        and mine == (expected.feature, expected.threshold, expected.missing_left)
        and is_same_tree(actual.left, expected.left)
        and is_same_tree(actual.right, expected.right)
    )


def require_greedy_tree(
    actual: Any,
    n: int,
    max_depth: int,
    value: Callable[[Array], float],
    choice: Callable[[Array], Choice],
    name: str = "root",
) -> None:
    """Every node must hold `value(rows)` and do what `choice(rows)` allows, for its own rows.

    `choice` is asked for each node above the depth limit: the node, then its left subtree, then
    its right, which is the order in which features are drawn.
    """

    def visit(actual: Any, rows: Array, depth: int, where: str) -> None:
        with AtNode(node := as_node(actual, where)):
            judge(node, rows, depth, where)

    def judge(node: Node, rows: Array, depth: int, where: str) -> None:
        require_equal(node.value, value(rows), f"the value of {where} ({len(rows)} rows)")
        if depth >= max_depth:
            require(
                node.is_leaf,
                f"{where} splits, but is at the depth limit of {max_depth}",
                finding=faults.TOO_DEEP,
            )
        elif node.is_leaf:
            choice(rows).require_may_stop(f"{where} is a leaf")
        else:
            missing_left = bool(as_number(node.missing_left, f"missing_left of {where}"))
            chosen = choice(rows).require_among_best(
                node.feature, node.threshold, where, missing_left
            )
            visit(node.left, rows[chosen.goes_left], depth + 1, f"{where}.left")
            visit(node.right, rows[~chosen.goes_left], depth + 1, f"{where}.right")

    visit(actual, np.arange(n), 0, name)


def _text(candidate: Candidate) -> str:
    return f"x[{candidate.feature}] <= {brief(candidate.threshold)}"
