"""A beginner's loops, written from the docstrings alone and with no thought for speed."""

import copy

from grovekit import Node


def squared_cost(y):
    if len(y) == 0:
        return 0
    t = 0
    for v in y:
        t += (v - sum(y) / len(y)) ** 2
    return t


def error_cost(y):
    return min(list(y).count(0), list(y).count(1))


def count_leaves(tree):
    if tree.is_leaf:
        return 1
    return count_leaves(tree.left) + count_leaves(tree.right)


def divide(tree, X, y):
    left = []
    right = []
    for i in range(len(y)):
        if X[i][tree.feature] <= tree.threshold:
            left.append(i)
        else:
            right.append(i)
    return X[left], y[left], X[right], y[right]


def cost_complexity(tree, X, y, alpha, cost):
    if tree.is_leaf:
        return cost(y) + alpha
    a, b, c, d = divide(tree, X, y)
    return cost_complexity(tree.left, a, b, alpha, cost) + cost_complexity(
        tree.right, c, d, alpha, cost
    )


def prune(tree, X, y, alpha, cost):
    tree = copy.deepcopy(tree)
    if tree.is_leaf:
        return tree
    a, b, c, d = divide(tree, X, y)
    tree.left = prune(tree.left, a, b, alpha, cost)
    tree.right = prune(tree.right, c, d, alpha, cost)
    if cost(y) + alpha <= cost_complexity(tree, X, y, alpha, cost):
        return Node(tree.value)
    return tree


def links(tree, X, y, cost):
    if tree.is_leaf:
        return []
    a, b, c, d = divide(tree, X, y)
    return [
        (cost(y) - cost_complexity(tree, X, y, 0, cost)) / (count_leaves(tree) - 1),
        *links(tree.left, a, b, cost),
        *links(tree.right, c, d, cost),
    ]


def pruning_path(tree, X, y, cost):
    t = prune(tree, X, y, 1e-10, cost)
    path = [(0.0, count_leaves(t))]
    while not t.is_leaf:
        a = min(links(t, X, y, cost))
        t = prune(tree, X, y, a + 1e-10, cost)
        path.append((a, count_leaves(t)))
    return path


def choose_alpha(folds, alphas, cost):
    best = least = None
    for a in alphas:
        e = 0
        for f in folds:
            t = prune(f.tree, f.X_train, f.y_train, a, cost)
            for i in range(len(f.y_valid)):
                if (t.predict(f.X_valid[i : i + 1])[0] > 0.5) != f.y_valid[i]:
                    e += 1
        if best is None or e < least or (e == least and a > best):
            best = a
            least = e
    return best
