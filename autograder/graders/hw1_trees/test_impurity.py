"""gini, entropy, misclassification, variance, and the gains built on them."""

import numpy as np

from graders import figures
from graders.data import deceptive_targets, labels, mixed_labels, reals
from grovelab.checks import call, check
from solutions.hw1_trees import entropy, gini, misclassification, variance


def nearly_pure_nodes(task):
    is_odd = np.arange(1200) == 7
    yield call(1.0 * is_odd).shown_as(f"{task}(1.0 * (np.arange(1200) == 7))")
    yield call(1.0 * ~is_odd[:300]).shown_as(f"{task}(1.0 * (np.arange(300) != 7))")


def impurity_table(column):
    for row in figures.rows("impurity_values"):
        y = (np.arange(10) < round(10 * row["p"])).astype(float)
        yield call(y).verified_by(figures.prints(row[column]))


def impurity_checks(task):
    @check(task, weight=3, general=True)
    def mixed(rng):
        """Nodes that hold both classes"""
        return [call(mixed_labels(rng, majority)) for majority in (0, 1)]

    @check(task)
    def pure_or_empty(rng):
        """Empty, tiny, pure and nearly pure nodes"""
        yield from (call(np.array(y)) for y in ([], [1.0], [1.0, 0.0], [0.0] * 3, [0.0, 1.0, 0.0]))
        yield from nearly_pure_nodes(task)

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
    return [call(reals(rng, n)) for n in rng.integers((3, 8), (8, 14))]


@check("variance")
def test_variance_at_other_scales(rng):
    """Tiny and large targets, and ones that repeat, cancel or lie close together"""
    yield call(np.array([0.003, -0.001, 0.003, 0.008]))
    yield call(np.array([30000.0, -20000.0, 5000.0]))
    yield from map(call, deceptive_targets())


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


def uneven_split(rng):
    """Labels and a mask whose sides are mixed, and differ in size and in their majority."""
    few, many = rng.integers((3, 14), (14, 30))
    rare = rng.integers(1, ((few + 1) // 2, many // 2))
    y = np.concatenate([labels(rng, few, few - rare[0]), labels(rng, many, rare[1])])
    order = rng.permutation(len(y))
    return y[order], order < few


@check("split_gain", weight=3, general=True)
def test_gain_of_uneven_splits(rng):
    """Children of different sizes, under each criterion"""
    for criterion in (gini, entropy, misclassification):
        y, goes_left = uneven_split(rng)
        yield call(y, goes_left, criterion)
    yield call(reals(rng, len(y)), ~goes_left, variance)


@check("split_gain")
def test_gain_with_an_empty_side(rng):
    """An empty side, sides of one row, a pure parent, and a very small gain"""
    y = labels(rng, 4, 1)
    yield call(y, np.ones(4, bool), gini)
    yield call(y, np.zeros(4, bool), entropy)
    yield call(np.ones(3), np.array([True, False, True]), gini)
    # Real targets may sum to 0 without being equal.
    yield call(np.array([-1.5, 1.5]), np.array([False, True]), variance)
    yield call(np.array([-1.0, 1.0, -2.0, 2.0, 5.0]), np.arange(5) < 2, variance)
    yield call(131072 + np.array([0.0, 1.0]), np.array([True, False]), variance)
    yield call(np.array([0.0, 0.0018, 0.0]), np.array([False, True, False]), variance)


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
    for flip in (False, True):
        y, goes_left = uneven_split(rng)
        yield call(y, goes_left != flip)


@check("gain_ratio")
def test_ratio_at_the_edges(rng):
    """Sides that are empty, of one row or pure, a pure parent, and a very small gain"""
    yield call(labels(rng, 4, 2), np.ones(4, bool))
    yield call(labels(rng, 4, 2), np.zeros(4, bool))
    yield call(np.array([0.0, 1.0]), np.array([True, False]))
    yield call(1.0 * (np.arange(40) < 2), np.arange(40) < 1)
    yield call(1.0 * (np.arange(150) < 2), np.arange(150) < 149)
    yield call(np.array([0.0, 1.0, 0.0, 0.0, 0.0, 0.0]), np.arange(6) < 3)
    yield call(np.zeros(3), np.array([True, False, True]))


@check("gain_ratio")
def test_ratio_of_the_lectures_splits(rng):
    """The lecture's two splits of 400 ones and 400 zeros"""
    for y, goes_left, text in two_splits():
        yield call(y, goes_left).shown_as(f"gain_ratio({text})")
