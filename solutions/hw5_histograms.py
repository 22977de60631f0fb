"""Reference solutions for hw5_histograms. A function's signature and docstring are the task."""

import numpy as np

from grovekit import Array, Node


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
    ### BEGIN SOLUTION
    order = np.argsort(x)
    x, running_g, running_h = x[order], np.cumsum(g[order]), np.cumsum(h[order])
    G, H = running_g[-1], running_h[-1]
    # A cut after sorted row i leaves i + 1 rows on the left, and cannot part equal values.
    cuts = np.flatnonzero(x[:-1] < x[1:])
    cuts = cuts[(cuts + 1 >= min_leaf) & (cuts + 1 <= len(x) - min_leaf)]
    G_L, H_L = running_g[cuts], running_h[cuts]
    unsplit = G**2 / (H + lam)
    gains = G_L**2 / (H_L + lam) + (G - G_L) ** 2 / (H - H_L + lam) - unsplit
    # Gains that are equal on paper differ in their last bits, so compare with a tolerance.
    best = gains.max(initial=0.0)
    if best <= 1e-9 * max(1, unsplit):
        return None
    first = np.argmax(gains >= best - 1e-9 * max(1, best))
    return float(x[cuts[first]]), float(gains[first])
    ### END SOLUTION


def bin_edges(x: Array, max_bins: int) -> Array:
    """The ascending edges that cut the values of `x` into at most `max_bins` (>= 2) bins.

    `x` has shape (n,) and may hold NaN, even only NaN; use the other values alone. If they have
    at most `max_bins` distinct values, the edges are all of those but the largest. Otherwise
    they are the distinct numbers among the values' quantiles (repeated values included, with
    linear interpolation as in `np.quantile`) at the levels k/max_bins, k = 1 .. max_bins - 1.
    The result is one-dimensional, and may be empty.

    Whenever quantiles are needed, the checks use a power of two for `max_bins`.
    """
    ### BEGIN SOLUTION
    present = x[~np.isnan(x)]
    distinct = np.unique(present)
    if len(distinct) <= max_bins:
        return distinct[:-1]
    return np.unique(np.quantile(present, np.arange(1, max_bins) / max_bins))
    ### END SOLUTION


def bin_values(x: Array, edges: Array) -> Array:
    """The bin number of each value of `x`: integers (not floats), shape (n,).

    `edges` is strictly ascending and may be empty. A value gets bin b when
    edges[b - 1] < value <= edges[b]: bin 0 has no lower limit, and bin len(edges) no upper one.
    NaN gets the missing bin, len(edges) + 1.
    """
    ### BEGIN SOLUTION
    return np.where(np.isnan(x), len(edges) + 1, np.searchsorted(edges, x, side="left"))
    ### END SOLUTION


def build_histogram(bins: Array, g: Array, h: Array, n_bins: int) -> Array:
    """Shape (n_bins, 3): row b holds bin b's sum of `g`, its sum of `h` and its number of rows.

    `bins`, `g` and `h` have shape (n,), and `bins` holds integers from 0 to n_bins - 1.
    `n_bins` includes the missing bin. A bin with no rows holds three zeros.
    """
    ### BEGIN SOLUTION
    sums = [np.bincount(bins, weights, minlength=n_bins) for weights in (g, h, np.ones(len(g)))]
    return np.column_stack(sums)
    ### END SOLUTION


def sibling_histogram(parent: Array, child: Array) -> Array:
    """The histogram of the rows that are in the node `parent` but not in its child `child`.

    Both arguments are histograms over the same bins. They and the result have shape (n_bins, 3).
    """
    ### BEGIN SOLUTION
    sibling: Array = parent - child
    return sibling
    ### END SOLUTION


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

    ### BEGIN SOLUTION
    def score(sums: Array) -> Array:
        return np.asarray(sums[..., 0] ** 2 / (sums[..., 1] + lam))

    total = histogram.sum(axis=0)
    present = np.cumsum(histogram[:-1], axis=0)
    # The last axis holds (G, H, rows), so left[b, 1] is the left side of (b, missing_left=True).
    left = np.stack([present, present + histogram[-1]], axis=1)
    right = total - left
    admissible = (left[..., 2] >= min_leaf) & (right[..., 2] >= min_leaf)
    gains = score(left[admissible]) + score(right[admissible]) - score(total)
    best = gains.max(initial=0.0)
    if best <= 1e-9 * max(1, float(score(total))):
        return None
    first = np.argmax(gains >= best - 1e-9 * max(1, best))
    last_left, missing_left = np.argwhere(admissible)[first]
    return int(last_left), bool(missing_left), float(gains[first])
    ### END SOLUTION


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
    ### BEGIN SOLUTION
    edges = [bin_edges(x, max_bins) for x in X.T]
    bins = [bin_values(x, cuts) for x, cuts in zip(X.T, edges, strict=True)]

    def count(rows: Array) -> list[Array]:
        return [
            build_histogram(column[rows], g[rows], h[rows], len(cuts) + 2)
            for column, cuts in zip(bins, edges, strict=True)
        ]

    def grow(rows: Array, histograms: list[Array], depth: int) -> Node:
        node = Node(float(-g[rows].sum() / (h[rows].sum() + lam)))
        if depth == max_depth:
            return node
        found = [best_histogram_split(histogram, lam, min_leaf) for histogram in histograms]
        splits = [(feature, *split) for feature, split in enumerate(found) if split is not None]
        if not splits:
            return node
        best = max(gain for *_, gain in splits)
        node.feature, last_left, node.missing_left, _ = next(
            split for split in splits if split[-1] >= best - 1e-9 * max(1, best)
        )
        node.threshold = float(np.append(edges[node.feature], np.inf)[last_left])
        x = X[rows, node.feature]
        goes_left = np.where(np.isnan(x), node.missing_left, x <= node.threshold)
        left, right = rows[goes_left], rows[~goes_left]
        # Only the smaller child's rows are read; subtraction gives the other's histograms.
        left_is_smaller = len(left) <= len(right)
        smaller = count(left if left_is_smaller else right)
        larger = list(map(sibling_histogram, histograms, smaller))
        node.left = grow(left, smaller if left_is_smaller else larger, depth + 1)
        node.right = grow(right, larger if left_is_smaller else smaller, depth + 1)
        return node

    rows = np.arange(len(X))
    return grow(rows, count(rows), 0)
    ### END SOLUTION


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
    ### BEGIN SOLUTION
    candidates = []
    for other in range(X.shape[1]):
        if other == feature:
            continue
        both = ~np.isnan(X[:, feature]) & ~np.isnan(X[:, other])
        x, goes_left = X[both, other], X[both, feature] <= threshold
        for cut in np.unique(x)[:-1]:
            same = int(np.count_nonzero((x <= cut) == goes_left))
            candidates.append((other, float(cut), False, same / len(x)))
            candidates.append((other, float(cut), True, (len(x) - same) / len(x)))
    return max(candidates, key=lambda candidate: candidate[-1], default=None)
    ### END SOLUTION
