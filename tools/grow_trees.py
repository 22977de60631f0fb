"""Regenerate the trees that `grovekit.grown` serves: `python -m tools.grow_trees`."""

import json
from typing import Any

from grovekit import Array, Node, datasets, grown
from solutions.hw1_trees import gini, grow_tree


def record(node: Node) -> Any:
    if node.is_leaf:
        return node.value
    return [node.value, node.feature, node.threshold, record(node.left), record(node.right)]


def grow(X: Array, y: Array) -> Any:
    return record(grow_tree(X, y, gini, max_depth=20))


def main() -> None:
    trees, folds = {}, {}
    for name in ("circle", "breast_cancer", "boundary_xor"):
        X, y, *_ = getattr(datasets, name)()
        trees[name] = grow(X, y)
        if name != "boundary_xor":
            folds[name] = [grow(X[~valid], y[~valid]) for valid in grown.validation_masks(len(y))]
    text = json.dumps({"trees": trees, "folds": folds}, separators=(",", ":"))
    grown.FILE.write_text(text + "\n", "utf-8")


if __name__ == "__main__":
    main()
