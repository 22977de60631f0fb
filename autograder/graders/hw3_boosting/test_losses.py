"""The four derivatives functions, log_odds and log_loss."""

import numpy as np

from graders import figures
from graders.data import labels, mixed_labels, reals
from graders.hw3_boosting.inputs import floats, gradients
from graders.hw3_boosting.rules import pair_of
from grovekit.compare import as_items, require_equal
from grovelab.checks import call, check

right_derivatives = pair_of("g", "h")


def targets_and_scores(rng, n):
    """Residuals of both signs, some beyond 1 and none 0."""
    y, residuals = reals(rng, n), gradients(rng, n)
    return y, np.round(y + np.where(residuals == 0, 0.5, residuals), 2)


def regression_checks(loss):
    task = f"{loss}_derivatives"

    @check(task, weight=3, general=True, verify=right_derivatives)
    def seeded(rng):
        """Scores above and below their targets"""
        for n in rng.integers((6, 12), (12, 20)):
            y, score = targets_and_scores(rng, n)
            yield (
                call(y, score, rng.integers(500, 4000) / 1000)
                if loss == "huber"
                else call(y, score)
            )

    @check(task, verify=right_derivatives)
    def edges(rng):
        """Perfect scores, residuals that are tiny, huge or cancel, and a single row"""
        yield call(floats(2, 0, -1.5, 1), floats(2, 0, 1, -1.5))
        yield call(floats(3000.001, 2), floats(3000.0022345, 2))
        yield call(floats(0, 0, 1e6, -3e4), floats(1e-9, -1e-4, -2e6, 5e4))
        yield call(floats(0.5), floats(0.5))

    @check(task)
    def lecture(rng):
        """The lecture's gradients at residuals 1 and 5"""
        (row,) = (row for row in figures.rows("loss_gradients") if row["loss"] == loss)

        def gives_the_row(actual, expected, *_):
            right_derivatives(actual, expected)
            for g, residual in zip(as_items(actual[0]), (1, 5), strict=True):
                what = f"-g at residual {residual}"
                figures.require_figure(-float(g), row[f"at_residual_{residual}"], what)

        yield call(floats(1, 5), np.zeros(2)).verified_by(gives_the_row)

    return seeded, edges, lecture


test_squared_seeded, test_squared_edges, test_squared_lecture = regression_checks("squared")
test_absolute_seeded, test_absolute_edges, test_absolute_lecture = regression_checks("absolute")
test_huber_seeded, test_huber_edges, test_huber_lecture = regression_checks("huber")


@check("huber_derivatives", verify=right_derivatives)
def test_huber_delta(rng):
    """Residuals inside, on and beyond delta, which may be small, an int or left out"""
    y, score = np.ones(6), floats(-3, -1, 0.25, 1.125, 2.5, 4)
    return [call(y, score), call(y, score, delta=0.25), call(y, score, 2), call(y, 40 * score, 50)]


@check("logistic_derivatives", weight=3, general=True, verify=right_derivatives)
def test_logistic_seeded(rng):
    """Moderate scores, for both classes"""
    for n in (3, 9):
        yield call(labels(rng, n, n // 2), gradients(rng, n))


@check("logistic_derivatives", verify=right_derivatives)
def test_logistic_floor(rng):
    """Confident scores, on either side of where h meets its floor"""
    yield call(floats(1, 0), floats(20, -20))
    yield call(floats(0, 1, 1, 0, 0, 1), floats(16, -16, 12, -12, 9, -9))


@check("logistic_derivatives", verify=right_derivatives)
def test_logistic_extremes(rng):
    """A score of 0, scores that look like probabilities, and scores too large for exp"""
    yield call(floats(1), floats(0))
    yield call(floats(0, 0), floats(0.25, 1))
    yield call(floats(0, 1, 0, 1), floats(800, 1e300, -1e300, -800))


@check("log_odds", weight=3, general=True)
def test_odds_seeded(rng):
    """Labels with fewer ones than zeros, and with more"""
    return [call(mixed_labels(rng, majority)) for majority in (0, 1)]


@check("log_odds")
def test_odds_pure(rng):
    """Labels that are all 0 or all 1"""
    return [call(np.zeros(3)), call(np.ones(1))]


@check("log_odds")
def test_odds_balanced_and_rare(rng):
    """Balanced or nearly balanced classes, and either class very rare"""
    yield call(floats(1, 0))
    yield call(1.0 * (np.arange(201) < 100)).shown_as("log_odds(1.0 * (np.arange(201) < 100))")
    yield call(1.0 * (np.arange(2000) < 1)).shown_as("log_odds(1.0 * (np.arange(2000) < 1))")
    yield call(1.0 * (np.arange(1200) > 0)).shown_as("log_odds(1.0 * (np.arange(1200) > 0))")


def right_loss(actual, expected, *_):
    require_equal(actual, expected, within=1e-5)


@check("log_loss", weight=3, general=True, verify=right_loss)
def test_loss_seeded(rng):
    """Moderate scores, for both classes"""
    for n in (3, 10):
        yield call(labels(rng, n, n // 2), gradients(rng, n))
    # Certainly larger than the others: every row is on the wrong side, by 6 or more.
    y = labels(rng, 4, 2)
    yield call(y, np.round((1 - 2 * y) * (6 + abs(reals(rng, 4)) / 5), 2))


@check("log_loss", verify=right_loss)
def test_loss_confident(rng):
    """Scores near 15 and -15, right and wrong"""
    yield call(floats(0, 1), floats(15, -14.5))
    yield call(floats(1, 0, 1, 0), floats(15, -15, 8, 0))


@check("log_loss", verify=right_loss)
def test_loss_small_scores(rng):
    """A single row, one class alone, and scores that look like probabilities"""
    yield call(floats(1), floats(0))
    yield call(np.zeros(3), floats(0.2, 0.9, 0.5))
    yield call(np.ones(4), floats(-2, 1, 1, 0))
