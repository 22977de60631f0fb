"""hw5's reference against XGBoost, scikit-learn and searches that try everything."""

import numpy as np
import pytest
import xgboost
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.preprocessing import KBinsDiscretizer

from grovekit.plots import nodes
from solutions import hw5_histograms as reference

SEEDS = range(40)


def holed_data(seed, missing, values=None, n=300):
    """`X, y`, where y also depends on whether feature 1 is missing."""
    rng = np.random.default_rng(seed)
    X = rng.uniform(-3, 3, (n, 3)) if values is None else rng.integers(-3, values - 3, (n, 3))
    X = X.astype(np.float32).astype(float)  # XGBoost works in single precision
    holes = rng.random(X.shape) < missing
    y = np.sin(X[:, 0]) + 0.3 * X[:, 2] + 1.5 * holes[:, 1] + rng.normal(0, 0.5, n)
    return np.where(holes, np.nan, X), y


def small_node(seed):
    """`x, g, h, lam, min_leaf`, with repeated values in x."""
    rng = np.random.default_rng(seed)
    n = rng.integers(1, 50)
    x = rng.integers(0, rng.integers(1, 30), n) / 4
    return x, rng.normal(size=n), rng.uniform(0.1, 2, n), rng.choice([0, 1, 10]), rng.integers(1, 6)


def gain(g, h, left, lam):
    def score(rows):
        return g[rows].sum() ** 2 / (h[rows].sum() + lam)

    return score(left) + score(~left) - score(left | ~left)


def histogram_of(x, g, h, edges):
    return reference.build_histogram(reference.bin_values(x, edges), g, h, len(edges) + 2)


def xgboost_tree(X, g, h, max_depth, lam):
    settings = {"tree_method": "exact", "max_depth": max_depth, "reg_lambda": lam, "eta": 1}
    settings |= {"min_child_weight": 0, "base_score": 0, "nthread": 1}
    return xgboost.train(settings, xgboost.DMatrix(X, nthread=1), 1, obj=lambda *_: (g, h))


@pytest.mark.parametrize("lam", [0, 1, 10])
def test_exact_split_has_xgboosts_gain_and_partition(lam):
    X, y = holed_data(0, missing=0)
    h = np.random.default_rng(0).uniform(0.1, 2, len(y))
    threshold, found = reference.exact_split(X[:, 0], -y, h, lam, 1)
    root = xgboost_tree(X[:, :1], -y, h, 1, lam).get_dump(with_stats=True)[0].splitlines()[0]
    assert found == pytest.approx(float(root.partition("gain=")[2].split(",")[0]), rel=1e-5)
    midpoint = float(root.partition("<")[2].split("]")[0])
    assert threshold == X[X[:, 0] < midpoint, 0].max()


@pytest.mark.parametrize("missing", [0, 0.2])
@pytest.mark.parametrize("lam", [0, 1, 10])
def test_a_bin_per_value_grows_xgboosts_exact_tree(lam, missing):
    X, y = holed_data(1, missing)
    h = np.random.default_rng(1).uniform(0.1, 2, len(y))
    tree = reference.grow_histogram_tree(X, -y, h, 4, len(y), lam, 1)
    theirs = xgboost_tree(X, -y, h, 4, lam).predict(xgboost.DMatrix(X, nthread=1))
    np.testing.assert_allclose(tree.predict(X), theirs, atol=1e-5)


def test_fifty_boosted_trees_match_xgboost_with_missing_values():
    X, y = holed_data(2, missing=0.2)
    score = np.full(len(y), y.mean())
    for _ in range(50):
        tree = reference.grow_histogram_tree(X, score - y, np.ones(len(y)), 3, len(y))
        score += 0.1 * tree.predict(X)
    settings = {"tree_method": "exact", "max_depth": 3, "eta": 0.1, "reg_lambda": 1}
    settings |= {"min_child_weight": 5, "base_score": y.mean(), "nthread": 1}
    rows = xgboost.DMatrix(X, y, nthread=1)
    np.testing.assert_allclose(score, xgboost.train(settings, rows, 50).predict(rows), atol=1e-5)


@pytest.mark.parametrize("min_leaf", [1, 25])
def test_tree_matches_scikit_learns_histogram_tree(min_leaf):
    X, y = holed_data(3, missing=0.2, values=8)
    tree = reference.grow_histogram_tree(X, y.mean() - y, np.ones(len(y)), 3, 8, 2.0, min_leaf)
    theirs = HistGradientBoostingRegressor(
        learning_rate=1, max_iter=1, max_depth=3, min_samples_leaf=min_leaf, l2_regularization=2
    ).fit(X, y)
    np.testing.assert_allclose(y.mean() + tree.predict(X), theirs.predict(X), atol=1e-5)


@pytest.mark.parametrize("max_bins", [2, 8, 64])
def test_quantile_bins_match_scikit_learn(max_bins):
    x, new, _ = holed_data(4, missing=0.2)[0].T
    theirs = KBinsDiscretizer(max_bins, encode="ordinal", quantile_method="linear")
    theirs.fit(x[~np.isnan(x), None])
    edges = reference.bin_edges(x, max_bins)
    np.testing.assert_allclose(edges, theirs.bin_edges_[0][1:-1])
    # New values, because scikit-learn puts one that lies on an edge in the upper bin.
    bins, present = reference.bin_values(new, edges), ~np.isnan(new)
    np.testing.assert_array_equal(bins[present], theirs.transform(new[present, None])[:, 0])
    assert set(bins[~present]) == {max_bins}


@pytest.mark.parametrize("seed", SEEDS)
def test_histogram_splits_equal_exact_ones_or_fall_short(seed):
    x, g, h, lam, min_leaf = small_node(seed)
    exact = reference.exact_split(x, g, h, lam, min_leaf)
    edges = reference.bin_edges(x, 32)
    fine = reference.best_histogram_split(histogram_of(x, g, h, edges), lam, min_leaf)
    assert (fine and (edges[fine[0]], fine[2])) == pytest.approx(exact)
    histogram = histogram_of(x, g, h, reference.bin_edges(x, 4))
    if coarse := reference.best_histogram_split(histogram, lam, min_leaf):
        assert coarse[2] <= exact[1] + 1e-9


@pytest.mark.parametrize("seed", SEEDS)
def test_histogram_split_is_the_best_of_every_cut_and_direction(seed):
    x, g, h, lam, min_leaf = small_node(seed)
    x[np.random.default_rng(seed + 1).random(len(x)) < 0.3] = np.nan
    edges = reference.bin_edges(x, 4)
    gains = {}
    for b, threshold in enumerate([*edges, np.inf]):
        for missing_left in (False, True):
            left = (x <= threshold) | (np.isnan(x) & missing_left)
            if min(left.sum(), (~left).sum()) >= min_leaf:
                gains[b, missing_left] = gain(g, h, left, lam)
    best = max(gains.values(), default=0)
    found = reference.best_histogram_split(histogram_of(x, g, h, edges), lam, min_leaf)
    assert (found is None) == (best <= 0)
    if found:
        assert (gains[found[:2]], found[2]) == pytest.approx((best, best))


@pytest.mark.parametrize("seed", range(5))
def test_subtraction_equals_counting(seed):
    X, y = holed_data(seed, missing=0.2)
    x, left, edges = X[:, 0], X[:, 1] <= 0, reference.bin_edges(X[:, 0], 16)
    parent, child, sibling = (
        histogram_of(x[rows], y[rows], y[rows] ** 2, edges) for rows in (left | ~left, left, ~left)
    )
    np.testing.assert_allclose(reference.sibling_histogram(parent, child), sibling, atol=1e-9)


def test_every_threshold_is_an_edge_of_the_whole_sample():
    X, y = holed_data(5, missing=0.2)
    tree = reference.grow_histogram_tree(X, -y, np.ones(len(y)), 5, 4)
    inner = [node for node, _ in nodes(tree) if not node.is_leaf]
    assert len(inner) > 10
    for node in inner:
        assert node.threshold in [*np.nanquantile(X[:, node.feature], [0.25, 0.5, 0.75]), np.inf]


def test_an_increasing_map_moves_new_rows_but_no_training_row():
    X, y = holed_data(6, missing=0.2, n=64)
    new = holed_data(7, missing=0.2, n=5000)[0]
    plain, mapped = (
        reference.grow_histogram_tree(rows, -y, np.ones(len(y)), 4, 8) for rows in (X, np.exp(X))
    )
    np.testing.assert_array_equal(plain.predict(X), mapped.predict(np.exp(X)))
    assert np.any(plain.predict(new) != mapped.predict(np.exp(new)))


def test_nothing_to_split_gives_a_leaf():
    X, y = holed_data(8, missing=0.2)
    h = np.ones(len(y))
    assert reference.grow_histogram_tree(X, 0 * y, h, 3, 8).is_leaf
    assert reference.grow_histogram_tree(X * np.nan, -y, h, 3, 8).is_leaf
    assert reference.exact_split(y, 0 * y, h, 0, 1) is None


@pytest.mark.parametrize("seed", SEEDS)
def test_surrogate_is_the_best_of_an_exhaustive_search(seed):
    X, _ = holed_data(seed, missing=0.3, values=6, n=1 + seed)
    shares = {}
    for other in (0, 2):
        rows = [row for row in X.tolist() if not np.isnan(row[1] + row[other])]
        for cut in sorted({row[other] for row in rows})[:-1]:
            for flipped in (False, True):
                same = [((row[other] <= cut) != flipped) == (row[1] <= 0) for row in rows]
                shares[other, cut, flipped] = sum(same) / len(rows)
    found = reference.surrogate_split(X, 1, 0.0)
    assert (found is None) == (not shares)
    if found:
        assert shares[found[:3]] == found[3] == max(shares.values())
