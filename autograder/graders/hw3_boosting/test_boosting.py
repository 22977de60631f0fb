"""fit_boosting."""

import numpy as np

from graders import figures
from graders.data import generator, labels, reals
from graders.hw3_boosting.inputs import floats, gradients, one_outlier, ranks
from graders.hw3_boosting.rules import outputs, right_ensemble
from grovekit import datasets
from grovelab.checks import call, check
from solutions.hw3_boosting import (
    huber_derivatives,
    log_loss,
    log_odds,
    logistic_derivatives,
    squared_derivatives,
)

# absolute_derivatives is never boosted here: where a score meets its target, the last bit
# would decide the sign of g.


def regression(rng, n, d):
    return reals(rng, n, d), gradients(rng, n), squared_derivatives


@check("fit_boosting", weight=4, general=True, verify=right_ensemble)
def test_boosting_seeded(rng):
    """A few rounds under the squared, logistic and Huber losses"""
    yield call(*regression(rng, 4, 1), 0.5, 2, 0.5, 1, 0.25, 1)
    X = reals(rng, 11, 2)
    yield call(X, labels(rng, 11, 4), logistic_derivatives, -0.4, 3, 0.3, 2, lam=0.5, min_leaf=2)
    yield call(X, gradients(rng, 11), huber_derivatives, 0.25, 3, 0.8, 1, 2.0, 3)


@check("fit_boosting", weight=2, verify=right_ensemble)
def test_boosting_settings(rng):
    """Settings at zero, large, as ints and left at their defaults"""
    data = ranks(3), floats(1.5, -2.25, 4.75), squared_derivatives
    yield call(*data, 1.5, 0, 0.1, 2)
    yield call(*data, 0, 2, 0.5, 1, 0, 1)
    yield call(*data, 0.5, 2, 1, 0, 2, 1)
    yield call(*data, 0.5, 2, 0, 1, 1.0, 1)
    # A tree that is four splits deep; then large scores and a rate above 1.
    yield call(ranks(5), 6.0 ** np.arange(5), squared_derivatives, -700, 1, 1.5, 9, 0, 1)
    yield call(ranks(2), floats(-900, 2000), squared_derivatives, 550, 2, 1.5, 1, 1, 1)
    # Confident scores have tiny hessians.
    yield call(ranks(2), floats(0, 1), logistic_derivatives, -8.0, 1, 0.5, 0, 0.001, 1)
    yield call(ranks(10), one_outlier(10), squared_derivatives, 1.0, 2, 0.5, 2)
    yield call(ranks(3), np.full(3, 2.0), squared_derivatives, 2.0, 2, 0.5, 1, 1.0, 1)


@check("fit_boosting", weight=2, verify=right_ensemble)
def test_boosting_subsample(rng):
    """With subsample, each round draws its rows and every score is updated"""
    X, y = reals(rng, 9, 1), labels(rng, 9, 4)
    yield call(X, y, logistic_derivatives, 0.2, 3, 0.5, 1, 0.5, 2, 0.7, None, generator(rng))
    # No two sets of powers of two have the same sum, so a root's value tells its rows.
    data = ranks(8, 2), 2.0 ** np.arange(8), squared_derivatives, 0.5, 2, 0.5, 1
    for seed, (subsample, min_leaf) in enumerate(((0.7, 1), (0.25, 3), (0.5, 5))):
        yield call(*data, min_leaf=min_leaf, subsample=subsample, rng=np.random.default_rng(seed))


@check("fit_boosting", verify=right_ensemble)
def test_boosting_draws(rng):
    """With max_features, one generator draws the rows and then the features"""
    yield call(*regression(rng, 10, 3), 0.5, 2, 0.5, 2, 0.1, 2, 0.8, 2, generator(rng))
    # Fixed generators, so that a wrong order of draws cannot give the right trees by luck.
    y = floats(-9, -7, -4, -3, 2, 4, 7, 11)
    data = ranks(8, 4), y, squared_derivatives, 0.5, 2, 0.25, 1, 1.0, 1
    yield call(*data, max_features=1, rng=np.random.default_rng(1))
    yield call(*data, subsample=0.75, max_features=1, rng=np.random.default_rng(2))
    yield call(*data, subsample=0.95, max_features=4, rng=np.random.default_rng(3))
    # The sample is every row, but it is drawn all the same.
    yield call(*data[:-1], 4, subsample=0.5, max_features=1, rng=np.random.default_rng(4))


def stages(model, X):
    steps = [float(model.learning_rate) * outputs(tree, X) for tree in model.trees]
    return float(model.base_score) + np.cumsum([np.zeros(len(X)), *steps], axis=0)


def require_row(row, trees, **measured):
    for column, value in measured.items():
        figures.require_figure(value, row[column], f"{column} after {trees} trees")


def wave_tables():
    X, y, X_test, truth, _ = datasets.wave()

    def gives_the_tables(actual, expected, *args):
        right_ensemble(actual, expected, *args)
        residuals = y - stages(actual, X)
        train = np.mean(residuals**2, axis=1)
        test = np.mean((truth - stages(actual, X_test)) ** 2, axis=1)
        for row in figures.rows("residual_fitting")[:4]:
            m = row["trees"]
            require_row(row, m, train_mse=train[m], test_mse=test[m])
            require_row(row, m, residual_std=residuals[m].std())
        before = 0
        for row in figures.rows("descent")[:5]:
            m = row["step"]
            require_row(row, m, train_mse=train[m], decrease=train[before] - train[m])
            require_row(row, m, gradient_norm=np.linalg.norm(residuals[m]) / len(y))
            before = m

    return (
        call(X, y, squared_derivatives, float(y.mean()), 20, 0.3, 2)
        .verified_by(gives_the_tables)
        .shown_as(
            "from grovekit import datasets; X, y = datasets.wave()[:2]; "
            "fit_boosting(X, y, squared_derivatives, y.mean(), 20, 0.3, 2)"
        )
    )


def one_logistic_tree():
    X, y, X_test, y_test, _ = datasets.bowl()

    def gives_the_row(actual, expected, *args):
        right_ensemble(actual, expected, *args)
        train, test = stages(actual, X)[1], stages(actual, X_test)[1]
        require_row(
            figures.rows("logistic_boosting")[0],
            1,
            train_log_loss=log_loss(y, train),
            test_log_loss=log_loss(y_test, test),
            test_accuracy=np.mean((test > 0) == y_test),
        )

    base_score = log_odds(y)
    return (
        call(X, y, logistic_derivatives, base_score, 1, 0.1, 3)
        .verified_by(gives_the_row)
        .shown_as(
            "from grovekit import datasets; X, y = datasets.bowl()[:2]; "
            f"fit_boosting(X, y, logistic_derivatives, {base_score}, 1, 0.1, 3)"
        )
    )


@check("fit_boosting")
def test_boosting_lecture(rng):
    """The lecture's residual fitting and descent to 20 trees, and its first logistic tree"""
    return [wave_tables(), one_logistic_tree()]
