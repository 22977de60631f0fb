"""hw5_histograms, for those who prefer an editor. The lesson is in hw5_histograms.ipynb.

Replace each `raise NotImplementedError()` with your code. Use NumPy and the standard library
only, and leave a function's arguments unchanged. `pytest hw5_histograms.py` runs the public
checks; the hidden checks go further. Written answers go in the notebook.
"""

import numpy as np

from grovekit import (
    ANY,
    Array,
    Ensemble,
    Fold,
    Node,
    Split,
    boosting_thresholds,
    check,
    example,
    tree_thresholds,
)


def exact_split(
    x: Array, g: Array, h: Array, lam: float, min_leaf: int
) -> tuple[float, float] | None:
    """The admissible `(threshold, gain)` of largest gain on one feature, or None.

    `x`, `g` and `h` have shape (n,), n >= 1, with no NaN; h > 0, lam >= 0 and min_leaf >= 1.
    The candidates are all the distinct values of `x`, and a row goes left when x <= threshold.
    A candidate is admissible when each side has at least `min_leaf` rows. With G and H the sums
    of `g` and `h`, its gain is G_L^2/(H_L + lam) + G_R^2/(H_R + lam) - G^2/(H + lam). Return
    None if `g` is all zero, or no admissible candidate has a gain above 0.

    It must take O(n log n) time: it is also run on a size that no quadratic method finishes.
    A single plain Python loop over the rows is fast enough.

    Ties: any candidate within 1e-9 * max(1, best gain) of the best gain is right. If the best
    gain is within 1e-9 * max(1, G^2/(H + lam)) of 0 (and `g` is not all zero), both it and
    None are right.
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def test_exact_split() -> None:
    check(
        "exact_split",
        example(
            np.array([4.0, 1.0, 2.0, 2.0, 7.0]), np.array([2.0, -2.0, -3.0, 1.0, 2.0]),
            np.ones(5), 1.0, 1,
            gives=(2.0, 16 / 4 + 16 / 3),
        ),
        # Threshold 1 would gain more, but min_leaf is 2.
        example(
            np.array([1.0, 2.0, 3.0, 4.0]), np.array([-6.0, 0.0, 1.0, 1.0]),
            np.array([0.5, 1.5, 2.0, 2.0]), 0.0, 2,
            gives=(2.0, 36 / 2 + 4 / 4 - 16 / 6),
        ),
        # With a penalty, parting two like rows has a negative gain.
        example(
            np.array([1.0, 2.0]), np.array([3.0, 3.0]), np.ones(2), 1.0, 1,
            gives=None,
        ),
        # x is unsorted and h is uneven, so h must be sorted with it. lam is in all
        # three terms.
        example(
            np.array([0.5, 8, 0.5, 1.5, -1.5, 2.5, 6]),
            np.array([-0.1, -0.5, 0.1, -0.4, -0.2, 0.4, 0]),
            np.array([2, 1, 1, 1, 0.5, 2, 0.5]), 2.5, 2,
            gives=(2.5, 0.02027778),
        ),
    )


def bin_edges(x: Array, max_bins: int) -> Array:
    """The ascending edges that cut the values of `x` into at most `max_bins` (>= 2) bins.

    `x` has shape (n,) and may hold NaN, even only NaN; use the other values alone. If they have
    at most `max_bins` distinct values, the edges are all of those but the largest. Otherwise
    they are the distinct numbers among the values' quantiles (repeated values included, with
    linear interpolation as in `np.quantile`) at the levels k/max_bins, k = 1 .. max_bins - 1.
    The result is one-dimensional, and may be empty.

    Whenever quantiles are needed, the checks use a power of two for `max_bins`.
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def test_bin_edges() -> None:
    check(
        "bin_edges",
        example(
            np.array([1.0, 2.0, 3.0, 4.0, 10.0, 50.0]), 4,
            gives=np.array([2.25, 3.5, 8.5]),
        ),
        # Two distinct values: NaN is not one.
        example(np.array([5.0, np.nan, 1.0, 5.0]), 2, gives=np.array([1.0])),
        # The quantiles are 0, 0 and 2.
        example(
            np.array([0.0, 0, 0, 0, 0, 1, 2, 3, 4]), 4,
            gives=np.array([0.0, 2.0]),
        ),
        example(np.array([np.nan, np.nan]), 4, gives=np.array([])),
        # In no order. The repeated value counts twice, and NaN not at all.
        example(
            np.array([3.0, -1, np.nan, 1 / 6, 8, -1, 5, 0.5, 2, -4, 6]), 8,
            gives=np.array([-1.0, -17 / 24, 7 / 24, 1.25, 2.625, 4.5, 5.875]),
        ),
        # Few distinct values, in no order.
        example(
            np.array([2.5, -1, 7, 2.5, 1 / 6, 4, 3]), 8,
            gives=np.array([-1.0, 1 / 6, 2.5, 3.0, 4.0]),
        ),
    )


def bin_values(x: Array, edges: Array) -> Array:
    """The bin number of each value of `x`: integers (not floats), shape (n,).

    `edges` is strictly ascending and may be empty. A value gets bin b when
    edges[b - 1] < value <= edges[b]: bin 0 has no lower limit, and bin len(edges) no upper one.
    NaN gets the missing bin, len(edges) + 1.
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def test_bin_values() -> None:
    check(
        "bin_values",
        example(
            np.array([1.0, 2.0, 3.0, 9.0, np.nan]), np.array([2.0, 5.0]),
            gives=np.array([0, 0, 1, 2, 3]),
        ),
        example(np.array([np.nan, 7.0]), np.array([]), gives=np.array([1, 0])),
        # Unsorted values. NaN's bin follows from the edges, even if the top bin is
        # empty.
        example(
            np.array([0.5, np.nan, -3.0, 0.75, -1.5]),
            np.array([-1.5, 0.5, 2.25, 4.0]),
            gives=np.array([1, 5, 0, 2, 0]),
        ),
    )


def build_histogram(bins: Array, g: Array, h: Array, n_bins: int) -> Array:
    """Shape (n_bins, 3): row b holds bin b's sum of `g`, its sum of `h` and its number of rows.

    `bins`, `g` and `h` have shape (n,), and `bins` holds integers from 0 to n_bins - 1.
    `n_bins` includes the missing bin. A bin with no rows holds three zeros.
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def test_build_histogram() -> None:
    check(
        "build_histogram",
        example(
            np.array([0, 2, 0, 3, 2]), np.array([-1.0, 2.0, -3.0, -2.0, 4.0]),
            np.array([1.0, 0.5, 1.0, 1.0, 2.0]), 4,
            gives=np.array([[-4.0, 2, 2], [0, 0, 0], [6, 2.5, 2], [-2, 1, 1]]),
        ),
        # Empty bins at the end keep their lines too.
        example(
            np.array([0]), np.array([0.5]), np.array([0.25]), 3,
            gives=np.array([[0.5, 0.25, 1], [0, 0, 0], [0, 0, 0]]),
        ),
        # Three rows in one bin. Do not round.
        example(
            np.array([1, 1, 0, 1]), np.array([0.5, -0.25, 1 / 6, 2.0]),
            np.array([0.1, 0.25, 1 / 3, 0.5]), 2,
            gives=np.array([[1 / 6, 1 / 3, 1.0], [2.25, 0.85, 3.0]]),
        ),
    )


def sibling_histogram(parent: Array, child: Array) -> Array:
    """The histogram of the rows that are in the node `parent` but not in its child `child`.

    Both arguments are histograms over the same bins. They and the result have shape (n_bins, 3).
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def test_sibling_histogram() -> None:
    check(
        "sibling_histogram",
        example(
            np.array([[-4.0, 2, 2], [6, 2.5, 2]]), np.array([[-1.0, 1, 1], [0, 0, 0]]),
            gives=np.array([[-3.0, 1, 1], [6, 2.5, 2]]),
        ),
        example(
            np.array([[1.0, 3, 4], [2, 1, 1]]), np.array([[1.0, 3, 4], [2, 1, 1]]),
            gives=np.zeros((2, 3)),
        ),
        # The missing bin is subtracted like the others. Do not round.
        example(
            np.array([[0.5, 1, 4], [-1, 2.5, 3], [2, 0.75, 2]]),
            np.array([[1 / 3, 0.25, 1], [1.5, 0.5, 2], [-1, 0.5, 1]]),
            gives=np.array([[1 / 6, 0.75, 3.0], [-2.5, 2.0, 1.0], [3.0, 0.25, 1.0]]),
        ),
    )


def best_histogram_split(
    histogram: Array, lam: float, min_leaf: int
) -> tuple[int, bool, float] | None:
    """The admissible `(bin, missing_left, gain)` of largest gain, or None.

    `histogram` has shape (n_bins, 3), n_bins >= 2, as from `build_histogram`. Its last row is
    the missing bin, and the others are ordinary. A candidate sends the ordinary bins up to and
    including `bin` left and the rest right; the missing rows go left if `missing_left`, else
    right. Try both ways for every ordinary bin, the last one too: it parts the present rows
    from the missing. A candidate is admissible when each side, with any missing rows that it
    gets, has at least `min_leaf` (>= 1) rows. The gain is as in `exact_split`. Return None if
    every bin's sum of g is zero, or no admissible candidate has a gain above 0.

    Ties are as in `exact_split`. With no missing rows, either `missing_left` is right.
    """

    # YOUR CODE HERE
    raise NotImplementedError()


def test_best_histogram_split() -> None:
    check(
        "best_histogram_split",
        example(
            np.array([[-4.0, 2, 2], [4, 2, 2], [6, 2, 2], [-2, 1, 1]]), 1.0, 1,
            gives=(0, True, 27.0),
        ),
        # Present against missing.
        example(
            np.array([[1.0, 1, 1], [1, 1, 1], [-6, 2, 2]]), 0.0, 1,
            gives=(1, False, 16.0),
        ),
        # No row is missing, and min_leaf counts rows, not Hessians.
        example(
            np.array([[-6.0, 1, 1], [0, 0.5, 1], [3, 1.5, 2], [0, 0, 0]]), 0.0, 2,
            gives=(1, ANY, 27.0),
        ),
        example(np.array([[5.0, 3, 3], [0, 0, 0]]), 1.0, 1, gives=None),
        # A penalty of 2.5. min_leaf 3 holds on both sides, and missing rows count
        # towards it.
        example(
            np.array([
                [-3, 0.5, 1], [1, 0.5, 2], [1, 0.5, 1], [-3, 2.5, 1], [0, 1.5, 2],
            ]),
            2.5, 3,
            gives=(0, True, 1 / 6),
        ),
        # The sums of g need not be whole numbers.
        example(
            np.array([[-0.75, 1, 1], [1.5, 0.5, 1], [0.5, 0.5, 1]]), 0.0, 1,
            gives=(0, False, 3.78125),
        ),
    )


def grow_histogram_tree(
    X: Array,
    g: Array,
    h: Array,
    max_depth: int,
    max_bins: int,
    lam: float = 1.0,
    min_leaf: int = 5,
) -> Node:
    """The root `Node` of the greedy tree whose splits come from histograms.

    `X` has shape (n, d) and may hold NaN, even a whole column of it. Each feature's edges are
    computed once, by `bin_edges` on all the rows. A node takes the `best_histogram_split` of
    largest gain over all features, on its own rows. It stores the `feature`, `missing_left` and
    the `threshold` edges[bin], or infinity if `bin` is the last ordinary bin.

    Every node, inner ones too, holds the `value` -G/(H + lam) of its rows. Depth counts splits:
    `max_depth=0` gives a leaf and 1 a stump. A node is a leaf at the depth limit, or when no
    feature has an admissible split with a gain above 0. If `g` is all zero, the root is a leaf.

    Ties, between features too, are as in `best_histogram_split`.
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def test_grow_histogram_tree() -> None:
    check(
        "grow_histogram_tree",
        example(
            np.array([[1.0], [2.0], [3.0], [4.0], [np.nan]]),
            np.array([-3.0, -3, 3, 3, -2]), np.ones(5), 1, 2, 1.0, 1,
            gives=Node(1 / 3, 0, 2.5, Node(2.0), Node(-2.0), missing_left=True),
        ),
        # What matters is whether feature 1 was recorded.
        example(
            np.array([[1.0, 5.0], [2.0, 6.0], [1.0, np.nan], [2.0, np.nan]]),
            np.array([1.0, 1, -3, -3]), np.ones(4), 1, 4, 0.0, 1,
            gives=Node(1.0, 1, np.inf, Node(-1.0), Node(3.0), missing_left=False),
        ),
        # The left child cuts feature 1 at 3, the median of all five rows, not of its
        # own two.
        example(
            np.array([[0.0, 1.0], [0.0, 9.0], [1.0, 2.0], [1.0, 3.0], [1.0, 4.0]]),
            np.array([-3.0, -9, 4, 4, 4]), np.ones(5), 2, 2, 0.5, 1,
            gives=Node(
                0.0, 0, 0.0,
                Node(4.8, 1, 3.0, Node(2.0), Node(6.0), ANY),
                Node(-24 / 7),
                ANY,
            ),
        ),
        example(
            np.array([[1.0], [2.0]]), np.array([-1.0, -5]), np.ones(2), 0, 4,
            gives=Node(2.0),
        ),
        # Both children split, h is uneven, and both features have holes.
        example(
            np.array([
                [4, 7], [0.5, -1.5], [8, 2.5], [1.5, np.nan], [4, 0.5], [-1.5, np.nan],
                [0.5, 6], [-1.5, 2.5], [np.nan, 0.5], [0.5, 7],
            ]),
            np.array([-5.0, -5, -5, -4, 0, 4, 4, -5, 5, 3]),
            np.array([0.5, 0.5, 0.5, 0.5, 0.5, 0.5, 0.5, 2, 1, 1.5]), 2, 4, lam=0.5,
            min_leaf=1,
            gives=Node(
                16 / 17, 0, 0.5,
                Node(-12 / 13, 1, 2.5, Node(1.25), Node(-11 / 3)),
                Node(5.6, 1, 0.5, Node(0.0), Node(7.0)),
                missing_left=True,
            ),
        ),
        # min_leaf 2 holds in every node, down to depth 3.
        example(
            np.array([
                [4, -1.5], [1.5, 5], [0.5, 1.5], [8, 5], [0.5, 3], [0.5, np.nan],
                [1.5, 3], [8, 1.5], [8, np.nan], [8, 1.5],
            ]),
            np.array([0.0, -1, -2, -5, -4, -4, -1, 4, -2, -2]) / 4,
            np.array([2, 0.5, 2, 0.5, 2, 1.5, 1.5, 1, 1.5, 1.5]), 3, 8, lam=0.5,
            min_leaf=2,
            gives=Node(
                17 / 58, 1, 1.5,
                Node(0.0, 0, 4.0, Node(1 / 9), Node(-1 / 6), ANY),
                Node(
                    17 / 32, 1, 3.0,
                    Node(11 / 28, 0, 0.5, Node(0.5), Node(3 / 14), ANY),
                    Node(1.0),
                    missing_left=True,
                ),
            ),
        ),
    )


def surrogate_split(
    X: Array, feature: int, threshold: float
) -> tuple[int, float, bool, float] | None:
    """The `(feature, threshold, flipped, agreement)` that best imitates a given split, or None.

    `X` has shape (n, d) and may hold NaN. The given split sends a row left when
    X[i, feature] <= threshold. For each other feature, only the rows where both features are
    present count, and the candidates are its distinct values among those rows but the largest.
    A candidate sends the rows at or below it to the given split's left and the rest to its
    right, or the other way round if `flipped`. Its agreement is the share of the counted rows
    that it sends the same way as the given split. Return the candidate and direction of largest
    agreement, however low that is; None if there is no candidate.

    Ties: of several with equal agreement, any is right.
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def test_surrogate_split() -> None:
    check(
        "surrogate_split",
        example(
            np.array([[1.0, 9], [2, 8], [3, 5], [4, 5], [5, 5], [6, np.nan]]), 0, 3.0,
            gives=(1, 5.0, True, 0.8),
        ),
        # The given split is on feature 1, so the last row does not count.
        example(
            np.array([
                [1.0, 1, 10], [2, 2, 20], [1, 3, 30], [2, 4, 40], [1, np.nan, 5],
            ]),
            1, 2.5,
            gives=(2, 20.0, False, 1.0),
        ),
        example(np.array([[1.0, 7.0], [2.0, 7.0]]), 0, 1.0, gives=None),
        # A hole in feature 1 does not stop a row from counting for feature 0. Do not
        # round.
        example(
            np.array([
                [7, 3, 2.5], [0.5, 7, 0.5], [-1.5, 3, 2.5], [0.5, 4, -1.5],
                [8, np.nan, 8], [8, 2.5, -1.5], [0.5, 0.5, np.nan], [2.5, 3, -1.5],
            ]),
            2, 2.5,
            gives=(0, 7.0, False, 6 / 7),
        ),
    )
