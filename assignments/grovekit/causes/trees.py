"""Where in its trees a result is wrong, and a drawing of that."""

import itertools
import math
from collections.abc import Iterator
from typing import Any

from grovekit.causes.comparisons import Comparison
from grovekit.compare import Finding, is_equal
from grovekit.literal import brief
from grovekit.records import Ensemble, Node

_MOST_LINES = 31
_TOO_RARE_FOR_CHANCE = 0.02
_SIDES = ("left", "right")
Turns = tuple[str, ...]
"""The way from a root to a node."""


def wrong_region(failed: list[Comparison]) -> Finding | None:
    """The part of a tree, or of a list of trees, to which every failed call's fault is confined."""
    places = [place for result in failed if (place := _first_wrong_node(result))]
    if len(places) < len(failed):
        return None
    if all(index > 0 for index, _ in places):
        return Finding("later_trees", "the first tree is right, and a later one is not")
    pairs = [
        (_trees(result.got)[index], tree)
        for result, (index, _) in zip(failed, places, strict=True)
        for tree in _trees(result.expected)[index : index + 1]
    ]
    wrong = [turns for mine, right in pairs for turns in _wrong_nodes(mine, right)]
    # The chance that a fault which is blind to the sides would strike under one side alone.
    chance = math.prod(1 - 0.5 ** len(turns) for turns in wrong)
    for side in _SIDES:
        if chance < _TOO_RARE_FOR_CHANCE and all(side in turns for turns in wrong):
            text = f"only nodes under a {side} branch are wrong: compare how you treat the sides"
            return Finding(f"{side}_side", text)
    if all(turns for _, turns in places):
        return Finding("below_root", "the root is right, but a node below it is not")
    return None


def side_by_side(result: Comparison) -> str:
    """The tree that holds the first wrong node, beside the right one. Empty if there is none."""
    place, mine, right = _first_wrong_node(result), _trees(result.got), _trees(result.expected)
    if place is None or place[0] >= len(right):
        return ""
    index, wrong = place
    rows = list(itertools.islice(_rows(right[index], mine[index], (), wrong), _MOST_LINES))
    number = "" if isinstance(result.expected, Node) else f" (tree {index})"
    rows.insert(0, (f"  expected{number}", "got (> marks the first wrong node)"))
    width = max(len(left) for left, _ in rows) + 3
    return "\n".join(f"{left:<{width}}{yours}".rstrip() for left, yours in rows)


def _rows(right: Any, mine: Any, turns: Turns, wrong: Turns) -> Iterator[tuple[str, str]]:
    """Both trees, node by node. Only the way to the wrong node is followed to any depth."""
    lead = "  " * len(turns) + (f"{turns[-1][0].upper()} " if turns else "")
    digits = 8 if turns == wrong else 4
    is_cut = len(turns) >= 3 and turns != wrong[: len(turns)]
    left, yours = (lead + _label(node, is_cut, digits) if node else "" for node in (right, mine))
    yield ("> " if turns == wrong else "  ") + left, yours
    for side in () if is_cut else _SIDES:
        children = _child(right, side), _child(mine, side)
        if any(children):
            yield from _rows(*children, (*turns, side), wrong)


def _label(node: Node, is_cut: bool, digits: int) -> str:
    def short(value: Any) -> str:
        return f"{value:.{digits}g}" if isinstance(value, float) else brief(value, 24)

    if node.is_leaf:
        return f"leaf {short(node.value)}"
    missing = " or NaN" if node.missing_left is True else ""
    question = f"x[{short(node.feature)}] <= {short(node.threshold)}{missing}"
    return f"{question} ({short(node.value)}){' ...' * is_cut}"


def _child(node: Node | None, side: str) -> Node | None:
    child = None if node is None or node.is_leaf else getattr(node, side)
    return child if isinstance(child, Node) else None


def _trees(value: Any) -> list[Node]:
    """The trees of a result, in order, whether it is a tree, a list or a model."""
    if isinstance(value, Ensemble):
        value = value.trees
    if isinstance(value, list | tuple):
        return [tree for item in value for tree in _trees(item)]
    return [value] if isinstance(value, Node) else []


def _first_wrong_node(result: Comparison) -> tuple[int, Turns] | None:
    if result.mismatch is None or result.mismatch.node is None:
        return None
    for index, tree in enumerate(_trees(result.got)):
        pending: list[tuple[Node, Turns]] = [(tree, ())]
        seen = set()  # a student's tree may contain itself
        while pending:
            node, turns = pending.pop()
            if node is result.mismatch.node:
                return index, turns
            seen.add(id(node))
            children = ((_child(node, side), (*turns, side)) for side in _SIDES[::-1])
            pending += [(child, way) for child, way in children if child and id(child) not in seen]
    return None


def _wrong_nodes(mine: Node | None, right: Node, turns: Turns = ()) -> Iterator[Turns]:
    """The highest nodes that differ."""
    fields = right.value, right.feature, right.threshold
    if mine is None or not is_equal((mine.value, mine.feature, mine.threshold), fields):
        yield turns
    elif not right.is_leaf:
        for side in _SIDES:
            yield from _wrong_nodes(_child(mine, side), getattr(right, side), (*turns, side))
