"""What makes a Newton split, a tree and an ensemble right, whichever way their ties fell."""

import numpy as np

from graders import greedy
from graders.remembering import remembered
from grovekit import Ensemble, boosting_thresholds
from grovekit.compare import Mismatch, as_items, as_number, require_equal
from grovekit.literal import brief
from solutions.hw3_boosting import leaf_value, newton_gain


def pair_of(first, second):
    """For a result of two parts, so that a message can say which is wrong."""

    def verify(actual, expected, *_, **__):
        for got, want, name in zip(as_items(actual, 2), expected, (first, second), strict=True):
            require_equal(got, want, name)

    return verify


def choice(X, g, h, lam, min_leaf, features=None):
    return choice_among(X, g, h, lam, min_leaf, None if features is None else np.sort(features))


@remembered
def choice_among(X, g, h, lam, min_leaf, features):
    searched = range(X.shape[1]) if features is None else features.tolist()
    among = "" if features is None else f" among the features to search there, {searched}"
    candidates = greedy.admissible(
        X, searched, boosting_thresholds, min_leaf, lambda left: newton_gain(g, h, left, lam)
    )
    return greedy.Choice(
        X,
        candidates,
        scale=g.sum() ** 2 / (h.sum() + lam),
        no_split=f"no candidate{among and among + ','} leaves {min_leaf} or more rows on each side",
        not_admissible=f"is not a candidate with {min_leaf} or more rows on each side{among}",
        min_leaf=min_leaf,
        features=searched,
    )


def no_choice(X):
    return greedy.Choice(X, [], no_split="all of g is 0")


def right_split(actual, expected, X, g, h, lam, min_leaf, features=None):
    if not greedy.is_same_split(actual, expected):
        allowed = choice(X, g, h, lam, min_leaf, features) if g.any() else no_choice(X)
        greedy.require_best_split(actual, allowed)


def replay_tree(tree, name, X, g, h, max_depth, lam=1.0, min_leaf=5, max_features=None, rng=None):
    """Judge every node, advancing `rng` by the draws that this tree's own shape calls for."""

    def choice_at(rows):
        features = None
        if max_features is not None and len(rows) >= 2 * min_leaf:
            features = rng.choice(X.shape[1], max_features, replace=False)
        if not g.any():
            return no_choice(X[rows])
        return choice(X[rows], g[rows], h[rows], lam, min_leaf, features)

    greedy.require_greedy_tree(
        tree, len(g), max_depth, lambda rows: leaf_value(g[rows], h[rows], lam), choice_at, name
    )


def right_tree(actual, expected, *args, **kwargs):
    if not greedy.is_same_tree(actual, expected):
        replay_tree(actual, "root", *args, **kwargs)


def right_forest(actual, expected, X, y, n_trees, max_depth, min_leaf, rng):
    n = len(y)
    for i, tree in enumerate(as_items(actual, n_trees)):
        rows = rng.integers(0, n, n)
        if not greedy.is_same_tree(tree, expected[i]):
            replay_tree(tree, f"trees[{i}]", X[rows], -y[rows], np.ones(n), max_depth, 0, min_leaf)


def outputs(tree, X):
    """`tree.predict(X)` for a tree already judged, whose numbers may be of any accepted type."""
    if tree.is_leaf:
        return np.full(len(X), as_number(tree.value))
    goes_left = X[:, int(as_number(tree.feature))] <= as_number(tree.threshold)
    return np.where(goes_left, outputs(tree.left, X), outputs(tree.right, X))


def right_ensemble(
    actual,
    expected,
    X,
    y,
    derivatives,
    base_score,
    n_trees,
    learning_rate,
    max_depth,
    lam=1.0,
    min_leaf=5,
    subsample=1.0,
    max_features=None,
    rng=None,
):
    """Each tree must be right for the scores and draws that the student's earlier trees leave."""
    if not isinstance(actual, Ensemble):
        raise Mismatch(f"the result is {brief(actual, 120)}, but should be an Ensemble", actual)
    require_equal(actual.base_score, base_score, "its base_score")
    require_equal(actual.learning_rate, learning_rate, "its learning_rate")
    trees = as_items(actual.trees, n_trees, "its list of trees")
    if all(map(greedy.is_same_tree, trees, expected.trees, strict=False)):
        return
    n = len(y)
    score = np.full(n, float(base_score))
    for m, tree in enumerate(trees):
        g, h = derivatives(y, score)
        rows = np.arange(n)
        if subsample < 1:
            rows = rng.permutation(n)[: max(int(n * subsample), 2 * min_leaf)]
        sample = X[rows], g[rows], h[rows]
        replay_tree(tree, f"trees[{m}]", *sample, max_depth, lam, min_leaf, max_features, rng)
        score = score + learning_rate * outputs(tree, X)
