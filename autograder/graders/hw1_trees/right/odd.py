"""A right solution defined in unusual ways. It takes the middle of a tie, and splits at gain 0."""

import math
from collections import Counter, deque
from functools import partial

import numpy as np

from grovekit import Node, Split, tree_thresholds


def of_share(formula, labels):
    return formula(np.count_nonzero(labels) / len(labels)) if len(labels) else 0


def bits(p):
    return sum(q * math.log(1 / q, 2) for q in (p, 1 - p) if q)


gini = partial(of_share, lambda p: 0.5 - 2 * (p - 0.5) ** 2)
entropy = partial(of_share, bits)
misclassification = lambda labels: of_share(lambda p: 1 - max(p, 1 - p), labels)  # noqa: E731


def variance(targets, /):
    """Half of the mean squared difference between two targets."""
    return np.square(np.subtract.outer(targets, targets)).sum() / (2 * len(targets) ** 2 or 1)


class Gain:
    def __call__(self, labels, mask, impurity):
        sides = [labels[mask == side] for side in set(mask.tolist())]
        return impurity(labels) - math.fsum(impurity(s) / len(labels) * len(s) for s in sides)

    def ratio(self, labels, mask):
        try:
            return float(self(labels, mask, entropy)) / float(entropy(mask))
        except ZeroDivisionError:
            return 0


split_gain = Gain()
gain_ratio = Gain().ratio


def best_split(rows, labels, impurity, min_leaf=1):
    splits = [
        Split(j, t, split_gain(labels, mask, impurity))
        for j, column in enumerate(rows.T)
        for t in tree_thresholds(column)
        if min((mask := column <= t).sum(), (~mask).sum()) >= min_leaf
    ]
    if len(set(labels)) == 1 or not splits:
        return None
    top = max(split.gain for split in splits)
    tied = [split for split in splits if math.isclose(split.gain, top, abs_tol=1e-10)]
    return tied[len(tied) // 2]


def grow_tree(rows, labels, impurity, levels, min_leaf=1, min_gain=0):
    root = Node(None)
    queue = deque([(root, np.arange(len(labels)), 0)])
    while queue:
        node, here, depth = queue.popleft()
        node.value = math.fsum(labels[here]) / len(here)
        split = depth < levels and best_split(rows[here], labels[here], impurity, min_leaf)
        if split and split.gain >= min_gain - 1e-10:
            node.feature, node.threshold, _ = split
            node.left, node.right = Node(None), Node(None)
            above = rows[here, node.feature] > node.threshold
            queue += (node.right, here[above], depth + 1), (node.left, here[~above], depth + 1)
    return root


def walk(node, row):
    while node.left:
        is_above = row[node.feature] > node.threshold
        yield node, int(not is_above)
        node = (node.left, node.right)[int(is_above)]


def decision_path(root, row):
    return [(node.feature, node.threshold, went_left) for node, went_left in walk(root, row)]


def feature_importances(root, rows, labels, impurity):
    visits = {}
    for row, label in zip(rows, labels, strict=True):
        for node, went_left in walk(root, row):
            visits.setdefault((id(node), node.feature), []).append((label, went_left))
    credits = Counter()
    for (_, feature), seen in visits.items():
        here, went_left = np.array(seen).T
        credits[feature] += len(seen) * split_gain(here, went_left == 1, impurity)
    return [credits[j] / (credits.total() or 1) for j in range(rows.shape[1])]


def fit_bagging(rows, labels, count, levels, smallest, random):
    grow = partial(grow_tree, impurity=gini, levels=levels, min_leaf=smallest)
    draws = (random.integers(0, len(rows), len(rows))[::-1] for _ in range(count))
    return [grow(rows[draw], labels[draw]) for draw in draws]


def majority_vote(*arguments):
    forest, rows = arguments
    lead = sum(np.where(tree.predict(rows) > 0.5, 1, -1) for tree in forest)
    return tuple(int(votes > 0) for votes in lead)
