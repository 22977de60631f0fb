"""A beginner's loops, written from the docstrings alone and with no thought for speed."""

import math

import numpy as np

from grovekit import Ensemble, Node, Split, boosting_thresholds


def squared_derivatives(y, score):
    return np.array([score[i] - y[i] for i in range(len(y))]), np.array([1.0] * len(y))


def absolute_derivatives(y, score):
    return np.array(
        [1 if s > v else -1 if s < v else 0 for v, s in zip(y, score, strict=False)]
    ), np.array([1] * len(y))


def huber_derivatives(y, score, delta=1.0):
    return np.array(
        [max(-delta, min(delta, s - v)) for v, s in zip(y, score, strict=False)]
    ), np.array([1] * len(y))


def logistic_derivatives(y, score):
    g = []
    h = []
    for v, s in zip(y, score, strict=False):
        p = 1 / (1 + math.exp(-s)) if s >= 0 else math.exp(s) / (1 + math.exp(s))
        g.append(p - v)
        h.append(max(p * (1 - p), 1e-6))
    return np.array(g), np.array(h)


def log_odds(y):
    p = min(max(sum(y) / len(y), 1e-6), 1 - 1e-6)
    return math.log(p / (1 - p))


def log_loss(y, score):
    t = 0
    for v, s in zip(y, score, strict=False):
        p = 1 / (1 + math.exp(-s))
        t += -v * math.log(p + 1e-12) - (1 - v) * math.log(1 - p + 1e-12)
    return t / len(y)


def leaf_value(g, h, lam):
    return -sum(g) / (sum(h) + lam)


def newton_gain(g, h, goes_left, lam):
    a = b = c = d = 0
    for i in range(len(g)):
        if goes_left[i]:
            a += g[i]
            b += h[i]
        else:
            c += g[i]
            d += h[i]
    return a**2 / (b + lam) + c**2 / (d + lam) - sum(g) ** 2 / (sum(h) + lam)


def best_newton_split(X, g, h, lam, min_leaf, features=None):
    if features is None:
        features = range(X.shape[1])
    best = None
    for j in features:
        for t in boosting_thresholds(X[:, j]):
            m = []
            for i in range(len(g)):
                m.append(X[i][j] <= t)
            if sum(m) < min_leaf or len(g) - sum(m) < min_leaf:
                continue
            gain = newton_gain(g, h, np.array(m), lam)
            if gain > 0 and (best is None or gain > best.gain):
                best = Split(j, t, gain)
    return best


def grow_newton_tree(X, g, h, max_depth, lam=1.0, min_leaf=5, max_features=None, rng=None):
    v = leaf_value(g, h, lam)
    if max_depth == 0 or len(g) < 2 * min_leaf:
        return Node(v)
    f = None
    if max_features is not None:
        f = rng.choice(X.shape[1], max_features, replace=False)
    s = best_newton_split(X, g, h, lam, min_leaf, f)
    if s is None:
        return Node(v)
    left = [i for i in range(len(g)) if X[i][s.feature] <= s.threshold]
    right = [i for i in range(len(g)) if i not in left]
    return Node(
        v,
        s.feature,
        s.threshold,
        grow_newton_tree(
            X[left], g[left], h[left], max_depth - 1, lam, min_leaf, max_features, rng
        ),
        grow_newton_tree(
            X[right], g[right], h[right], max_depth - 1, lam, min_leaf, max_features, rng
        ),
    )


def one(t, x):
    while not t.is_leaf:
        t = t.left if x[t.feature] <= t.threshold else t.right
    return t.value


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
    n = len(y)
    score = [base_score] * n
    trees = []
    for _ in range(n_trees):
        g, h = derivatives(y, np.array(score))
        rows = list(range(n))
        if subsample < 1:
            rows = list(rng.permutation(n))[: max(int(n * subsample), 2 * min_leaf)]
        t = grow_newton_tree(X[rows], g[rows], h[rows], max_depth, lam, min_leaf, max_features, rng)
        trees.append(t)
        for i in range(n):
            score[i] += learning_rate * one(t, X[i])
    return Ensemble(base_score, learning_rate, trees)


def staged_scores(model, X):
    return np.array(
        [
            [
                model.base_score + model.learning_rate * sum(one(t, x) for t in model.trees[:m])
                for x in X
            ]
            for m in range(len(model.trees) + 1)
        ]
    )


def early_stopping(losses, patience):
    best = 0
    for m in range(len(losses)):
        if losses[m] < losses[best]:
            best = m
        if m - best >= patience:
            break
    return best, m


def fit_forest(X, y, n_trees, max_depth, min_leaf, rng):
    out = []
    for _ in range(n_trees):
        rows = rng.integers(0, len(X), len(X))
        out.append(
            grow_newton_tree(
                X[rows],
                np.array([-y[i] for i in rows]),
                np.array([1] * len(rows)),
                max_depth,
                0,
                min_leaf,
            )
        )
    return out


def bias_variance(predictions, truth):
    b = v = 0
    for i in range(len(truth)):
        col = [row[i] for row in predictions]
        m = sum(col) / len(col)
        b += (m - truth[i]) ** 2
        v += sum((c - m) ** 2 for c in col) / len(col)
    return b / len(truth), v / len(truth)
