"""A right solution as a beginner would write it: plain loops and plain comparisons."""

import math

import numpy as np

from grovekit import Node


def exponential_derivatives(y, score):
    g = np.zeros(len(y))
    h = np.zeros(len(y))
    for i in range(len(y)):
        h[i] = math.exp(-y[i] * score[i])
        g[i] = -y[i] * h[i]
    return g, h


def predict_row(stump, x):
    if x[stump.feature] <= stump.threshold:
        return stump.left.value
    return stump.right.value


def weighted_error(stump, X, y, weights):
    error = 0.0
    for i in range(len(y)):
        if predict_row(stump, X[i]) != y[i]:
            error += weights[i]
    return error


def best_stump(X, y, weights):
    best = None
    best_error = math.inf
    for feature in range(X.shape[1]):
        for threshold in sorted(set(X[:, feature]))[:-1]:
            for left in (1, -1):
                stump = Node(0, feature, threshold, Node(left), Node(-left))
                error = weighted_error(stump, X, y, weights)
                if error < best_error:
                    best = stump
                    best_error = error
    return best


def stump_weight(error):
    if error < 1e-10:
        error = 1e-10
    if error > 1 - 1e-10:
        error = 1 - 1e-10
    return math.log((1 - error) / error) / 2


def reweight(weights, y, predictions, alpha):
    new_weights = []
    for i in range(len(y)):
        if predictions[i] == y[i]:
            new_weights.append(weights[i] * math.exp(-alpha))
        else:
            new_weights.append(weights[i] * math.exp(alpha))
    return np.array(new_weights) / sum(new_weights)


def fit_adaboost(X, y, n_rounds):
    weights = np.ones(len(y)) / len(y)
    model = []
    for _ in range(n_rounds):
        stump = best_stump(X, y, weights)
        error = weighted_error(stump, X, y, weights)
        if error >= 0.5:
            break
        alpha = stump_weight(error)
        model.append((alpha, stump))
        if error == 0:
            break
        predictions = np.array([predict_row(stump, x) for x in X])
        weights = reweight(weights, y, predictions, alpha)
    return model


def margins(model, X, y):
    total = sum(alpha for alpha, _ in model)
    result = np.zeros(len(y))
    for i in range(len(y)):
        vote = 0.0
        for alpha, stump in model:
            vote += alpha * predict_row(stump, X[i])
        result[i] = y[i] * vote / total
    return result
