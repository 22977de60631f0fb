"""hw4's reference against scikit-learn, exhaustive search and the lesson's identities."""

import numpy as np
import pytest
from scipy.optimize import minimize_scalar
from sklearn.ensemble import AdaBoostClassifier
from sklearn.tree import DecisionTreeClassifier

from grovekit import Node, datasets
from solutions import hw4_adaboost as reference

seeds = pytest.mark.parametrize("seed", range(10))


def noisy_rows(seed, n=60):
    rng = np.random.default_rng(seed)
    X = rng.integers(0, 8, (n, 3)).astype(float)
    return X, np.sign(X[:, 0] - X[:, 1] + rng.normal(0, 2, n))


def gini_stump(X, y, weights):
    fitted = DecisionTreeClassifier(max_depth=1, random_state=0).fit(X, y, sample_weight=weights)
    tree = fitted.tree_
    left, right = (Node(fitted.classes_[tree.value[child].argmax()]) for child in (1, 2))
    return Node(0.0, tree.feature[0], tree.threshold[0], left, right)


@pytest.mark.parametrize("seed", range(3))
def test_the_loop_and_the_margins_match_scikit_learn(seed, monkeypatch):
    # The library picks its stumps by weighted gini, so ours must for this comparison.
    monkeypatch.setattr(reference, "best_stump", gini_stump)
    X, labels, *_ = datasets.bowl()
    rows = np.random.default_rng(seed).permutation(len(X))[:400]
    X, y = X[rows].astype(np.float32).astype(float), 2 * labels[rows] - 1
    model = reference.fit_adaboost(X, y, 50)
    library = AdaBoostClassifier(n_estimators=50, random_state=0).fit(X, y)
    # Its alphas have no factor 1/2, and its decision function runs from -2 to 2.
    assert [2 * alpha for alpha, _ in model] == pytest.approx(library.estimator_weights_)
    assert 2 * reference.margins(model, X, y) == pytest.approx(y * library.decision_function(X))


@seeds
def test_derivatives_match_finite_differences(seed):
    rng = np.random.default_rng(seed)
    y, score, step = rng.choice([-1.0, 1.0], 20), rng.uniform(-4, 4, 20), 1e-4
    below, at, above = (np.exp(-y * (score + shift)) for shift in (-step, 0, step))
    g, h = reference.exponential_derivatives(y, score)
    assert g == pytest.approx((above - below) / (2 * step), rel=1e-6)
    assert h == pytest.approx((above - 2 * at + below) / step**2, rel=1e-5)


@pytest.mark.parametrize("scale", [1e-12, 1.0, 1e12])
@seeds
def test_best_stump_is_the_first_best_of_an_exhaustive_search(seed, scale):
    rng = np.random.default_rng(seed)
    X, y = rng.integers(0, 5, (12, 4)).astype(float), rng.choice([-1.0, 1.0], 12)
    X[:, 1] = 3.0
    counts = rng.integers(1, 4, 12)  # whole numbers, so that this search's ties are exact
    stumps = [
        Node(0.0, feature, threshold, Node(left), Node(-left))
        for feature in range(4)
        for threshold in sorted(set(X[:, feature]))[:-1]
        for left in (-1.0, 1.0)
    ]
    expected = min(stumps, key=lambda stump: counts[stump.predict(X) != y].sum())
    assert reference.best_stump(X, y, counts * scale) == expected


def test_a_stump_has_both_classes_even_if_the_labels_do_not():
    stump = reference.best_stump(np.array([[1.0], [2.0], [3.0]]), np.ones(3), np.array([3, 2, 1]))
    assert stump == Node(0.0, 0, 2.0, Node(1.0), Node(-1.0))


@pytest.mark.parametrize("error", [0.001, 0.2, 0.5, 0.9])
def test_stump_weight_minimises_the_loss(error):
    found = minimize_scalar(lambda alpha: (1 - error) * np.exp(-alpha) + error * np.exp(alpha))
    assert reference.stump_weight(error) == pytest.approx(found.x, abs=1e-6)


def test_stump_weight_is_clipped_at_both_ends():
    assert reference.stump_weight(0) == pytest.approx(5 * np.log(10))
    assert reference.stump_weight(1) == pytest.approx(-5 * np.log(10))


@seeds
def test_reweighting_leaves_the_last_stump_at_chance(seed):
    X, y = noisy_rows(seed)
    weights = np.random.default_rng(seed).uniform(0.1, 5, len(y))
    predictions = reference.best_stump(X, y, weights).predict(X)
    wrong = predictions != y
    alpha = reference.stump_weight(np.average(wrong, weights=weights))
    moved = reference.reweight(weights, y, predictions, alpha)
    assert [moved[wrong].sum(), moved[~wrong].sum()] == pytest.approx([0.5, 0.5])


@seeds
def test_the_loss_is_the_product_of_the_rounds_factors(seed):
    X, y = noisy_rows(seed)
    model = reference.fit_adaboost(X, y, 25)
    assert len(model) == 25
    score, product = np.zeros(len(y)), 1.0
    for alpha, stump in model:
        error = np.average(stump.predict(X) != y, weights=np.exp(-y * score))
        product *= 2 * np.sqrt(error * (1 - error))
        score += alpha * stump.predict(X)
        assert np.exp(-y * score).mean() == pytest.approx(product)


@pytest.mark.parametrize(
    ("X", "y", "kept"),
    [
        pytest.param([[0], [1], [2]], [1, -1, -1], 1, id="a perfect stump"),
        pytest.param([[0, 0], [0, 1], [1, 0], [1, 1]], [-1, 1, 1, -1], 0, id="chance at once"),
        pytest.param([[0], [0], [1], [1], [1]], [-1, -1, 1, 1, -1], 1, id="chance in round two"),
    ],
)
def test_fitting_stops_early(X, y, kept):
    assert len(reference.fit_adaboost(np.array(X, float), np.array(y, float), 10)) == kept


def test_the_smallest_margin_grows_after_the_training_error_is_zero():
    X, labels, *_ = datasets.digits()
    y = 2 * labels - 1
    model = reference.fit_adaboost(X, y, 100)
    assert 0 < 2 * reference.margins(model[:20], X, y).min() < reference.margins(model, X, y).min()
