"""hw2_pruning with masks and other formulas. Every tie that may go either way keeps its split."""

from dataclasses import replace

import numpy as np


def squared_cost(y):
    return np.sum(y**2) - np.sum(y) ** 2 / max(y.size, 1)


def error_cost(y):
    p = y.mean() if y.size else 0.0
    return np.array(y.size * min(p, 1 - p))


def walk(node, X=None, rows=None):
    """Each node with the mask of its rows, children before parents."""
    if not node.is_leaf:
        left = right = None
        if X is not None:
            rows = np.ones(len(X), bool) if rows is None else rows
            right = rows & (X[:, node.feature] > node.threshold)
            left = rows ^ right
        yield from walk(node.left, X, left)
        yield from walk(node.right, X, right)
    yield node, slice(None) if rows is None else rows


def count_leaves(tree):
    return np.sum([node.is_leaf for node, _ in walk(tree)])


def cost_complexity(tree, X, y, alpha, cost):
    costs = [cost(y[rows]) for node, rows in walk(tree, X) if node.is_leaf]
    return np.sum(costs) + alpha * len(costs)


def prune(tree, X, y, alpha, cost):
    done = []
    for node, rows in walk(tree, X):
        own = cost(y[rows])
        best = node, own + alpha, own % 1 == 0 and alpha % 0.25 == 0
        if not node.is_leaf:
            (right, b, right_exact), (left, a, left_exact) = done.pop(), done.pop()
            exact = best[2] and left_exact and right_exact
            if own + alpha <= a + b - (0 if exact else 5e-10):
                best = replace(node, feature=None), own + alpha, exact
            else:
                best = replace(node, left=left, right=right), a + b, exact
        done.append(best)
    return done[0][0]


def pruning_path(tree, X, y, cost):
    """The lower envelope of one line per leaf count, from the least cost at each count."""
    done = []
    for node, rows in walk(tree, X):
        least = np.array([cost(y[rows])], dtype=float)
        if not node.is_leaf:
            sums = np.add.outer(done.pop(), done.pop())[::-1]
            offsets = range(1 - sums.shape[0], sums.shape[1])
            least = np.append(least, [sums.diagonal(k).min() for k in offsets])
        done.append(least)
    least = done[0]
    path = [[0.0, np.argmax(least <= least.min() + 1e-10) + 1]]
    while (leaves := path[-1][1]) > 1:
        alphas = (least[: leaves - 1] - least[leaves - 1]) / np.arange(leaves - 1, 0, -1)
        path.append([alphas.min(), np.argmax(alphas <= alphas.min() + 1e-10) + 1])
    return np.array(path)


def choose_alpha(folds, alphas, cost):
    alphas = np.sort(alphas)
    correct = np.zeros(len(alphas))
    for tree, X, y, X_valid, y_valid in folds:
        shares = np.array([prune(tree, X, y, alpha, cost).predict(X_valid) for alpha in alphas])
        correct += ((shares > 0.5) == y_valid).sum(axis=1)
    return alphas[correct == correct.max()][-1]
