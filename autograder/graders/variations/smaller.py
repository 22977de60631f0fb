"""Smaller and plainer forms of a call, so that feedback can show one to work by hand."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from graders.variations.arguments import Arguments, has_thresholds, is_grown, row_count, with_rows
from grovekit import Array, Ensemble, Node

_LEAST = {"n_trees": 1, "n_rounds": 1, "max_depth": 1, "min_leaf": 1, "patience": 1}
_LISTS = ("trees", "model", "folds", "alphas", "losses", "edges", "features")
_POSITIVE = ("h", "weights")
_REAL = ("X", "x", "y", "g", "score", "losses", "predictions", "truth", "error")


def smaller(task: str, arguments: Arguments) -> Iterator[Arguments]:
    """One step from `arguments`, the boldest steps first. The task's docstring allows them all."""
    for step in (_lower_settings, _fewer_columns, _fewer_items, _fewer_rows, _smaller_trees):
        yield from (call for call in step(arguments) if _is_allowed(task, call))
    if not has_thresholds(arguments):
        yield from (call for call in _plainer_numbers(arguments) if _is_allowed(task, call))


def _is_allowed(task: str, a: Arguments) -> bool:
    """What a docstring demands beyond what every step keeps, and that rounding decides nothing."""
    spreads = (np.asarray(a[name]) for name in ("y", "predictions") if len(a.get(name, ())))
    if any(0 < np.ptp(values) < 1e-4 * abs(values).max() for values in spreads):
        return False
    match task:
        case "newton_gain":
            return bool(a["goes_left"].any() and not a["goes_left"].all())
        case "best_stump" | "fit_adaboost":
            return bool(np.ptp(a["X"], axis=0).any())
        case "best_histogram_split":
            return bool(a["histogram"][:, 2].any())
        case "prune":
            total, is_exact = _least_total(a["tree"], a["X"], a["y"], a["alpha"], a["cost"])
            return is_exact or not np.isnan(total)
        case "feature_importances":
            return _every_split_gains(a["tree"], a["X"], a["y"], a["criterion"])
    return True


def _least_total(node: Node, X: Array, y: Array, alpha: float, cost: Any) -> tuple[float, bool]:
    """The best subtree's cost-complexity, NaN if any node ties; and whether no formula rounds.

    That holds when every node's size is a power of two.
    """
    as_leaf, is_exact = cost(y) + alpha, len(y).bit_count() == 1
    if node.is_leaf:
        return as_leaf, is_exact
    left = X[:, node.feature] <= node.threshold
    sides = (node.left, left), (node.right, ~left)
    totals, are_exact = zip(
        *(_least_total(n, X[r], y[r], alpha, cost) for n, r in sides), strict=True
    )
    least = min(as_leaf, sum(totals)) if abs(as_leaf - sum(totals)) > 1e-9 else np.nan
    return least, is_exact and all(are_exact)


def _every_split_gains(node: Node, X: Array, y: Array, criterion: Any) -> bool:
    if node.is_leaf:
        return True
    left = X[:, node.feature] <= node.threshold
    sides = (node.left, left), (node.right, ~left)
    gain = criterion(y) - sum(rows.mean() * criterion(y[rows]) for _, rows in sides)
    return gain > 1e-9 and all(_every_split_gains(n, X[r], y[r], criterion) for n, r in sides)


def _kept(count: int) -> Iterator[Array]:
    """The indices left when a half, then a quarter, and at last a single one is taken away."""
    size = count // 2
    while size:
        for start in range(0, count, size):
            yield np.delete(np.arange(count), slice(start, start + size))
        size //= 2


def _lower_settings(a: Arguments) -> Iterator[Arguments]:
    for name, least in _LEAST.items():
        value = a.get(name, least)
        lower = {least, value // 2, value - 1}
        yield from (a | {name: other} for other in sorted(lower) if least <= other < value)
    # Where quantiles are needed, the number of bins is promised to be a power of two.
    yield from (a | {"max_bins": bins} for bins in (2, 4) if bins < a.get("max_bins", 0))


def _fewer_rows(a: Arguments) -> Iterator[Arguments]:
    yield from (with_rows(a, rows) for rows in _kept(row_count(a)))
    for i, fold in enumerate(a.get("folds", ())):
        for rows in _kept(len(fold.y_valid)):
            less = fold._replace(X_valid=fold.X_valid[rows], y_valid=fold.y_valid[rows])
            yield a | {"folds": [*a["folds"][:i], less, *a["folds"][i + 1 :]]}


def _fewer_columns(a: Arguments) -> Iterator[Arguments]:
    if "X" not in a or any(name in a for name in ("tree", "trees", "model")):
        return
    for columns in map(list, _kept(a["X"].shape[1])):
        less = a | {"X": a["X"][:, columns]}
        if a.get("max_features"):
            less["max_features"] = min(a["max_features"], len(columns))
        if a.get("features") is not None:
            if not set(a["features"]) <= set(columns):
                continue
            less["features"] = _like(a["features"], [columns.index(j) for j in a["features"]])
        if "feature" in a:
            if a["feature"] not in columns:
                continue
            less["feature"] = columns.index(a["feature"])
        yield less


def _fewer_items(a: Arguments) -> Iterator[Arguments]:
    for name in _LISTS:
        if isinstance(value := a.get(name), Ensemble):
            for kept in _kept(len(value.trees)):
                yield a | {name: replace(value, trees=[value.trees[i] for i in kept])}
        elif value is not None:
            yield from (a | {name: _like(value, [value[i] for i in k])} for k in _kept(len(value)))
    if "truth" in a:
        yield from (a | {"predictions": a["predictions"][k]} for k in _kept(len(a["predictions"])))
    if histograms := [name for name in ("histogram", "parent", "child") if name in a]:
        # The last bin, of the missing rows, stays.
        for kept in _kept(len(a[histograms[0]]) - 1):
            yield a | {name: a[name][[*kept, -1]] for name in histograms}


def _like(sequence: Any, items: list[Any]) -> Any:
    """A list, a tuple or an array, as `sequence` is, since that may be what goes wrong."""
    return np.array(items) if isinstance(sequence, np.ndarray) else type(sequence)(items)


def _smaller_trees(a: Arguments) -> Iterator[Arguments]:
    if "tree" not in a:
        return
    if not (is_grown(a) or a["tree"].is_leaf):
        yield from (a | {"tree": child} for child in (a["tree"].left, a["tree"].right))
    yield from (a | {"tree": tree} for tree in _with_one_collapsed(a["tree"]))


def _with_one_collapsed(node: Node) -> Iterator[Node]:
    if not node.is_leaf:
        yield Node(node.value)
        yield from (replace(node, left=less) for less in _with_one_collapsed(node.left))
        yield from (replace(node, right=less) for less in _with_one_collapsed(node.right))


def _plainer_numbers(a: Arguments) -> Iterator[Arguments]:
    for name in (name for name in (*_POSITIVE, *_REAL) if name in a):
        values = np.asarray(a[name], dtype=float)
        forms = [values.round() + 0.0, values.round(1) + 0.0]  # adding 0.0 turns -0.0 into 0.0
        if name in _POSITIVE:
            forms = [form for form in (np.ones_like(values), *forms) if form.all()]
        elif name in ("X", "x") and values.size:
            forms.insert(0, np.apply_along_axis(_ranks, 0, values))
        elif np.min(abs(values), initial=np.inf) > 100:
            forms.insert(0, values - values.min(initial=np.inf))
        for form in forms:
            if np.array_equal(form, values, equal_nan=True):
                break
            yield a | {name: form if isinstance(a[name], np.ndarray) else form.tolist()}


def _ranks(x: Array) -> Array:
    """1, 2, 3 and so on, with the same order, repeats and holes."""
    return np.where(np.isnan(x), np.nan, 1.0 + np.searchsorted(np.unique(x), x))
