"""gini, entropy, misclassification, variance, and the gains built on them."""

import numpy as np

from graders import figures
from graders.data import labels, reals
from grovelab.checks import call, check
from solutions.hw1_trees import entropy, gini, misclassification, variance


def mixed_nodes(task, rng):
    """Two rows; then ones in the minority, in the majority, and very rare."""
    yield call(labels(rng, 2, 1))
    yield call(labels(rng, 7, rng.integers(1, 4)))
    yield call(labels(rng, 23, rng.integers(12, 23)))
    n = rng.integers(1001, 1500)
    yield call(1.0 * (np.arange(n) < 1)).shown_as(f"{task}(1.0 * (np.arange({n}) < 1))")


def pure_nodes():
    return [call(np.zeros(3)), call(np.ones(1))]


def impurity_table(column):
    for row in figures.rows("impurity_values"):
        y = (np.arange(10) < round(10 * row["p"])).astype(float)
        yield call(y).verified_by(figures.prints(row[column]))


def impurity_checks(task):
    @check(task, weight=3, general=True)
    def mixed(rng):
        """Nodes that hold both classes"""
        return mixed_nodes(task, rng)

    @check(task)
    def pure_or_empty(rng):
        """Pure and empty nodes"""
        return [*pure_nodes(), call(np.array([]))]

    @check(task)
    def lecture(rng):
        """The lecture's table of impurities"""
        return impurity_table(task)

    return mixed, pure_or_empty, lecture


test_gini_mixed, test_gini_pure, test_gini_lecture = impurity_checks("gini")
test_entropy_mixed, test_entropy_pure, test_entropy_lecture = impurity_checks("entropy")
test_error_mixed, test_error_pure, test_error_lecture = impurity_checks("misclassification")


@check("variance", weight=3, general=True)
def test_variance_of_reals(rng):
    """Real-valued targets"""
    return [call(reals(rng, n)) for n in (2, 9)]


@check("variance")
def test_variance_at_other_scales(rng):
    """Tiny and large targets, with repeats"""
    yield call(np.array([0.003, -0.001, 0.003, 0.008]))
    yield call(np.array([30000.0, -20000.0, 5000.0]))


@check("variance")
def test_variance_without_spread(rng):
    """Constant, single and empty nodes"""
    return [call(np.full(3, 2.5)), call(reals(rng, 1)), call(np.array([]))]


def two_splits():
    """The lecture's node of 400 ones and 400 zeros, as `(y, goes_left, their text)` for A and B."""
    for row in figures.rows("two_splits_counts"):
        counts = [row[name] for name in ("left_ones", "left_zeros", "right_ones", "right_zeros")]
        left = sum(counts[:2])
        text = f"np.repeat([1.0, 0.0, 1.0, 0.0], {counts}), np.arange(800) < {left}"
        yield np.repeat([1.0, 0.0, 1.0, 0.0], counts), np.arange(800) < left, text


def uneven_split(rng, n):
    """Labels and a mask whose sides differ in size and in their share of ones."""
    left = int(rng.integers(2, n // 2))
    y = np.concatenate([labels(rng, left, left - 1), labels(rng, n - left, 1)])
    order = rng.permutation(n)
    return y[order], order < left


@check("split_gain", weight=3, general=True)
def test_gain_of_uneven_splits(rng):
    """Children of different sizes, under each criterion"""
    for n, criterion in ((7, gini), (9, entropy), (15, misclassification)):
        y, goes_left = uneven_split(rng, n)
        yield call(y, goes_left, criterion)
    yield call(reals(rng, 15), ~goes_left, variance)


@check("split_gain")
def test_gain_with_an_empty_side(rng):
    """An empty side, sides of one row, and a pure parent"""
    y = labels(rng, 4, 1)
    yield call(y, np.ones(4, bool), gini)
    yield call(y, np.zeros(4, bool), entropy)
    yield call(np.ones(3), np.array([True, False, True]), gini)
    # Real targets may sum to 0 without being equal.
    yield call(np.array([-1.5, 1.5]), np.array([False, True]), variance)


@check("split_gain")
def test_gain_of_the_lectures_splits(rng):
    """The lecture's two splits of 400 ones and 400 zeros"""
    for row, criterion in zip(
        figures.rows("two_splits_gain"), (gini, entropy, misclassification), strict=True
    ):
        for (y, goes_left, text), column in zip(two_splits(), ("gain_a", "gain_b"), strict=True):
            yield (
                call(y, goes_left, criterion)
                .verified_by(figures.prints(row[column]))
                .shown_as(f"split_gain({text}, {row['criterion']})")
            )


@check("gain_ratio", weight=3, general=True)
def test_ratio_of_uneven_splits(rng):
    """Children of different sizes"""
    for n in (7, 30):
        yield call(*uneven_split(rng, n))


@check("gain_ratio")
def test_ratio_at_the_edges(rng):
    """An empty side, a side of one row, and a pure parent"""
    yield call(labels(rng, 4, 2), np.ones(4, bool))
    yield call(labels(rng, 4, 2), np.zeros(4, bool))
    yield call(labels(rng, 16, 7), np.arange(16) < 1)
    yield call(np.zeros(3), np.array([True, False, True]))


@check("gain_ratio")
def test_ratio_of_the_lectures_splits(rng):
    """The lecture's two splits of 400 ones and 400 zeros"""
    for y, goes_left, text in two_splits():
        yield call(y, goes_left).shown_as(f"gain_ratio({text})")
