"""exponential_derivatives, stump_weight, reweight and margins."""

import numpy as np

from graders.data import reals
from graders.hw4_adaboost.inputs import line, positive_weights, signs
from grovekit import Node
from grovelab.checks import call, check


@check("exponential_derivatives", weight=3, general=True)
def test_derivatives_on_seeded_scores(rng):
    """Both labels, with scores of either sign"""
    for n in (4, 7):
        yield call(signs(rng, n), reals(rng, n))


@check("exponential_derivatives")
def test_derivatives_at_zero(rng):
    """Scores of 0, and a single row"""
    yield call(np.array([1.0, -1.0]), np.zeros(2))
    yield call(np.array([-1.0]), np.array([0.5]))


@check("exponential_derivatives")
def test_derivatives_far_out(rng):
    """Large scores, right and wrong"""
    yield call(np.array([1.0, -1.0, 1.0, -1.0]), np.array([-200.0, 25.0, 15.0, -30.0]))


@check("stump_weight", weight=3, general=True)
def test_alpha_on_seeded_errors(rng):
    """Errors below 0.5"""
    for low, high in ((10_000, 200_000), (200_000, 490_000)):
        yield call(rng.integers(low, high) / 1e6)


@check("stump_weight")
def test_alpha_from_a_half(rng):
    """Errors of 0.5 and above"""
    yield call(0.5)
    yield call(0.5004322)
    yield call(0.8)


@check("stump_weight")
def test_alpha_is_clipped(rng):
    """Errors of 0 and 1 are clipped"""
    for error in (0, 1e-12, 1.0):
        yield call(error)


@check("stump_weight")
def test_alpha_inside_the_clip(rng):
    """Errors just inside the clipping range are left as they are"""
    yield call(1.25e-9)
    yield call(0.9999999)


def some_wrong(rng, n):
    """`(y, predictions)` with a right and a wrong row of each class."""
    y = np.resize([1.0, -1.0], n)
    predictions = y * np.append([1, 1, -1, -1], rng.choice([-1, 1], n - 4))
    order = rng.permutation(n)
    return y[order], predictions[order]


@check("reweight", weight=3, general=True)
def test_reweight_seeded_rows(rng):
    """Weights that sum to 1"""
    for n in (4, 7):
        weights = (rng.multinomial(100 - n, np.full(n, 1 / n)) + 1) / 100
        yield call(weights, *some_wrong(rng, n), rng.integers(20, 150) / 100)


@check("reweight")
def test_reweight_any_total(rng):
    """Weights with a tiny or a large total"""
    # Not so tiny that a harmless 1e-12 in the divisor would show.
    for weights in ([3e-5, 1e-5, 4e-5, 2e-5], [500.0, 100.0, 900.0, 200.0]):
        yield call(np.array(weights), *some_wrong(rng, 4), 0.5)


@check("reweight")
def test_reweight_any_alpha(rng):
    """An alpha that is zero, negative or large"""
    for alpha in (0, -0.7, 11.5):
        yield call(positive_weights(rng, 4), *some_wrong(rng, 4), alpha)
    # The wrong row is so light that even this alpha leaves the other a share. The last row
    # ends far lighter still, which shows any floor under the weights but a harmless 1e-12.
    yield call(np.array([1.0, 1e-10, 1e-10]), np.array([1.0, -1.0, 1.0]), np.ones(3), 11.5)


@check("reweight")
def test_reweight_all_alike(rng):
    """Every row right, a single row that is wrong, and one class alone"""
    y = signs(rng, 3)
    yield call(positive_weights(rng, 3), y, y.copy(), 2)
    yield call(np.array([3.0]), y[:1], -y[:1], 0.4)
    yield call(np.array([1.0, 1.0, 2.0]), -np.ones(3), y, 0.4)


def stump(feature, threshold, left, root=0.0):
    return Node(root, feature, threshold, Node(left), Node(-left))


@check("margins", weight=3, general=True)
def test_margins_of_seeded_models(rng):
    """Models of several stumps"""
    for n, size in ((4, 2), (7, 5)):
        X = reals(rng, n, 2)
        # Each stump parts the rows between two of them, so the stumps never all agree.
        cuts = np.round(np.sort(X, axis=0) + 0.005, 3).tolist()
        model = [
            (alpha, stump(m % 2, cuts[m][m % 2], (-1.0) ** (m // 2)))
            for m, alpha in enumerate((positive_weights(rng, size) + 1).round(2).tolist())
        ]
        yield call(model, X, signs(rng, n))


@check("margins")
def test_margins_of_one_stump(rng):
    """A single stump, and a single row"""
    yield call([(0.3, stump(0, 1.5, 1.0))], *line("+-+"))
    yield call([(2, stump(0, 0.5, 1.0)), (1, stump(0, 1.5, 1.0))], *line("+"))


@check("margins")
def test_margins_on_thresholds(rng):
    """Rows that sit on a threshold, and a root value that plays no part"""
    yield call([(0.7, stump(0, 1.0, -1.0, 0.25)), (0.2, stump(0, 2.0, 1.0, -1.0))], *line("-++"))


@check("margins")
def test_margins_of_even_votes(rng):
    """Votes that cancel, stumps that come again, and tiny and large alphas"""
    cuts = [(0.5, 0.0, 1.0)] * 2 + [(0.25, 0.0, 1.0), (11.5, 0.0, -1.0), (4e-4, -1.0, 1.0)]
    model = [(alpha, stump(0, threshold, left)) for alpha, threshold, left in cuts]
    yield call(model, *line("+-++-", x=(-1, 0, 1e-10, 0, -2)))
    yield call([(0.5, stump(0, 1.5, -1.0)), (0.5, stump(0, 2.5, 1.0))], *line("+--"))
    yield call([(3e-4, stump(0, 1.5, -1.0)), (1e-4, stump(0, 2.5, 1.0))], *line("--+"))
