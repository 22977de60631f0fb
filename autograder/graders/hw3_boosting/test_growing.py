"""grow_newton_tree and fit_forest."""

import numpy as np

from graders.data import few_values, generator, labels, reals, rival_features
from graders.hw3_boosting.inputs import floats, gradients, hessians, one_outlier, ranks
from graders.hw3_boosting.rules import right_forest, right_tree
from grovelab.checks import call, check


def seeded(rng, n, d):
    return reals(rng, n, d), gradients(rng, n), hessians(rng, n)


@check("grow_newton_tree", weight=4, general=True, verify=right_tree)
def test_tree_seeded(rng):
    """Small data sets with unequal hessians"""
    yield call(*seeded(rng, 5, 2), 1, 0.25, 1)
    yield call(*seeded(rng, 13, 2), 2, lam=0.5, min_leaf=2)
    yield call(*seeded(rng, 14, 3), 3, 0.1, 2)


@check("grow_newton_tree", weight=2, verify=right_tree)
def test_tree_stops(rng):
    """Growth stops at the depth limit, at min_leaf and when nothing gains, and not before"""
    g, h = floats(-9, -8, -5, -4, 3, 4, 7, 8), np.ones(8)
    yield call(ranks(2), floats(-1, 3), h[:2], 0, 1.0, 1)
    yield call(ranks(8), g, h, 2, 0, 1)
    yield call(ranks(8), g, h, 5, 0, 2)
    # Two distinct values are enough for three rows a side.
    yield call(ranks(6) // 3, g[1:7], h[:6], 1, 0, 3)
    # The largest gradient comes off each time, so the tree is seven splits deep.
    yield call(ranks(8), 4.0 ** np.arange(8), h, 30, 0, 1)
    yield call(ranks(4), np.zeros(4), h[:4], 2, 1.0, 1)
    yield call(ranks(4), np.full(4, 2.0), h[:4], 2, 1.0, 1)
    yield call(ranks(1), floats(3), h[:1], 2, 1.0, 1)


@check("grow_newton_tree", verify=right_tree)
def test_tree_settings(rng):
    """lam and min_leaf hold in every node, and default to 1 and 5"""
    yield call(ranks(10), one_outlier(10), np.full(10, 0.5), 2)
    # Under lam = 1 both children would split again.
    yield call(ranks(4), floats(-9, -1, 1, 9), floats(1, 0.5, 0.5, 1), 2, lam=20, min_leaf=1)
    # Equal gradients are worth parting when their hessians differ.
    yield call(ranks(4), np.ones(4), floats(0.1, 0.1, 2, 4), 2, lam=0, min_leaf=1)


@check("grow_newton_tree", verify=right_tree)
def test_tree_candidates(rng):
    """Repeated and close values, tiny g and h, and quantiles from each node's own rows"""
    yield call(few_values(rng, 12, 2, count=3), gradients(rng, 12), np.ones(12), 3, 0.0, 1)
    yield call(ranks(4), floats(-3e-4, -2e-4, 1e-4, 3e-4), np.ones(4), 2, 0.0, 1)
    yield call(rival_features(), -floats(9, 8, 9, 1, 0, 1) / 1e3, np.full(6, 1e-5), 1, 0, 1)
    # The middle feature wins by 1e-7, which is not a tie.
    yield call(1.0 * (ranks(4, 3) > [0, 2, 0]), floats(1, 0, 0, 1.0000001), np.ones(4), 1, 0, 1)
    g = np.repeat([-8.0, -5.0, 4.0, 7.0], [7, 7, 7, 9])
    yield call(ranks(30), g, np.ones(30), 2, 0.0, 3)


@check("grow_newton_tree", weight=2, verify=right_tree)
def test_tree_draws(rng):
    """With max_features, the right nodes draw, in the right order"""
    yield call(*seeded(rng, 10, 4), 2, 0.1, 2, 2, generator(rng))
    # A generator alone calls for no draw. With max_features, the root draws the constant feature.
    data = ranks(2, 2) * [1, 0], floats(-1, 3), np.ones(2), 1, 0, 1
    yield call(*data, rng=np.random.default_rng(0))
    yield call(*data, max_features=1, rng=np.random.default_rng(0))
    # With every feature drawn, only the generator shows whether the draw was made.
    yield call(*data, max_features=2, rng=np.random.default_rng(0)).with_exact_draws()
    # In turn: a node too small to draw, one that draws and stays a leaf, and one large enough
    # but at the depth limit. Each has splits after it. The generators are fixed, so that a
    # wrong order of draws cannot give the right features by luck.
    X, g = ranks(17, 5), np.repeat([-5.0, 0.0, 100.0, 104.0, 120.0, 125.0], [3, 4, 4, 2, 2, 2])
    X[3:7] = 3  # the leaf that draws has nothing to split on either
    data = X, g, np.ones(17), 3, 0, 2
    yield call(*data, max_features=1, rng=np.random.default_rng(1))
    yield call(*data, max_features=2, rng=np.random.default_rng(3))


@check("fit_forest", weight=4, general=True, verify=right_forest)
def test_forest_seeded(rng):
    """Each tree is grown on its own bootstrap sample"""
    yield call(reals(rng, 5, 1), gradients(rng, 5), 2, 1, 1, generator(rng))
    yield call(reals(rng, 12, 3), gradients(rng, 12), 3, 2, 2, generator(rng))


@check("fit_forest", verify=right_forest)
def test_forest_limits(rng):
    """max_depth and min_leaf reach every tree"""
    X, y = ranks(12), np.arange(12.0) ** 2
    for max_depth, min_leaf in ((0, 1), (2, 1), (4, 3)):
        yield call(X, y, 2, max_depth, min_leaf, np.random.default_rng(max_depth))
    # The largest target comes off each time, so the tree is deep.
    yield call(X[:8], 4.0 ** np.arange(8) / 7, 1, 30, 1, np.random.default_rng(0))


@check("fit_forest", verify=right_forest)
def test_forest_edges(rng):
    """Class labels, many features, a single row, and no trees"""
    yield call(few_values(rng, 10, 2), labels(rng, 10, 5), 1, 2, 1, generator(rng))
    yield call(rival_features(), np.repeat([-9.0, 0.0], 3), 1, 1, 1, np.random.default_rng(1))
    yield call(ranks(1), floats(2.5), 2, 2, 1, generator(rng))
    yield call(ranks(2), floats(1, 2), 0, 2, 1, generator(rng))
