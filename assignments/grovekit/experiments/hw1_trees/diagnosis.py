"""The lesson's trees at work on real measurements."""

from collections import Counter

import numpy as np

from grovekit import datasets
from grovekit.experiments.hw1_trees.common import VOTING
from grovekit.experiments.measures import accuracy
from grovekit.experiments.progress import CUT_SHORT, progress
from grovekit.experiments.runner import Exhibits, Mine, experiment
from grovekit.experiments.tables import Table
from grovekit.plots import draw_tree, panels

VOTERS = 15


@experiment(*VOTING, "decision_path", "feature_importances")
def breast_cancer(mine: Mine, row: int = 0, full: bool = False) -> Exhibits:
    """A tree to read, its reasons for test row number `row`, and a vote to compare it with."""
    X, y, X_test, y_test, features = datasets.breast_cancer()
    if row not in range(len(y_test)):
        yield f"Choose a row from 0 to {len(y_test) - 1}."
        return
    tree = mine.grow_tree(X, y, mine.gini, 3, 5)
    yield lambda: draw_tree(tree, features)

    x = X_test[row]
    yield Table(
        f"The path of test row {row}",
        ["feature", "this row", "threshold", "goes"],
        [
            [features[int(j)], x[int(j)], float(threshold), "left" if went_left else "right"]
            for j, threshold, went_left in mine.decision_path(tree, x)
        ],
        note=f"Of the training rows in its leaf, {tree.predict(x[None, :])[0]:.0%} are malignant. "
        f"This mass was {'malignant' if y_test[row] else 'benign'}.",
    )

    rng = np.random.default_rng(0)
    rounds = progress(range(VOTERS), "Bagging", None if full else 15)
    trees = [mine.fit_bagging(X, y, 1, 3, 5, rng)[0] for _ in rounds]
    if len(trees) < VOTERS:
        yield CUT_SHORT
    classes = {
        "always benign": np.zeros(len(y_test), dtype=bool),
        "the tree above": tree.predict(X_test) > 0.5,
        f"vote of {len(trees)} bootstrap trees": np.asarray(mine.majority_vote(trees, X_test)) > 0,
    }
    malignant = y_test == 1
    yield Table(
        f"On {len(y_test)} test rows, {malignant.sum()} of them malignant",
        ["model", "accuracy", "malignant missed", "false alarms"],
        [
            [name, accuracy(said, y_test), np.sum(malignant & ~said), np.sum(said & ~malignant)]
            for name, said in classes.items()
        ],
        note="Ties are common among 30 similar features, and can move these figures.",
    )
    roots = Counter(features[voter.feature] for voter in trees).most_common()
    yield Table("What the bootstrap trees ask first", ["root feature", "trees"], roots)

    def draw() -> None:
        shares = np.asarray(mine.feature_importances(tree, X, y, mine.gini), dtype=float)
        used = [j for j in np.argsort(shares) if shares[j] > 0]
        ax = panels(width=6, height=2.4)
        ax.bar_label(ax.barh([features[j] for j in used], shares[used]), fmt="%.3f", padding=3)
        ax.set(xlabel="importance in the single tree (the other features have 0)", xlim=(0, 1))

    yield draw
