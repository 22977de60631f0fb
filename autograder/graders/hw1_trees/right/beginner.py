"""A beginner's loops, written from the docstrings alone and with no thought for speed."""

import math

import numpy as np

from grovekit import Node, Split, tree_thresholds


def gini(y):
    if len(y) == 0:
        return 0.0
    ones = 0
    for v in y:
        if v == 1:
            ones += 1
    p = ones / len(y)
    return 2 * p * (1 - p)


def entropy(y):
    if len(y) == 0:
        return 0.0
    p = sum(y) / len(y)
    if p == 0 or p == 1:
        return 0.0
    return -p * math.log2(p) - (1 - p) * math.log2(1 - p)


def misclassification(y):
    if len(y) == 0:
        return 0
    p = sum(y) / len(y)
    return min(p, 1 - p)


def variance(y):
    if len(y) == 0:
        return 0
    m = sum(y) / len(y)
    t = 0
    for v in y:
        t += (v - m) ** 2
    return t / len(y)


def split_gain(y, goes_left, criterion):
    left = []
    right = []
    for i in range(len(y)):
        if goes_left[i]:
            left.append(y[i])
        else:
            right.append(y[i])
    return (
        criterion(y)
        - len(left) / len(y) * criterion(np.array(left))
        - len(right) / len(y) * criterion(np.array(right))
    )


def gain_ratio(y, goes_left):
    k = sum(1 for b in goes_left if b)
    if k == 0 or k == len(y):
        return 0
    return split_gain(y, goes_left, entropy) / entropy(
        np.array([1.0 if b else 0.0 for b in goes_left])
    )


def best_split(X, y, criterion, min_leaf=1):
    if len(set(y)) == 1:
        return None
    best = None
    for j in range(X.shape[1]):
        for t in tree_thresholds(X[:, j]):
            m = []
            for i in range(len(y)):
                m.append(X[i, j] <= t)
            if sum(m) < min_leaf or len(y) - sum(m) < min_leaf:
                continue
            gain = split_gain(y, np.array(m), criterion)
            if gain > 0 and (best is None or gain > best.gain):
                best = Split(j, t, gain)
    return best


def grow_tree(X, y, criterion, max_depth, min_leaf=1, min_gain=0.0):
    value = sum(y) / len(y)
    if max_depth == 0:
        return Node(value)
    s = best_split(X, y, criterion, min_leaf)
    if s is None or s.gain <= min_gain:
        return Node(value)
    left = [i for i in range(len(y)) if X[i][s.feature] <= s.threshold]
    right = [i for i in range(len(y)) if i not in left]
    return Node(
        value,
        s.feature,
        s.threshold,
        grow_tree(X[left], y[left], criterion, max_depth - 1, min_leaf, min_gain),
        grow_tree(X[right], y[right], criterion, max_depth - 1, min_leaf, min_gain),
    )


def decision_path(tree, x):
    if tree.is_leaf:
        return []
    if x[tree.feature] <= tree.threshold:
        return [(tree.feature, tree.threshold, True), *decision_path(tree.left, x)]
    return [(tree.feature, tree.threshold, False), *decision_path(tree.right, x)]


def feature_importances(tree, X, y, criterion):
    c = [0.0] * X.shape[1]
    todo = [(tree, list(range(len(y))))]
    while todo:
        node, rows = todo.pop()
        if node.is_leaf:
            continue
        m = [X[i, node.feature] <= node.threshold for i in rows]
        c[node.feature] += len(rows) * split_gain(y[rows], np.array(m), criterion)
        todo.append((node.left, [i for i, b in zip(rows, m, strict=False) if b]))
        todo.append((node.right, [i for i, b in zip(rows, m, strict=False) if not b]))
    if sum(c) == 0:
        return np.zeros(len(c))
    return np.array([v / sum(c) for v in c])


def fit_bagging(X, y, n_trees, max_depth, min_leaf, rng):
    out = []
    for _ in range(n_trees):
        rows = rng.integers(0, len(X), len(X))
        out.append(
            grow_tree(
                np.array([X[i] for i in rows]),
                np.array([y[i] for i in rows]),
                gini,
                max_depth,
                min_leaf,
            )
        )
    return out


def majority_vote(trees, X):
    out = []
    for x in X:
        v = 0
        for t in trees:
            if t.predict(x[None, :])[0] > 0.5:
                v += 1
        out.append(1 if v > len(trees) / 2 else 0)
    return np.array(out)
