"""What may be special about a call, and the same call without it.

A circumstance is named as a cause if every failed call has it, and they pass without it.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from graders.variations.arguments import (
    Arguments,
    has_thresholds,
    nodes_in,
    row_count,
    with_nodes,
    with_rows,
)
from grovekit import Array, Node
from grovekit.compare import Finding

Circumstance = tuple[Finding, Arguments | None]
"""With None it cannot be taken away, and counts only if many of the calls that have it fail."""

_MAY_BE_INTS = ("base_score", "learning_rate", "alpha", "lam", "delta", "min_gain", "threshold")
_REAL_TARGETS: tuple[str, ...] = ("y", "g")
_MEASURED = ("X", "x", "y", "g", "h", "score", "weights", "losses", "predictions")

_PLAIN_SETTINGS: dict[str, tuple[Any, str]] = {
    "features": (None, "given"),
    "max_features": (None, "given"),
    "subsample": (1.0, "below 1"),
    "min_gain": (0.0, "above 0"),
    "delta": (1.0, "not 1"),
    "min_leaf": (1, "above 1"),
    "lam": (0.0, "above 0"),
}


def circumstances(a: Arguments) -> Iterator[Circumstance]:
    """Those of this call, the most particular first."""
    for kind in (
        _too_little,
        _types,
        _equalities,
        _scales,
        _zeros,
        _data,
        _settings,
        _trees,
        _sizes,
    ):
        yield from kind(a)


def _when(label: str, text: str, without: Arguments | None = None) -> Circumstance:
    return Finding(f"when:{label}", text), without


def _too_little(a: Arguments) -> Iterator[Circumstance]:
    for name, value in a.items():
        if isinstance(value, list | np.ndarray) and len(value) == 0:
            yield _when(f"empty:{name}", f"`{name}` is empty")
    if "goes_left" in a and a["goes_left"].all() == a["goes_left"].any():
        yield _when("empty_side", "one side of the split is empty")
    if "tree" in a and a["tree"].is_leaf:
        yield _when("leaf", "the tree is a single leaf")
    if hasattr(a.get("model"), "trees") and not a["model"].trees:
        yield _when("no_trees", "the model has no trees")
    for name in ("n_trees", "n_rounds", "max_depth"):
        if a.get(name) == 0:
            yield _when(f"zero:{name}", f"`{name}` is 0")
    if row_count(a) == 1:
        yield _when("one_row", "there is a single row", with_rows(a, np.zeros(2, int)))


def _types(a: Arguments) -> Iterator[Circumstance]:
    for name in _MAY_BE_INTS:
        if type(a.get(name)) is int:
            yield _when(f"int:{name}", f"`{name}` is an int", a | {name: float(a[name])})
    if type(getattr(a.get("model"), "base_score", None)) is int:
        model = replace(a["model"], base_score=float(a["model"].base_score))
        yield _when("int:base_score", "`base_score` is an int", a | {"model": model})
    for name in ("features", "losses", "alphas"):
        if isinstance(a.get(name), np.ndarray | tuple):
            listed = a | {name: np.asarray(a[name]).tolist()}
            yield _when(f"not_list:{name}", f"`{name}` is not a list", listed)


def _equalities(a: Arguments) -> Iterator[Circumstance]:
    """Each is taken away by a nudge that is too small to change anything else."""
    name = "X" if "X" in a else "x"
    values = a.get(name, ())
    thresholds = [node.threshold for node in nodes_in(a) if not node.is_leaf]
    if np.isin(values, [*thresholds, *a.get("edges", ()), a.get("threshold", np.nan)]).any():
        lower = a | {name: np.nextafter(values, -np.inf)}
        yield _when("on_threshold", "a value lies exactly on a threshold", lower)
    if any(node.value == 0.5 for node in nodes_in(a) if node.is_leaf):
        lower = {name: with_nodes(value, _under_a_half) for name, value in a.items()}
        yield _when("half", "a tree predicts exactly 0.5", lower)
    if "score" in a and (a["score"] == a["y"]).any():
        yield _when("perfect", "a score equals its target", a | {"score": a["score"] + 1e-9})
    if "alpha" in a and "tree" in a:
        text = "`alpha` lies exactly on a tie between two subtrees"
        yield _when("alpha_tie", text, a | {"alpha": a["alpha"] + 1e-8})
    if "losses" in a and len(set(a["losses"])) < len(a["losses"]):
        rising = np.add(a["losses"], 1e-9 * np.arange(len(a["losses"]))).tolist()
        yield _when("equal_losses", "two losses are equal", a | {"losses": rising})
    if "delta" in a and (abs(a["score"] - a["y"]) == a["delta"]).any():
        text = "a residual is exactly `delta`"
        yield _when("on_delta", text, a | {"delta": a["delta"] + 1e-9})
    if isinstance(model := a.get("model"), list) and len(dict(model)) < len(model):
        apart = [(alpha + 1e-9 * i, stump) for i, (alpha, stump) in enumerate(model)]
        yield _when("equal_alphas", "two stumps have the same alpha", a | {"model": apart})
    if "trees" in a and len(a["trees"]) % 2 == 0:
        odd = a | {"trees": [*a["trees"], Node(0.0)]}
        yield _when("even_vote", "the number of trees is even", odd)


def _under_a_half(node: Node) -> Node:
    return replace(node, value=0.5 - 1e-9) if node.value == 0.5 else node


def _scales(a: Arguments) -> Iterator[Circumstance]:
    for name in (name for name in _MEASURED if name in a):
        values = np.asarray(a[name], dtype=float)
        present = np.unique(values[~np.isnan(values)])
        if not present.any() or (name in ("X", "x") and has_thresholds(a)):
            continue
        largest, spread = abs(present).max(), np.ptp(present)
        if 0 < spread < 1e-4 * largest:
            text = f"the values of `{name}` are very close together for their size"
            yield _when(f"close:{name}", text, a | {name: (values - present[0]) / spread + 1})
        elif largest <= 0.05 or largest >= (10 if name == "score" else 500):
            size = "tiny" if largest < 1 else "large"
            text = f"`{name}` holds {size} numbers"
            yield _when(f"{size}:{name}", text, a | {name: values * (4 / largest)})


def _zeros(a: Arguments) -> Iterator[Circumstance]:
    if "g" in a and not a["g"].any():
        ramp = np.arange(len(a["g"])) - 0.75
        yield _when("zero:g", "all of `g` is 0", a | {"g": ramp})
    if "y" in a and len(set(a["y"])) == 1:
        yield _when("pure", "all of `y` is equal")
    if "predictions" in a and "y" in a and len(set(a["predictions"] * a["y"])) == 1:
        yield _when("all_alike", "the predictions are all right, or all wrong")
    if list(a) == ["y"] and set(a["y"]) == {0, 1} and a["y"].mean() == 0.5:
        yield _when("even_classes", "the two classes are equally large")
    for name in _REAL_TARGETS:
        if name not in a or set(a[name]) <= {0, 1} or set(a[name]) <= {-1, 1}:
            continue
        nudged = a | {name: a[name] + 1e-9}
        if a[name].sum() == 0:
            yield _when(f"zero_sum:{name}", f"`{name}` sums to 0", nudged)
        if not a[name].all():
            yield _when(f"a_zero:{name}", f"`{name}` holds a 0", nudged)
    for name in ("lam", "alpha", "base_score", "learning_rate", "error"):
        if a.get(name) == 0:
            yield _when(f"zero:{name}", f"`{name}` is 0", a | {name: 1e-3})
    if "histogram" in a and not (is_filled := a["histogram"][:-1, 2] > 0).all():
        filled = a | {"histogram": a["histogram"][[*is_filled, True]]}
        yield _when("empty_bin", "a bin is empty", filled)


def _data(a: Arguments) -> Iterator[Circumstance]:
    if row_count(a) and ("X" in a or "x" in a):
        yield from _of_features(a, "X" if "X" in a else "x")
    if "histogram" in a and a["histogram"][-1, 2]:
        none = a | {"histogram": np.vstack([a["histogram"][:-1], np.zeros(3)])}
        yield _when("missing", "some values are missing", none)
    if "weights" in a and abs(a["weights"].sum() - 1) > 1e-9:
        shares = a | {"weights": a["weights"] / a["weights"].sum()}
        yield _when("weights_total", "the weights do not sum to 1", shares)
    for name in ("alphas", "features"):
        if a.get(name) is not None and list(a[name]) != sorted(a[name]):
            text = f"`{name}` is not in ascending order"
            yield _when(f"unsorted:{name}", text, a | {name: sorted(a[name])})
    for name in ("alpha", "g"):
        if name in a and np.min(a[name]) < 0 and (name == "alpha" or "X" not in a):
            text = f"`{name}` is negative"
            yield _when(f"negative:{name}", text, a | {name: abs(a[name])})


def _settings(a: Arguments) -> Iterator[Circumstance]:
    for name, (plain, text) in _PLAIN_SETTINGS.items():
        if name in a and not np.array_equal(a[name], plain):
            yield _when(f"set:{name}", f"`{name}` is {text}", a | {name: plain})


def _trees(a: Arguments) -> Iterator[Circumstance]:
    splits = [node for node in nodes_in(a) if not node.is_leaf]
    if "tree" in a and len({node.feature for node in splits}) < len(splits):
        yield _when("feature_again", "the tree splits on one feature more than once")
    if any(node.feature for node in splits):
        first = {name: with_nodes(value, _on_the_first_feature) for name, value in a.items()}
        yield _when("other_feature", "a split is on another feature than the first", first)


def _on_the_first_feature(node: Node) -> Node:
    return node if node.is_leaf else replace(node, feature=0)


def _sizes(a: Arguments) -> Iterator[Circumstance]:
    """Each size is named from the call's own downwards, so the largest that all share is found."""
    model = getattr(a.get("model"), "trees", a.get("model"))
    trees = a.get("trees", model or ())
    is_searched = "X" in a and not nodes_in(a)
    sizes = {
        "trees": ("there are {} trees or more", 2, a.get("n_trees", len(trees))),
        "rounds": ("there are {} rounds or more", 2, a.get("n_rounds", 0)),
        "depth": ("a tree is {} or more splits deep", 2, max(map(_depth, nodes_in(a)), default=0)),
        "max_depth": ("`max_depth` is {} or more", 2, a.get("max_depth", 0)),
        "features": ("there are {} features or more", 2, a["X"].shape[1] if is_searched else 0),
        "bins": ("`max_bins` is {} or more", 4, a.get("max_bins", 0)),
        "rows": ("there are {} rows or more", 8, row_count(a)),
    }
    for label, (text, least, size) in sizes.items():
        for count in range(min(size, 300), least - 1, -1):
            yield _when(f"{label}>={count}", text.format(count))


def _depth(node: Node) -> int:
    return 0 if node.is_leaf else 1 + max(_depth(node.left), _depth(node.right))


def _of_features(a: Arguments, name: str) -> Iterator[Circumstance]:
    def each(change: Callable[[Array], Any]) -> Arguments:
        return a | {name: np.apply_along_axis(change, 0, a[name])}

    columns = a[name].reshape(len(a[name]), -1).T
    distinct = [len(np.unique(x[~np.isnan(x)])) for x in columns]
    if max(distinct) > 24:
        yield _when("many_values", "a feature has many distinct values (here more than 24)")
    if min(distinct) == 0:
        yield _when("all_missing", "a feature is missing in every row")
    if np.isnan(columns).any():
        yield _when("missing", "some values are missing", each(_filled))
    if has_thresholds(a) and "feature" not in a:
        return
    if min(distinct) == 1:
        yield _when("constant", "a feature is constant", each(_spread_if_constant))
    if any(len(set(x)) < len(x) for x in columns):
        yield _when("repeats", "a feature has repeated values", each(_spread))
    if name == "x" and (np.diff(a["x"]) < 0).any():
        yield _when("unsorted", "`x` is not sorted", with_rows(a, np.argsort(a["x"])))
    if (columns < 0).any() and "threshold" not in a:
        yield _when(
            "negative", "a feature has negative values", each(lambda x: x - np.nanmin(x) + 1)
        )


def _filled(x: Array) -> Array:
    return np.where(np.isnan(x), np.nanmax(x, initial=0) + 1, x)


def _spread(x: Array) -> Array:
    """With repeated values a little apart, and every other order as it was."""
    gaps = np.diff(np.unique(x[~np.isnan(x)]))
    spread: Array = x - np.arange(len(x)) * gaps.min(initial=1) / (100 * len(x))
    return spread


def _spread_if_constant(x: Array) -> Array:
    return _spread(x) if len(np.unique(x[~np.isnan(x)])) == 1 else x
