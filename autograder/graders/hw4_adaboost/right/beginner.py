"""A beginner's loops, written from the docstrings alone and with no thought for speed."""

import math

import numpy as np

from grovekit import Node


def exponential_derivatives(y, score):
    return np.array([-a * math.exp(-a * s) for a, s in zip(y, score, strict=False)]), np.array(
        [math.exp(-a * s) for a, s in zip(y, score, strict=False)]
    )


def best_stump(X, y, weights):
    best = least = None
    for j in range(X.shape[1]):
        for t in sorted(set(X[:, j]))[:-1]:
            for s in [-1, 1]:
                e = 0
                for i in range(len(y)):
                    p = s if X[i][j] <= t else -s
                    if p != y[i]:
                        e += weights[i]
                e = e / sum(weights)
                if best is None or e < least:
                    least = e
                    best = Node(0, j, t, Node(s), Node(-s))
    return best


def stump_weight(error):
    error = min(max(error, 1e-10), 1 - 1e-10)
    return 0.5 * math.log((1 - error) / error)


def reweight(weights, y, predictions, alpha):
    w = [weights[i] * math.exp(-alpha * y[i] * predictions[i]) for i in range(len(y))]
    return np.array([v / sum(w) for v in w])


def fit_adaboost(X, y, n_rounds):
    w = np.array([1 / len(y)] * len(y))
    model = []
    for _ in range(n_rounds):
        s = best_stump(X, y, w)
        p = s.predict(X)
        e = sum(w[i] for i in range(len(y)) if p[i] != y[i])
        if e >= 0.5:
            break
        model.append((stump_weight(e), s))
        if e == 0:
            break
        w = reweight(w, y, p, stump_weight(e))
    return model


def margins(model, X, y):
    return np.array(
        [
            y[i] * sum(a * s.predict(X[i : i + 1])[0] for a, s in model) / sum(a for a, s in model)
            for i in range(len(y))
        ]
    )
