"""Right, as a beginner would write it: loops over rows and candidates, and no tie tolerance."""

import math

import numpy as np

from grovekit import Ensemble, Node, boosting_thresholds


def sigmoid(z):
    if z >= 0:
        return 1 / (1 + math.exp(-z))
    return math.exp(z) / (1 + math.exp(z))


def gain_from_sums(G_left, H_left, G_right, H_right, lam):
    children = G_left**2 / (H_left + lam) + G_right**2 / (H_right + lam)
    return children - (G_left + G_right) ** 2 / (H_left + H_right + lam)


def squared_derivatives(y, score):
    g = []
    for i in range(len(y)):
        g.append(score[i] - y[i])
    return np.array(g), np.ones(len(y))


def absolute_derivatives(y, score):
    g = np.zeros(len(y))
    for i in range(len(y)):
        if score[i] > y[i]:
            g[i] = 1
        elif score[i] < y[i]:
            g[i] = -1
    return g, np.ones(len(y))


def huber_derivatives(y, score, delta=1.0):
    g = np.zeros(len(y))
    for i in range(len(y)):
        g[i] = max(-delta, min(delta, score[i] - y[i]))
    return g, np.ones(len(y))


def logistic_derivatives(y, score):
    g = np.zeros(len(y))
    h = np.zeros(len(y))
    for i in range(len(y)):
        p = sigmoid(score[i])
        g[i] = p - y[i]
        h[i] = max(p * (1 - p), 1e-6)
    return g, h


def log_odds(y):
    p = sum(y) / len(y)
    p = max(1e-6, min(1 - 1e-6, p))
    return math.log(p / (1 - p))


def log_loss(y, score):
    total = 0
    for i in range(len(y)):
        p = sigmoid(score[i])
        total -= y[i] * math.log(p + 1e-12) + (1 - y[i]) * math.log(1 - p + 1e-12)
    return total / len(y)


def leaf_value(g, h, lam):
    return -sum(g) / (sum(h) + lam)


def newton_gain(g, h, goes_left, lam):
    G_left = H_left = G_right = H_right = 0
    for i in range(len(g)):
        if goes_left[i]:
            G_left += g[i]
            H_left += h[i]
        else:
            G_right += g[i]
            H_right += h[i]
    return gain_from_sums(G_left, H_left, G_right, H_right, lam)


def best_newton_split(X, g, h, lam, min_leaf, features=None):
    if features is None:
        features = range(X.shape[1])
    g, h = g.tolist(), h.tolist()
    best = None
    best_gain = 0
    for feature in features:
        values = X[:, feature].tolist()
        for threshold in boosting_thresholds(X[:, feature]).tolist():
            goes_left = [value <= threshold for value in values]
            n_left = sum(goes_left)
            if n_left < min_leaf or len(values) - n_left < min_leaf:
                continue
            gain = newton_gain(g, h, goes_left, lam)
            if gain > best_gain:
                best = (feature, threshold, gain)
                best_gain = gain
    return best


def grow_newton_tree(X, g, h, max_depth, lam=1.0, min_leaf=5, max_features=None, rng=None):
    node = Node(leaf_value(g, h, lam))
    if max_depth == 0 or len(g) < 2 * min_leaf:
        return node
    features = None
    if max_features is not None:
        features = rng.choice(X.shape[1], max_features, replace=False)
    split = best_newton_split(X, g, h, lam, min_leaf, features)
    if split is None:
        return node
    node.feature = split[0]
    node.threshold = split[1]
    left = []
    right = []
    for i in range(len(g)):
        if X[i, node.feature] <= node.threshold:
            left.append(i)
        else:
            right.append(i)
    node.left = grow_newton_tree(
        X[left], g[left], h[left], max_depth - 1, lam, min_leaf, max_features, rng
    )
    node.right = grow_newton_tree(
        X[right], g[right], h[right], max_depth - 1, lam, min_leaf, max_features, rng
    )
    return node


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
    score = np.zeros(n) + base_score
    trees = []
    for _ in range(n_trees):
        g, h = derivatives(y, score)
        rows = list(range(n))
        if subsample < 1:
            size = max(int(n * subsample), 2 * min_leaf)
            rows = rng.permutation(n)[:size]
        tree = grow_newton_tree(
            X[rows], g[rows], h[rows], max_depth, lam, min_leaf, max_features, rng
        )
        trees.append(tree)
        outputs = tree.predict(X)
        for i in range(n):
            score[i] += learning_rate * outputs[i]
    return Ensemble(base_score, learning_rate, trees)


def staged_scores(model, X):
    scores = np.zeros((len(model.trees) + 1, len(X)))
    scores[0] = model.base_score
    for m in range(len(model.trees)):
        outputs = model.trees[m].predict(X)
        for i in range(len(X)):
            scores[m + 1, i] = scores[m, i] + model.learning_rate * outputs[i]
    return scores


def early_stopping(losses, patience):
    best = 0
    m = 0
    while m < len(losses) - 1 and m - best < patience:
        m += 1
        if losses[m] < losses[best]:
            best = m
    return best, m


def fit_forest(X, y, n_trees, max_depth, min_leaf, rng):
    n = len(y)
    trees = []
    for _ in range(n_trees):
        rows = rng.integers(0, n, n)
        trees.append(grow_newton_tree(X[rows], -y[rows], np.ones(n), max_depth, 0, min_leaf))
    return trees


def bias_variance(predictions, truth):
    repeats, n = predictions.shape
    bias_squared = 0
    variance = 0
    for i in range(n):
        mean = sum(predictions[:, i]) / repeats
        bias_squared += (mean - truth[i]) ** 2
        for r in range(repeats):
            variance += (predictions[r, i] - mean) ** 2 / repeats
    return bias_squared / n, variance / n
