"""Reference solutions for hw3_boosting. A function's signature and docstring are the task."""

from collections.abc import Callable, Sequence

import numpy as np

from grovekit import Array, Ensemble, Node, Split, boosting_thresholds


def squared_derivatives(y: Array, score: Array) -> tuple[Array, Array]:
    """`(g, h)` for the loss (score - y)^2 / 2: g = score - y, and h = 1 in every row.

    `y`, `score`, g and h all have shape (n,).
    """
    ### BEGIN SOLUTION
    return score - y, np.ones(len(y))
    ### END SOLUTION


def absolute_derivatives(y: Array, score: Array) -> tuple[Array, Array]:
    """`(g, h)` for the loss |score - y|: g = sign(score - y), which is 0 where they are equal.

    By convention h = 1 in every row. `y`, `score`, g and h all have shape (n,).
    """
    ### BEGIN SOLUTION
    return np.sign(score - y), np.ones(len(y))
    ### END SOLUTION


def huber_derivatives(y: Array, score: Array, delta: float = 1.0) -> tuple[Array, Array]:
    """`(g, h)` for Huber's loss: g = score - y, clipped to [-delta, delta], with `delta` > 0.

    By convention h = 1 in every row. `y`, `score`, g and h all have shape (n,).
    """
    ### BEGIN SOLUTION
    return np.clip(score - y, -delta, delta), np.ones(len(y))
    ### END SOLUTION


def logistic_derivatives(y: Array, score: Array) -> tuple[Array, Array]:
    """`(g, h)` for the logistic loss: g = p - y and h = max(p(1 - p), 1e-6).

    Here p = 1 / (1 + exp(-score)), and `y` holds 0.0 and 1.0. `y`, `score`, g and h all have
    shape (n,). Both g and h must be finite for any finite score, however large.
    """
    ### BEGIN SOLUTION
    # logaddexp(0, -score) is ln(1 + exp(-score)), computed without overflow.
    p = np.exp(-np.logaddexp(0, -score))
    return p - y, np.maximum(p * (1 - p), 1e-6)
    ### END SOLUTION


def log_odds(y: Array) -> float:
    """ln(p / (1 - p)), where p is the mean of `y` clipped to [1e-6, 1 - 1e-6].

    `y` has shape (n,), n >= 1, and holds 0.0 and 1.0.
    """
    ### BEGIN SOLUTION
    p = np.clip(y.mean(), 1e-6, 1 - 1e-6)
    return float(np.log(p / (1 - p)))
    ### END SOLUTION


def log_loss(y: Array, score: Array) -> float:
    """The mean over the rows of -y ln(p) - (1 - y) ln(1 - p), with p = 1 / (1 + exp(-score)).

    `y` holds 0.0 and 1.0, and `score` holds raw scores between -15 and 15, not probabilities.
    Both have shape (n,), n >= 1. The result is checked to 1e-5, so you may add 1e-12 inside
    each logarithm.
    """
    ### BEGIN SOLUTION
    # The same loss as ln(1 + exp(score)) - y * score, which never takes the logarithm of 0.
    return float(np.mean(np.logaddexp(0, score) - y * score))
    ### END SOLUTION


def leaf_value(g: Array, h: Array, lam: float) -> float:
    """-G / (H + lam), where G and H are the sums of `g` and `h`.

    `g` and `h` have shape (n,), n >= 1. Every h is positive, and `lam` >= 0.
    """
    ### BEGIN SOLUTION
    return -float(g.sum()) / (float(h.sum()) + lam)
    ### END SOLUTION


def newton_gain(g: Array, h: Array, goes_left: Array, lam: float) -> float:
    """G_L^2 / (H_L + lam) + G_R^2 / (H_R + lam) - G^2 / (H + lam), with no factor 1/2.

    G and H are the sums of `g` and `h`: over the left rows (L), the right rows (R) or all rows.
    The boolean array `goes_left`, shape (n,), marks the left rows. Neither side is empty.
    The result may be negative.
    """

    ### BEGIN SOLUTION
    def merit(g: Array, h: Array) -> float:
        return float(g.sum() ** 2 / (h.sum() + lam))

    return merit(g[goes_left], h[goes_left]) + merit(g[~goes_left], h[~goes_left]) - merit(g, h)
    ### END SOLUTION


def best_newton_split(
    X: Array,
    g: Array,
    h: Array,
    lam: float,
    min_leaf: int,
    features: Sequence[int] | Array | None = None,
) -> Split | None:
    """The admissible `Split(feature, threshold, gain)` of largest `newton_gain`, or None.

    `X` has shape (n, d); `g` and `h` have shape (n,). Search only the columns in `features`, a
    non-empty list, tuple or array of indices in any order, or every column if it is None. The
    split's feature is a column index of `X`.

    Feature j's candidates are `boosting_thresholds(X[:, j])`, and a row goes left when
    `X[i, j] <= threshold`. A candidate is admissible when each side has at least `min_leaf`
    (>= 1) rows. Return the candidate itself as the threshold. Return None if all of `g` is 0,
    or no admissible candidate has a gain above 0.

    Ties: any candidate within 1e-9 * max(1, best gain) of the best gain is right. If the best
    gain is within 1e-9 * max(1, G^2 / (H + lam)) of 0 (and `g` is not all 0), both it and None
    are right.
    """
    ### BEGIN SOLUTION
    columns = np.arange(X.shape[1]) if features is None else np.sort(features)
    candidates = [boosting_thresholds(X[:, j]) for j in columns]
    feature = columns.repeat([len(thresholds) for thresholds in candidates])
    threshold = np.concatenate(candidates)

    # A row of 0s and 1s per candidate, so that one product sums every candidate's left side.
    goes_left = X.T[feature] <= threshold[:, None]
    sums = goes_left @ np.array([g, h, np.ones(len(g))]).T
    (admissible,) = ((sums[:, 2] >= min_leaf) & (sums[:, 2] <= len(g) - min_leaf)).nonzero()
    if len(admissible) == 0:
        return None
    G, H = g.sum(), h.sum()
    G_left, H_left, _ = sums[admissible].T
    unsplit = G**2 / (H + lam)
    gains = G_left**2 / (H_left + lam) + (G - G_left) ** 2 / (H - H_left + lam) - unsplit

    # Gains that are equal on paper differ in their last bits, so compare with a tolerance.
    best = gains.max()
    if best <= 1e-9 * max(1, unsplit):
        return None
    first = (gains >= best - 1e-9 * max(1, best)).argmax()
    chosen = admissible[first]
    return Split(int(feature[chosen]), float(threshold[chosen]), float(gains[first]))
    ### END SOLUTION


def grow_newton_tree(
    X: Array,
    g: Array,
    h: Array,
    max_depth: int,
    lam: float = 1.0,
    min_leaf: int = 5,
    max_features: int | None = None,
    rng: np.random.Generator | None = None,
) -> Node:
    """The root `Node` of the tree that splits each node's own rows by `best_newton_split`.

    Every node, inner ones too, holds the `leaf_value` of its rows as its `value`. Depth counts
    splits: `max_depth=0` gives a leaf and 1 a stump. A node is a leaf at the depth limit, or
    when `best_newton_split` finds nothing. Ties are as in that function.

    With `max_features` (1 to d; `rng` is then given), each node that is shallower than
    `max_depth` and has at least `2 * min_leaf` rows makes one call of
    `rng.choice(d, max_features, replace=False)`, even if it ends as a leaf, and searches only
    those features. A node draws before its whole left subtree, and that before its right.
    Draw nothing else.
    """

    ### BEGIN SOLUTION
    def grow(X: Array, g: Array, h: Array, depth: int) -> Node:
        value = leaf_value(g, h, lam)
        if depth >= max_depth or len(g) < 2 * min_leaf:
            return Node(value)
        features = None
        if max_features is not None:
            assert rng is not None, "max_features needs rng"
            features = rng.choice(X.shape[1], max_features, replace=False).tolist()
        split = best_newton_split(X, g, h, lam, min_leaf, features)
        if split is None:
            return Node(value)
        feature, threshold, _ = split
        goes_left = X[:, feature] <= threshold
        goes_right = ~goes_left
        left = grow(X[goes_left], g[goes_left], h[goes_left], depth + 1)
        right = grow(X[goes_right], g[goes_right], h[goes_right], depth + 1)
        return Node(value, feature, threshold, left, right)

    return grow(X, g, h, 0)
    ### END SOLUTION


def fit_boosting(
    X: Array,
    y: Array,
    derivatives: Callable[[Array, Array], tuple[Array, Array]],
    base_score: float,
    n_trees: int,
    learning_rate: float,
    max_depth: int,
    lam: float = 1.0,
    min_leaf: int = 5,
    subsample: float = 1.0,
    max_features: int | None = None,
    rng: np.random.Generator | None = None,
) -> Ensemble:
    """The `Ensemble(base_score, learning_rate, trees)` after `n_trees` (>= 0) rounds.

    Every row's score starts at `base_score`, which may be an int. A round grows one tree with
    `grow_newton_tree` on the `(g, h)` of `derivatives(y, score)`, then adds `learning_rate`
    times the tree's prediction to every row's score. The stored trees' values do not include
    the learning rate. Ties are as in `best_newton_split`.

    With `subsample` < 1, each round first calls `rng.permutation(n)`, n being the number of
    rows in `X`, and grows its tree only on the rows named by the first
    `max(int(n * subsample), 2 * min_leaf)` entries. All n scores are still updated. The same
    `rng` then makes that tree's draws for `max_features`. Draw nothing else. `rng` is given
    whenever a draw is needed.
    """
    ### BEGIN SOLUTION
    n = len(y)
    score = np.full(n, float(base_score))
    trees = []
    for _ in range(n_trees):
        g, h = derivatives(y, score)
        rows = np.arange(n)
        if subsample < 1:
            assert rng is not None, "subsample needs rng"
            rows = rng.permutation(n)[: max(int(n * subsample), 2 * min_leaf)]
        tree = grow_newton_tree(
            X[rows], g[rows], h[rows], max_depth, lam, min_leaf, max_features, rng
        )
        trees.append(tree)
        score = score + learning_rate * tree.predict(X)
    return Ensemble(base_score, learning_rate, trees)
    ### END SOLUTION


def staged_scores(model: Ensemble, X: Array) -> Array:
    """The scores of the n rows of `X` after each round, shape (len(model.trees) + 1, n).

    Row m is `base_score` plus `learning_rate` times the sum of the first m trees' predictions,
    so row 0 is all `base_score`, which may be an int. The model may have no trees.
    """
    ### BEGIN SOLUTION
    stages = [np.full(len(X), float(model.base_score))]
    for tree in model.trees:
        stages.append(stages[-1] + model.learning_rate * tree.predict(X))
    return np.array(stages)
    ### END SOLUTION


def early_stopping(losses: Sequence[float] | Array, patience: int) -> tuple[int, int]:
    """`(best_round, last_round)`: the round to keep, and the round at which training stops.

    `losses[m]` is the validation loss after m trees, from m = 0; there is at least one. Read
    them in order. A loss strictly lower than all before it makes m the best round. Then stop
    if m - best_round >= `patience` (>= 1), or else at the last loss. Nothing after the stop
    counts. Both results are indices into `losses`.
    """
    ### BEGIN SOLUTION
    best_round = 0
    for m, loss in enumerate(losses):
        if loss < losses[best_round]:
            best_round = m
        if m - best_round >= patience:
            return best_round, m
    return best_round, len(losses) - 1
    ### END SOLUTION


def fit_forest(
    X: Array, y: Array, n_trees: int, max_depth: int, min_leaf: int, rng: np.random.Generator
) -> list[Node]:
    """A list of `n_trees` trees from `grow_newton_tree`, each on its own bootstrap sample.

    Use g = -y, h = 1 and lam = 0, and search every feature. For each tree in turn, draw its
    rows with one call of `rng.integers(0, n, n)`, n being the number of rows in `X`. Draw
    nothing else. Ties are as in `best_newton_split`.
    """
    ### BEGIN SOLUTION
    n = len(y)
    trees = []
    for _ in range(n_trees):
        rows = rng.integers(0, n, n)
        trees.append(grow_newton_tree(X[rows], -y[rows], np.ones(n), max_depth, 0.0, min_leaf))
    return trees
    ### END SOLUTION


def bias_variance(predictions: Array, truth: Array) -> tuple[float, float]:
    """`(bias_squared, variance)` of repeated fits, each averaged over the n points.

    `predictions` has shape (repeats, n), one row per fit, and `truth` has shape (n,). A point's
    bias is the mean of its predictions minus its truth. Its variance is the mean squared
    deviation of its predictions from their mean (divisor repeats, not repeats - 1).
    """
    ### BEGIN SOLUTION
    bias = predictions.mean(axis=0) - truth
    return float(np.mean(bias**2)), float(predictions.var(axis=0).mean())
    ### END SOLUTION
