"""fit_bagging and majority_vote."""

import copy

import numpy as np

from graders.data import generator, labels, reals
from graders.hw1_trees.built import in_order
from graders.hw1_trees.rules import best_cuts, right_bag
from grovekit import Node
from grovelab.checks import call, check
from solutions.hw1_trees import entropy, gini, misclassification


def bagging(rng, n, n_trees, max_depth, min_leaf, is_telling):
    """A call for which `is_telling(X, y, samples)`, `samples` holding each tree's rows."""
    while True:
        X, y, draws = reals(rng, n, 2), labels(rng, n, n // 2), generator(rng)
        preview = copy.deepcopy(draws)
        if is_telling(X, y, [preview.integers(0, n, n) for _ in range(n_trees)]):
            return call(X, y, n_trees, max_depth, min_leaf, draws)


def roots_differ(X, y, samples):
    """Each sample is mixed, with a mean unlike the others' and unlike that of all rows."""
    ones = [y[rows].sum() for rows in samples]
    return len({*ones, y.sum(), 0, len(y)}) == len(samples) + 3


def first_cut_differs_from(*rivals, min_leaf=1):
    """No right root of the first tree is right under a rival `(criterion, min_leaf)`."""

    def is_telling(X, y, samples):
        X, y = X[samples[0]], y[samples[0]]
        cuts = best_cuts(X, y, gini, min_leaf)
        return cuts and all(cuts.isdisjoint(best_cuts(X, y, *rival)) for rival in rivals)

    return is_telling


@check("fit_bagging", weight=3, general=True, verify=right_bag)
def test_bagging_on_seeded_data(rng):
    """Each tree is grown on its own draw of rows"""
    return [bagging(rng, 8, 2, 2, 1, roots_differ), bagging(rng, 9, 3, 2, 1, roots_differ)]


@check("fit_bagging", verify=right_bag)
def test_bagging_settings(rng):
    """The trees use gini and obey min_leaf"""
    yield bagging(rng, 14, 1, 1, 1, first_cut_differs_from((entropy, 1)))
    yield bagging(rng, 10, 1, 1, 1, first_cut_differs_from((misclassification, 2)))
    # The only split gains 0.0004, which is enough.
    X, y = np.resize([0.0, 1.0], (12, 1)), np.resize([0.0, 0.0, 1.0, 1.0], 12)
    yield call(X, y, 1, 1, 1, np.random.default_rng(9))
    yield bagging(rng, 9, 1, 2, 3, first_cut_differs_from((gini, 2), min_leaf=3))


@check("fit_bagging", verify=right_bag)
def test_bagging_at_the_edges(rng):
    """Depth 0, a deep tree, a single row, equal labels, no trees and many"""
    yield bagging(rng, 6, 2, 0, 1, roots_differ)
    yield call(*in_order(1), 2, 1, 1, generator(rng))
    # A threshold that rounding would change.
    yield call(
        np.array([[0.0123456], [1.0]]), np.array([0.0, 1.0]), 1, 1, 1, np.random.default_rng(1)
    )
    yield call(*in_order(0, 0, 0), 1, 2, 1, generator(rng))
    # Some samples hold one class alone, and some give the same tree. All count.
    yield call(*in_order(0, 1), 5, 1, 1, np.random.default_rng(0))
    # This sample needs five levels.
    yield call(*in_order(*[0, 1] * 4), 1, 9, 1, np.random.default_rng(9))
    yield call(*in_order(0, 1), 0, 1, 1, generator(rng))


@check("majority_vote", weight=3, general=True)
def test_vote_of_seeded_trees(rng):
    """Odd numbers of trees"""
    for count, n in ((3, 10), (7, 16)):
        X = reals(rng, n, count)
        # Each stump sends half of the rows each way, on a feature of its own.
        cuts = np.sort(X, axis=0)[n // 2 - 1].tolist()
        yield call([Node(0.5, j, cut, Node(0.2), Node(0.8)) for j, cut in enumerate(cuts)], X)


def vote_on(*predictions):
    """A call on two rows, with a stump for each pair of predictions for them."""
    stumps = [Node((a + b) / 2, 0, 0.0, Node(a), Node(b)) for a, b in predictions]
    return call(stumps, np.array([[0.0], [1.0]]))


@check("majority_vote")
def test_vote_is_hard(rng):
    """Each tree has one vote, however sure it is"""
    yield vote_on((-2.0, 4.0), (0.6, 0.4), (0.6, 0.4))
    yield vote_on((1.0, 0.0), (0.4, 0.0), (0.0, 0.9))


@check("majority_vote")
def test_vote_ties(rng):
    """A prediction of exactly 0.5 votes 0, and an even split gives 0"""
    yield vote_on((0.5, 0.5000001))
    yield vote_on((0.9, 0.5), (0.2, 1.0))
    yield vote_on((1.0, 1.0), (0.0, 0.75))
    yield vote_on((0.5, 1.0), (0.5, 0.5), (1.0, 1.0))
    yield vote_on((1.0, 1.0), (1.0, 1.0), (0.0, 1.0), (0.0, 0.0))


@check("majority_vote")
def test_vote_on_one_row(rng):
    """A single row, trees that are lone leaves, and many trees of which a bare majority agree"""
    yield call([Node(0.0), Node(1.0), Node(0.75)], reals(rng, 1, 2))
    yield call([Node(1.0)] * 7 + [Node(0.0)] * 6, reals(rng, 2, 1))
