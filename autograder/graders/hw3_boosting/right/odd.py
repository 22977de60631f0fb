"""Right, but oddly defined. It takes the middle one of tied splits, and splits at zero gain."""

import math
import statistics
from functools import partial
from itertools import accumulate

import numpy as np

from grovekit import Ensemble, Node, Split, boosting_thresholds


def with_unit_hessians(slope, target, guess):
    return slope(guess - target), np.full(len(target), 1)


squared_derivatives = partial(with_unit_hessians, np.positive)
absolute_derivatives = partial(with_unit_hessians, np.sign)


def huber_derivatives(target, guess, delta=1):
    return with_unit_hessians(lambda r: r * delta / np.maximum(abs(r), delta), target, guess)


class Logistic:
    @staticmethod
    def sigmoid(z):
        return 1 / (1 + np.exp(-np.clip(z, -30, 30)))

    def __call__(self, target, guess):
        p = self.sigmoid(guess)
        return p - target, np.fmax(p * self.sigmoid(-guess), 1e-6)

    def loss(self, target, guess):
        p = self.sigmoid(guess)
        return -statistics.fmean(np.log(np.where(target == 1, p, 1 - p) + 1e-12))


logistic_derivatives = Logistic()
log_loss = Logistic().loss


def log_odds(target):
    return 2 * math.atanh(2 * sorted([1e-6, statistics.fmean(target), 1 - 1e-6])[1] - 1)


leaf_value = lambda slopes, curves, penalty: math.fsum(-slopes) / math.fsum([*curves, penalty])  # noqa: E731


def newton_gain(slopes, curves, mask, penalty):
    def fall(rows):
        return -slopes[rows].sum() * leaf_value(slopes[rows], curves[rows], penalty)

    return fall(mask) - fall(slice(None)) + fall(~mask)


def best_newton_split(table, slopes, curves, penalty, fewest, features=None):
    splits = [
        Split(j, cut, newton_gain(slopes, curves, column <= cut, penalty))
        for j, column in enumerate(table.T)
        if features is None or j in features
        for cut in boosting_thresholds(column)
        if min(np.sum(column <= cut), np.sum(column > cut)) >= fewest
    ]
    best = max((split.gain for split in splits), default=-1)
    if best < -1e-12 or not slopes.any():
        return None
    tied = [split for split in splits if split.gain >= best - 1e-11 * max(1, best)]
    return tied[len(tied) // 2]


def grow_newton_tree(table, slopes, curves, levels, lam=1, min_leaf=5, max_features=None, rng=None):
    root = Node(None)
    stack = [(root, np.arange(len(table)), 0)]
    while stack:
        node, rows, depth = stack.pop()
        node.value = leaf_value(slopes[rows], curves[rows], lam)
        if depth == levels or len(rows) < min_leaf + min_leaf:
            continue
        drawn = max_features and rng.choice(len(table.T), max_features, False)
        split = best_newton_split(table[rows], slopes[rows], curves[rows], lam, min_leaf, drawn)
        if split:
            node.feature, node.threshold, _ = split
            node.left, node.right = Node(None), Node(None)
            low = table[rows, node.feature] <= node.threshold
            stack += (node.right, rows[~low], depth + 1), (node.left, rows[low], depth + 1)
    return root


def fit_boosting(
    table,
    target,
    loss,
    start,
    rounds,
    rate,
    levels,
    lam=1,
    min_leaf=5,
    subsample=1,
    max_features=None,
    rng=None,
):
    model, n = Ensemble(start, rate, []), len(target)
    while len(model.trees) < rounds:
        slopes, curves = loss(target, np.array(staged_scores(model, table)[-1]))
        order = rng.permutation(n) if subsample < 1 else np.arange(n)
        rows = order[: max(math.floor(n * subsample), 2 * min_leaf)][::-1]
        sample = table[rows], slopes[rows], curves[rows]
        model.trees.append(grow_newton_tree(*sample, levels, lam, min_leaf, max_features, rng))
    return model


def staged_scores(ensemble, table):
    steps = (ensemble.learning_rate * tree.predict(table) for tree in ensemble.trees)
    first = np.zeros(len(table)) + ensemble.base_score
    return [stage.tolist() for stage in accumulate(steps, initial=first)]


def early_stopping(curve, wait):
    for last in range(len(curve)):
        best = min(range(last + 1), key=curve.__getitem__)
        if last == best + wait:
            break
    return [best, last]


def fit_forest(table, target, count, levels, fewest, generator):
    def one_tree(n):
        rows = generator.integers(0, n, n)
        # The lecture's program writes lam = 0 as 1e-9.
        return grow_newton_tree(table[rows], -target[rows], np.ones(n), levels, 1e-9, fewest)

    return list(map(one_tree, [len(target)] * count))


def bias_variance(fits, truth):
    variance = statistics.fmean(map(statistics.pvariance, fits.T.tolist()))
    return np.mean((fits - truth) ** 2) - variance, variance
