"""hw2_pruning as a beginner would write it: plain loops, and everything counted afresh."""

import copy

import numpy as np


def squared_cost(y):
    if len(y) == 0:
        return 0
    mean = sum(y) / len(y)
    total = 0
    for value in y:
        total += (value - mean) ** 2
    return total


def error_cost(y):
    zeros = 0
    ones = 0
    for label in y:
        if label == 1:
            ones += 1
        else:
            zeros += 1
    return min(zeros, ones)


def count_leaves(tree):
    count = 0
    waiting = [tree]
    while waiting:
        node = waiting.pop()
        if node.is_leaf:
            count += 1
        else:
            waiting.append(node.left)
            waiting.append(node.right)
    return count


def split_rows(node, X, y):
    left = []
    right = []
    for i in range(len(y)):
        if X[i][node.feature] <= node.threshold:
            left.append(i)
        else:
            right.append(i)
    return X[left], y[left], X[right], y[right]


def make_leaf(node):
    node.feature = None
    node.threshold = None
    node.left = None
    node.right = None


def cost_complexity(tree, X, y, alpha, cost):
    if tree.is_leaf:
        return cost(y) + alpha
    X_left, y_left, X_right, y_right = split_rows(tree, X, y)
    total = cost_complexity(tree.left, X_left, y_left, alpha, cost)
    total += cost_complexity(tree.right, X_right, y_right, alpha, cost)
    return total


def prune(tree, X, y, alpha, cost):
    node = copy.copy(tree)
    if node.is_leaf:
        return node
    X_left, y_left, X_right, y_right = split_rows(node, X, y)
    node.left = prune(node.left, X_left, y_left, alpha, cost)
    node.right = prune(node.right, X_right, y_right, alpha, cost)
    if cost(y) + alpha <= cost_complexity(node, X, y, alpha, cost):
        make_leaf(node)
    return node


def critical_alphas(node, X, y, cost):
    if node.is_leaf:
        return []
    alpha = (cost(y) - cost_complexity(node, X, y, 0, cost)) / (count_leaves(node) - 1)
    X_left, y_left, X_right, y_right = split_rows(node, X, y)
    found = [(alpha, node)]
    found += critical_alphas(node.left, X_left, y_left, cost)
    found += critical_alphas(node.right, X_right, y_right, cost)
    return found


def pruning_path(tree, X, y, cost):
    tree = copy.deepcopy(tree)
    path = [(0.0, count_leaves(tree))]
    while not tree.is_leaf:
        smallest = np.inf
        weakest = None
        for alpha, node in critical_alphas(tree, X, y, cost):
            if alpha < smallest:
                smallest = alpha
                weakest = node
        make_leaf(weakest)
        if smallest - path[-1][0] > 1e-9:
            path.append((smallest, count_leaves(tree)))
        else:
            path[-1] = (path[-1][0], count_leaves(tree))
    return path


def predict_row(node, x):
    while not node.is_leaf:
        node = node.left if x[node.feature] <= node.threshold else node.right
    return 1 if node.value > 0.5 else 0


def choose_alpha(folds, alphas, cost):
    best_alpha = None
    fewest = np.inf
    for alpha in sorted(alphas):
        mistakes = 0
        for fold in folds:
            pruned = prune(fold.tree, fold.X_train, fold.y_train, alpha, cost)
            for i in range(len(fold.y_valid)):
                if predict_row(pruned, fold.X_valid[i]) != fold.y_valid[i]:
                    mistakes += 1
        if mistakes <= fewest:
            fewest = mistakes
            best_alpha = alpha
    return best_alpha
