"""The credit that impurity gives to features, deserved or not."""

import numpy as np

from grovekit import datasets, tree_thresholds
from grovekit.experiments.hw1_trees.common import GROWING
from grovekit.experiments.runner import Exhibits, Mine, experiment
from grovekit.experiments.tables import Table


@experiment(*GROWING, "feature_importances")
def importance(mine: Mine) -> Exhibits:
    """Importances where only two of five features affect the label."""
    X, y = datasets.five_features()
    tree = mine.grow_tree(X, y, mine.gini, 6, 10)
    shares = np.asarray(mine.feature_importances(tree, X, y, mine.gini), dtype=float)
    yield Table(
        "Importance (max_depth 6, min_leaf 10)",
        ["feature", "true coefficient", "importance"],
        [[f"x{j}", coefficient, shares[j]] for j, coefficient in enumerate((2, 0.5, 0, 0, 0))],
        "importance",
        "Ties can move a little credit from one feature to another.",
    )


@experiment("gini", "split_gain", "best_split")
def cardinality_bias(mine: Mine) -> Exhibits:
    """The best gain of each of four features that say nothing about the label."""
    X, y = datasets.pure_noise()
    rows = []
    for j, label in enumerate(("2 values", "5 values", "50 values", "continuous")):
        split = mine.best_split(X[:, [j]], y, mine.gini)
        gain = 0.0 if split is None else float(split[2])
        rows.append([label, gain, len(tree_thresholds(X[:, j]))])
    columns = ["feature", "best Gini gain", "candidates"]
    yield Table("Gains on coin-flip labels", columns, rows, "cardinality_bias")
