"""A right solution as a beginner would write it: plain loops, plain comparisons, plain tuples."""

import math

from grovekit import Node, tree_thresholds


def mean(values):
    total = 0.0
    for value in values:
        total += value
    return total / len(values)


def sides(X, feature, threshold):
    left, right = [], []
    for i in range(len(X)):
        if X[i, feature] <= threshold:
            left.append(i)
        else:
            right.append(i)
    return left, right


def gini(y):
    if len(y) == 0:
        return 0
    p = mean(y)
    return 1 - p**2 - (1 - p) ** 2


def entropy(y):
    if len(y) == 0:
        return 0
    p = mean(y)
    if p == 0 or p == 1:
        return 0
    return -p * math.log2(p) - (1 - p) * math.log2(1 - p)


def misclassification(y):
    if len(y) == 0:
        return 0
    p = mean(y)
    return min(p, 1 - p)


def variance(y):
    if len(y) == 0:
        return 0
    centre = mean(y)
    return mean([(value - centre) ** 2 for value in y])


def split_gain(y, goes_left, criterion):
    left, right = [], []
    for i in range(len(y)):
        if goes_left[i]:
            left.append(i)
        else:
            right.append(i)
    gain = criterion(y)
    gain -= len(left) / len(y) * criterion(y[left])
    gain -= len(right) / len(y) * criterion(y[right])
    return gain


def gain_ratio(y, goes_left):
    share = mean(goes_left)
    if share == 0 or share == 1:
        return 0
    information = -share * math.log2(share) - (1 - share) * math.log2(1 - share)
    return split_gain(y, goes_left, entropy) / information


def best_split(X, y, criterion, min_leaf=1):
    if min(y) == max(y):
        return None
    best, best_gain = None, 0
    for feature in range(X.shape[1]):
        for threshold in tree_thresholds(X[:, feature]):
            left, right = sides(X, feature, threshold)
            if len(left) < min_leaf or len(right) < min_leaf:
                continue
            gain = split_gain(y, X[:, feature] <= threshold, criterion)
            if gain > best_gain:
                best, best_gain = (feature, threshold, gain), gain
    return best


def grow_tree(X, y, criterion, max_depth, min_leaf=1, min_gain=0.0):
    if max_depth == 0:
        return Node(mean(y))
    split = best_split(X, y, criterion, min_leaf)
    if split is None or split[2] <= min_gain:
        return Node(mean(y))
    left, right = sides(X, split[0], split[1])
    left_tree = grow_tree(X[left], y[left], criterion, max_depth - 1, min_leaf, min_gain)
    right_tree = grow_tree(X[right], y[right], criterion, max_depth - 1, min_leaf, min_gain)
    return Node(mean(y), split[0], split[1], left_tree, right_tree)


def decision_path(tree, x):
    if tree.is_leaf:
        return []
    if x[tree.feature] <= tree.threshold:
        return [(tree.feature, tree.threshold, True), *decision_path(tree.left, x)]
    return [(tree.feature, tree.threshold, False), *decision_path(tree.right, x)]


def feature_importances(tree, X, y, criterion):
    credits = [0.0] * X.shape[1]
    to_visit = [(tree, X, y)]
    while to_visit:
        node, rows, labels = to_visit.pop()
        if node.is_leaf:
            continue
        gain = split_gain(labels, rows[:, node.feature] <= node.threshold, criterion)
        credits[node.feature] += len(labels) * gain
        left, right = sides(rows, node.feature, node.threshold)
        to_visit.append((node.left, rows[left], labels[left]))
        to_visit.append((node.right, rows[right], labels[right]))
    total = sum(credits)
    if total == 0:
        return credits
    return [credit / total for credit in credits]


def fit_bagging(X, y, n_trees, max_depth, min_leaf, rng):
    trees = []
    for _ in range(n_trees):
        rows = rng.integers(0, len(X), len(X))
        trees.append(grow_tree(X[rows], y[rows], gini, max_depth, min_leaf))
    return trees


def majority_vote(trees, X):
    votes = [0] * len(X)
    for tree in trees:
        predictions = tree.predict(X)
        for i in range(len(X)):
            if predictions[i] > 0.5:
                votes[i] += 1
    return [1 if count > len(trees) / 2 else 0 for count in votes]
