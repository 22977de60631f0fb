"""Ways to misread an argument. A function whose results are right for the misread calls has one."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import combinations
from typing import Any

import numpy as np

from graders.variations.arguments import Arguments, with_nodes
from grovekit import Node
from grovekit.compare import Finding

Misreading = tuple[Finding, Callable[[Arguments], Arguments]]

_ARRAYS: dict[tuple[str, str], tuple[str, Callable[[Any], Any]]] = {
    ("h", "ones"): ("every hessian were 1", np.ones_like),
    ("weights", "ones"): ("all the weights were equal", np.ones_like),
    ("goes_left", "swapped"): ("left and right were swapped", np.logical_not),
    ("g", "negated"): ("`g` had the other sign", np.negative),
    ("X", "first"): ("`X` had only its first column", lambda X: X[:, :1]),
    ("X", "not_last"): ("`X` lacked its last column", lambda X: X[:, :-1]),
    ("X", "nan_zero"): ("NaN were 0", np.nan_to_num),
    ("x", "nan_zero"): ("NaN were 0", np.nan_to_num),
}


def misreadings(arguments: Arguments) -> Iterator[Misreading]:
    """Those that could apply to these arguments, the plainest first."""
    numbers = [name for name, value in arguments.items() if type(value) in (int, float)]
    for name in numbers:
        yield from _of_a_number(name, is_count=type(arguments[name]) is int)
    for name in ("features", "max_features"):
        if arguments.get(name) is not None:
            yield _changing(name, "none", f"`{name}` were None", lambda _: None)
    for (name, label), (text, change) in _ARRAYS.items():
        if name in arguments:
            yield _changing(name, label, text, change)
    # Only where no other argument has to stay as long as `x`.
    if {"x", "max_bins"} <= arguments.keys():
        yield _changing("x", "distinct", "each repeated value of `x` came only once", np.unique)
    for one, other in (*combinations(numbers, 2), ("y", "score"), ("g", "h")):
        if one in arguments and other in arguments:
            yield _swapping(one, other)
    yield _as_if("on_threshold", "a value equal to a threshold went right"), _with_lower_thresholds


def _of_a_number(name: str, is_count: bool) -> Iterator[Misreading]:
    yield _changing(name, "0", f"`{name}` were always 0", lambda _: 0)
    yield _changing(name, "1", f"`{name}` were always 1", lambda _: 1)
    if is_count:
        yield _changing(name, "+1", f"`{name}` were larger by 1", lambda value: value + 1)
        yield _changing(name, "-1", f"`{name}` were smaller by 1", lambda value: value - 1)
    yield _changing(name, "*2", f"`{name}` were twice as large", lambda value: value * 2)
    if not is_count:
        yield _changing(name, "/2", f"`{name}` were half as large", lambda value: value / 2)
        yield _changing(name, "abs", f"`{name}` were never negative", abs)


def _changing(name: str, label: str, text: str, change: Callable[[Any], Any]) -> Misreading:
    return _as_if(
        f"{name}:{label}", text
    ), lambda a: a if a[name] is None else a | {name: change(a[name])}


def _swapping(one: str, other: str) -> Misreading:
    finding = _as_if(f"{one}:{other}", f"`{one}` and `{other}` were swapped")
    return finding, lambda a: a | {one: a[other], other: a[one]}


def _as_if(label: str, text: str) -> Finding:
    return Finding(f"as_if:{label}", f"your results would be right if {text}")


def _with_lower_thresholds(a: Arguments) -> Arguments:
    def lower(threshold: Any) -> Any:
        return np.nextafter(threshold, -np.inf)

    def lowered(node: Node) -> Node:
        return node if node.is_leaf else replace(node, threshold=float(lower(node.threshold)))

    given = {name: lower(a[name]) for name in ("edges", "threshold") if name in a}
    return {name: with_nodes(value, lowered) for name, value in a.items()} | given
