"""hw3's reference against scikit-learn, XGBoost and the mathematics that the lesson teaches."""

from itertools import pairwise

import numpy as np
import pytest
import xgboost
from sklearn import ensemble, metrics
from sklearn.tree import DecisionTreeRegressor

from grovekit import boosting_thresholds
from solutions import hw3_boosting as reference

seeds = pytest.mark.parametrize("seed", range(4))


def coarse_data(seed, n=200):
    """Features with 12 distinct values, so that our candidates are all the cuts."""
    rng = np.random.default_rng(seed)
    X = rng.integers(0, 12, (n, 3)).astype(float)
    return X, np.sin(X[:, 0] / 2) + X[:, 1] * X[:, 2] / 50 - 0.6 + rng.normal(0, 0.5, n)


def node_data(seed, n=60):
    rng = np.random.default_rng(seed)
    return rng.normal(size=(n, 4)), rng.normal(size=n), rng.uniform(0.05, 1, n)


def xgboost_scores(X, y, n_trees, **settings):
    rows = xgboost.DMatrix(X, y, nthread=1)
    fixed = {"tree_method": "exact", "eta": 0.3, "max_depth": 3, "gamma": 0, "nthread": 1}
    booster = xgboost.train({**fixed, "base_score": y.mean(), **settings}, rows, n_trees)
    return booster.predict(rows, output_margin=True)


@seeds
def test_every_stage_of_squared_boosting_is_scikit_learns(seed):
    X, y = coarse_data(seed)
    theirs = ensemble.GradientBoostingRegressor(
        n_estimators=30, learning_rate=0.2, min_samples_leaf=5, random_state=0
    ).fit(X, y)
    ours = reference.fit_boosting(X, y, reference.squared_derivatives, y.mean(), 30, 0.2, 3, lam=0)
    expected = [np.full(len(y), y.mean()), *theirs.staged_predict(X)]
    np.testing.assert_allclose(reference.staged_scores(ours, X), expected, atol=1e-10)


@seeds
def test_first_logistic_round_is_scikit_learns(seed):
    # Later rounds differ: it splits as if all h were equal, which they are only at first.
    X, target = coarse_data(seed)
    y = (target > 0.3).astype(float)
    theirs = ensemble.GradientBoostingClassifier(
        n_estimators=1, max_depth=2, min_samples_leaf=5, random_state=0
    ).fit(X, y)
    base = reference.log_odds(y)
    ours = reference.fit_boosting(X, y, reference.logistic_derivatives, base, 1, 0.1, 2, lam=0)
    score = reference.staged_scores(ours, X)[-1]
    np.testing.assert_allclose(score, theirs.decision_function(X), atol=1e-10)
    expected = metrics.log_loss(y, theirs.predict_proba(X))
    assert reference.log_loss(y, score) == pytest.approx(expected)


@seeds
@pytest.mark.parametrize("lam", [0, 1, 10])
def test_penalised_squared_boosting_is_xgboosts(seed, lam):
    X, y = coarse_data(seed)
    ours = reference.fit_boosting(X, y, reference.squared_derivatives, y.mean(), 20, 0.3, 3, lam)
    theirs = xgboost_scores(
        X, y, 20, objective="reg:squarederror", reg_lambda=lam, min_child_weight=5
    )
    np.testing.assert_allclose(reference.staged_scores(ours, X)[-1], theirs, atol=2e-5)


@seeds
@pytest.mark.parametrize("lam", [0, 1, 10])
def test_penalised_logistic_boosting_is_xgboosts(seed, lam):
    X, target = coarse_data(seed, n=400)
    y = (target > 0.3).astype(float)
    base = reference.log_odds(y)
    ours = reference.fit_boosting(X, y, reference.logistic_derivatives, base, 10, 0.3, 3, lam, 1)
    theirs = xgboost_scores(
        X, y, 10, objective="binary:logistic", reg_lambda=lam, min_child_weight=0
    )
    np.testing.assert_allclose(reference.staged_scores(ours, X)[-1], theirs, atol=2e-5)


@seeds
def test_forest_is_scikit_learns_trees_on_the_same_samples(seed):
    X, y = coarse_data(seed)
    trees = reference.fit_forest(X, y, 3, 4, 5, np.random.default_rng(seed))
    samples = np.random.default_rng(seed).integers(0, len(y), (3, len(y)))
    for ours, rows in zip(trees, samples, strict=True):
        theirs = DecisionTreeRegressor(max_depth=4, min_samples_leaf=5, random_state=0)
        np.testing.assert_allclose(
            ours.predict(X[rows]), theirs.fit(X[rows], y[rows]).predict(X[rows])
        )


def huber(y, score, delta):
    size = abs(score - y)
    return np.where(size <= delta, size**2 / 2, delta * (size - delta / 2))


@seeds
@pytest.mark.parametrize(
    ("derivatives", "loss", "h_is_curvature"),
    [
        (reference.squared_derivatives, lambda y, s: (s - y) ** 2 / 2, True),
        (reference.logistic_derivatives, lambda y, s: np.log1p(np.exp((1 - 2 * y) * s)), True),
        (reference.absolute_derivatives, lambda y, s: abs(s - y), False),
        (reference.huber_derivatives, lambda y, s: huber(y, s, 1), False),
        (lambda y, s: reference.huber_derivatives(y, s, 2.5), lambda y, s: huber(y, s, 2.5), False),
    ],
    ids=["squared", "logistic", "absolute", "huber", "wide huber"],
)
def test_derivatives_match_finite_differences(seed, derivatives, loss, h_is_curvature):
    rng, step = np.random.default_rng(seed), 1e-4
    y, score = rng.integers(0, 2, 50).astype(float), rng.uniform(-5, 5, 50)
    below, at, above = (loss(y, score + shift) for shift in (-step, 0, step))
    g, h = derivatives(y, score)
    np.testing.assert_allclose(g, (above - below) / (2 * step), atol=1e-6)
    curvature = (above - 2 * at + below) / step**2
    np.testing.assert_allclose(h, curvature if h_is_curvature else np.ones(50), atol=1e-5)


def test_logistic_derivatives_survive_huge_scores():
    with np.errstate(over="raise", invalid="raise"):
        g, h = reference.logistic_derivatives(np.array([1.0, 0.0]), np.array([-1e300, 1e300]))
    assert (g.tolist(), h.tolist()) == ([-1, 1], [1e-6, 1e-6])


@seeds
@pytest.mark.parametrize("lam", [0, 3])
def test_leaf_value_and_gain_come_from_minimising_the_expansion(seed, lam):
    X, g, h = node_data(seed)
    w = np.linspace(-3, 3, 60_001)

    def expansion(rows):
        return g[rows].sum() * w + (h[rows].sum() + lam) * w**2 / 2

    left, whole = X[:, 0] <= 0, expansion(slice(None))
    assert reference.leaf_value(g, h, lam) == pytest.approx(w[whole.argmin()], abs=1e-4)
    fall = whole.min() - expansion(left).min() - expansion(~left).min()
    assert reference.newton_gain(g, h, left, lam) == pytest.approx(2 * fall, abs=1e-6)


@seeds
@pytest.mark.parametrize(("min_leaf", "features"), [(1, None), (20, None), (5, (3, 1))])
def test_split_search_matches_trying_each_candidate(seed, min_leaf, features):
    X, g, h = node_data(seed)
    gain, feature, threshold = max(
        (reference.newton_gain(g, h, X[:, j] <= t, 2), j, t)
        for j in features or range(4)
        for t in boosting_thresholds(X[:, j])
        if min_leaf <= np.sum(X[:, j] <= t) <= len(g) - min_leaf
    )
    found = reference.best_newton_split(X, g, h, 2, min_leaf, features)
    assert found == pytest.approx((feature, threshold, gain))


def test_ties_go_to_the_lowest_feature_then_the_lowest_threshold():
    X, g = np.arange(4.0).repeat(2).reshape(4, 2), np.array([0.3, -0.1, -0.1, 0.3])
    assert reference.best_newton_split(X, g, np.ones(4), 0, 1, [1, 0])[:2] == (0, 0)


@pytest.mark.parametrize("constant", [0, 0.1, 1e6 / 3])
def test_rounding_does_not_split_a_constant_gradient(constant):
    X, _, _ = node_data(0)
    assert reference.best_newton_split(X, np.full(60, constant), np.ones(60), 0, 1) is None


@seeds
def test_a_sampled_round_draws_its_rows_then_its_features(seed):
    X, y = coarse_data(seed)
    rng, twin = np.random.default_rng(seed), np.random.default_rng(seed)
    model = reference.fit_boosting(
        X, y, reference.squared_derivatives, 0, 4, 0.5, 1, 0, 5, 0.3, 1, rng
    )
    assert len(model.trees) == 4
    for before, after in pairwise(reference.staged_scores(model, X)):
        rows, column = twin.permutation(200)[:60], X[:, twin.choice(3, 1, replace=False)]
        stump = DecisionTreeRegressor(max_depth=1, min_samples_leaf=5)
        stump.fit(column[rows], (y - before)[rows])
        np.testing.assert_allclose((after - before)[rows], 0.5 * stump.predict(column[rows]))
    assert rng.random() == twin.random()


@seeds
@pytest.mark.parametrize("patience", [1, 3, 10])
def test_early_stopping_is_xgboosts(seed, patience):
    X, y = coarse_data(seed)
    train, valid = (xgboost.DMatrix(X[k::2], y[k::2], nthread=1) for k in (0, 1))
    watch, history = {"evals": [(valid, "valid")], "verbose_eval": False}, {}
    xgboost.train({"nthread": 1}, train, 30, evals_result=history, **watch)
    stopped = xgboost.train({"nthread": 1}, train, 30, early_stopping_rounds=patience, **watch)
    expected = (stopped.best_iteration, stopped.num_boosted_rounds() - 1)
    assert reference.early_stopping(history["valid"]["rmse"], patience) == expected


@seeds
def test_bias_and_variance_add_up_to_the_squared_error(seed):
    rng = np.random.default_rng(seed)
    predictions, truth = rng.normal(size=(5, 9)), rng.normal(size=9)
    bias_squared, variance = reference.bias_variance(predictions, truth)
    assert bias_squared + variance == pytest.approx(np.mean((predictions - truth) ** 2))
    assert reference.bias_variance(predictions, truth + 1)[1] == pytest.approx(variance)
