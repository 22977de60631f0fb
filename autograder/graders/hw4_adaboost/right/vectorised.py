"""hw4_adaboost with cumulative sums. It takes the last tie, and goes on at 0.5 when it may."""

import numpy as np

from grovekit import Node


def exponential_derivatives(y, score):
    h = 1 / np.exp(score) ** y
    return np.stack([np.where(y > 0, -h, h), h])


def best_stump(X, y, weights):
    order = np.argsort(X, axis=0)
    ordered = np.take_along_axis(X, order, axis=0)
    signed = y * weights / weights.sum()
    # The agreement of "+1 on the left" with the labels, which is 1 - 2 * its error.
    edges = 2 * np.cumsum(signed[order], axis=0)[:-1] - signed.sum()
    strengths = np.where(np.diff(ordered, axis=0) > 0, abs(edges), -1)
    feature, row = np.argwhere(strengths.max() - 1.8e-9 <= strengths.T)[-1]
    left = 1 if edges[row, feature] >= 0 else -1
    return Node(signed.sum(), feature, ordered[row, feature], Node(left), Node(-left))


def stump_weight(error):
    error = np.clip(error, 1e-10, 1 - 1e-10)
    return np.array((np.log1p(-error) - np.log(error)) / 2)


def reweight(weights, y, predictions, alpha):
    logs = np.log(weights) + 2 * alpha * (y != predictions)
    return np.exp(logs - np.logaddexp.reduce(logs))


def fit_adaboost(X, y, n_rounds):
    model, score = [], np.zeros(len(y))
    while len(model) < n_rounds:
        weights = np.exp(-y * score)
        stump = best_stump(X, y, weights)
        error = np.average(stump.predict(X) != y, weights=weights)
        if error >= 0.5 and not model:
            break
        model.append([stump_weight(error), stump])
        if error == 0:
            break
        score += model[-1][0] * stump.predict(X)
    return model


def margins(model, X, y):
    alphas, stumps = zip(*model, strict=True)
    return np.average([stump.predict(X) * y for stump in stumps], axis=0, weights=alphas)
