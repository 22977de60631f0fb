"""Right, with cumulative sums, other algebraic forms and types, and the last of tied splits."""

import numpy as np

from grovekit import Ensemble, Node, boosting_thresholds


def squared_derivatives(y, score):
    return [-(y - score), np.ones_like(y)]


def absolute_derivatives(y, score):
    return (score > y).astype(int) - (score < y), np.ones(y.shape, bool)


def huber_derivatives(y, score, delta=1.0):
    residual = y - score
    return np.stack([-np.sign(residual) * np.minimum(abs(residual), delta), np.ones_like(y)])


def logistic_derivatives(y, score):
    t = np.tanh(score / 2)
    return (1 + t) / 2 - y, np.clip((1 - t * t) / 4, 1e-6, None)


def log_odds(y):
    p = np.clip(np.count_nonzero(y) / y.size, 1e-6, 1 - 1e-6)
    return np.asarray(np.log(p) - np.log1p(-p))


def log_loss(y, score):
    return np.log1p(np.exp((1 - 2 * y) * score)).mean()


def leaf_value(g, h, lam):
    return -g.mean() / (h.mean() + lam / len(g))


def newton_gain(g, h, goes_left, lam):
    G, H = np.bincount(goes_left, g), np.bincount(goes_left, h)
    return G @ (G / (H + lam)) + G.sum() * leaf_value(g, h, lam)


def best_newton_split(X, g, h, lam, min_leaf, features=None):
    found = []
    for j in np.arange(X.shape[1]) if features is None else features:
        order = np.argsort(X[:, j])
        thresholds = boosting_thresholds(X[:, j])
        sizes = np.searchsorted(X[order, j], thresholds, side="right")
        allowed = np.minimum(sizes, len(g) - sizes) >= min_leaf
        G, H = np.cumsum(g[order]), np.cumsum(h[order])
        G_left, H_left = G[sizes[allowed] - 1], H[sizes[allowed] - 1]
        gains = G_left**2 / (H_left + lam) - G[-1] ** 2 / (H[-1] + lam)
        gains += (G[-1] - G_left) ** 2 / (H[-1] - H_left + lam)
        found += [[j, t, gain] for t, gain in zip(thresholds[allowed], gains, strict=True)]
    best = max((gain for *_, gain in found), default=0)
    if best <= 0:
        return None
    return max(split for split in found if split[2] >= best - 1e-10 * max(1, best))


def grow_newton_tree(X, g, h, max_depth, lam=1.0, min_leaf=5, max_features=None, rng=None):
    def grow(mask, levels):
        value = leaf_value(g[mask], h[mask], lam)
        if levels and mask.sum() // 2 >= min_leaf:
            drawn = (
                rng.choice(X.shape[1], size=max_features, replace=False) if max_features else None
            )
            if split := best_newton_split(X[mask], g[mask], h[mask], lam, min_leaf, drawn):
                j, threshold, _ = split
                above = X[:, j] > threshold
                children = [grow(mask & side, levels - 1) for side in (~above, above)]
                return Node(value, j, threshold, *children)
        return Node(np.asarray(value))

    return grow(np.ones(len(X), bool), max_depth)


def fit_boosting(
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
    total, trees = np.zeros(len(y)), ()
    for _ in range(n_trees):
        rows = slice(None)
        if subsample < 1:
            rows = np.sort(rng.permutation(len(y))[: max(int(len(y) * subsample), 2 * min_leaf)])
        g, h = derivatives(y[rows], base_score + learning_rate * total[rows])
        trees += (grow_newton_tree(X[rows], g, h, max_depth, lam, min_leaf, max_features, rng),)
        total += trees[-1].predict(X)
    return Ensemble(np.float64(base_score), np.float64(learning_rate), trees)


def staged_scores(model, X):
    steps = np.vstack([np.zeros(len(X)), *(tree.predict(X) for tree in model.trees)])
    return model.base_score + model.learning_rate * steps.cumsum(axis=0)


def early_stopping(losses, patience):
    lowest, rounds = np.minimum.accumulate(losses), np.arange(len(losses))
    best = np.maximum.accumulate(rounds * (np.diff(lowest, prepend=np.inf) < 0))
    last = np.append(np.flatnonzero(rounds - best >= patience), rounds[-1])[0]
    return np.array([best[last], last])


def fit_forest(X, y, n_trees, max_depth, min_leaf, rng):
    samples = [np.sort(rng.integers(len(y), size=len(y))) for _ in range(n_trees)]
    return tuple(
        grow_newton_tree(X[rows], -y[rows], np.ones_like(y), max_depth, 0, min_leaf)
        for rows in samples
    )


def bias_variance(predictions, truth):
    errors = predictions - truth
    bias_squared = np.square(errors.mean(axis=0)).mean()
    return np.array([bias_squared, np.square(errors - errors.mean(axis=0)).mean()])
