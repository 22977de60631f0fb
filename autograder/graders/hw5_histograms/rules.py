"""What makes a split, a tree and a surrogate right, whichever way their ties fell."""

import numpy as np

from graders import faults, figures, greedy
from graders.greedy import TIE
from graders.remembering import remembered
from grovekit.compare import Mismatch, as_items, as_number, close, require_equal
from grovekit.literal import brief
from grovelab.checks import require
from solutions.hw5_histograms import bin_edges


def sums(g, h):
    """`(G, H, rows)`, as in a line of a histogram."""
    return np.array([g.sum(), h.sum(), len(g)])


def score(side, lam):
    return float(side[0] ** 2 / (side[1] + lam))


def gain(left, total, lam):
    return score(left, lam) + score(total - left, lam) - score(total, lam)


def as_flag(value, where):
    require(
        as_number(value, where) in (0, 1), f"{where} is {brief(value)}, not True or False", value
    )
    return bool(value)


def side_name(is_left):
    return "left" if is_left else "right"


def require_value_of(x, threshold, does, which):
    """The threshold must be one of `x`, and not rounded to just below it."""
    at_or_below = x[x <= threshold]
    require(
        len(at_or_below) and close(threshold, at_or_below.max()),
        f"{does}, but a threshold must be one of {which}",
        threshold,
        finding=faults.NOT_A_CANDIDATE,
    )


def require_best_cut(does, left, total, reported_gain, expected, lam, min_leaf):
    """A cut is judged by its own sums against the best gain, so that no search is repeated."""
    sizes = left[2], total[2] - left[2]
    require(
        min(sizes) >= min_leaf,
        f"{does}, which parts the rows {sizes[0]:g} to {sizes[1]:g}, but min_leaf is {min_leaf}",
        left,
        finding=faults.SMALL_SIDE,
    )
    gained = gain(left, total, lam)
    gains = f"{does} and so gains {gained:.8g}"
    if expected is None:
        is_near_zero = gained >= -TIE * max(1, score(total, lam))
        require(
            is_near_zero,
            f"{gains}, but with no gain above 0 it should be None",
            gained,
            finding=faults.GAINS_TOO_LITTLE,
        )
    else:
        best = expected[-1]
        require(
            gained >= best - TIE * max(1, best),
            f"{gains}, but the best cut gains {best:.8g}",
            gained,
            finding=faults.NOT_THE_BEST,
        )
    require_equal(reported_gain, gained, "the gain of that cut")


def require_none_is_right(expected):
    if expected is not None:
        raise Mismatch(
            f"the result is None, but an admissible cut gains {expected[-1]:.8g}",
            finding=faults.STOPS_EARLY,
        )


def right_exact_split(actual, expected, x, g, h, lam, min_leaf):
    if actual is None:
        return require_none_is_right(expected)
    require(g.any(), "all of g is 0, so the result should be None")
    threshold, reported_gain = as_items(actual, 2)
    threshold = as_number(threshold, "the threshold")
    does = f"the result cuts at x <= {threshold:.12g}"
    require_value_of(x, threshold, does, "the values of x")
    left = sums(g[x <= threshold], h[x <= threshold])
    require_best_cut(does, left, sums(g, h), reported_gain, expected, lam, min_leaf)


def right_histogram_split(actual, expected, histogram, lam, min_leaf):
    if actual is None:
        return require_none_is_right(expected)
    require(histogram[:, 0].any(), "every bin's sum of g is 0, so the result should be None")
    last_left, missing_left, reported_gain = as_items(actual, 3)
    last_left, missing_left = as_number(last_left, "the bin"), as_flag(missing_left, "missing_left")
    require(
        last_left in range(len(histogram) - 1),
        f"the bin is {last_left:g}, but the ordinary bins are 0 to {len(histogram) - 2}",
        last_left,
    )
    does = f"the result cuts after bin {last_left:g} with missing rows {side_name(missing_left)}"
    left = histogram[: int(last_left) + 1].sum(axis=0) + missing_left * histogram[-1]
    require_best_cut(does, left, histogram.sum(axis=0), reported_gain, expected, lam, min_leaf)


def with_gini_gain(verify, printed, n):
    """With g = -y, h = 1 and lam = 0, the gain on `n` rows is n/2 times the lecture's Gini gain."""

    def gives_the_figure(actual, *args):
        verify(actual, *args)
        figures.require_figure(2 * actual[-1] / n, printed, "the Gini gain, 2 * gain / n,")

    return gives_the_figure


def integer_bins(actual, expected, *_):
    require_equal(actual, expected)
    require(
        np.asarray(actual).dtype.kind != "f",
        "the bin numbers are floats, but must be integers, so that they can index a histogram",
    )


class ChoiceWithHoles(greedy.Choice):
    """Two candidates may differ in their missing rows alone, so messages must mention those."""

    def require_among_best(self, feature, threshold, where, missing_left=False):
        try:
            return super().require_among_best(feature, threshold, where, missing_left)
        except Mismatch as mismatch:
            best = max(self.candidates, key=lambda candidate: candidate.gain, default=None)
            if best is None or best.gain <= 0:
                raise
            missing = best.goes_left[np.isnan(self.X[:, best.feature])]
            if np.all(missing == missing_left):
                raise
            raise Mismatch(
                f"{mismatch} (the best split sends missing rows {side_name(missing[0])}; "
                f"yours has missing_left={missing_left})",
                *mismatch.figures,
                finding=mismatch.finding,
            ) from None


@remembered
def choice(X, g, h, max_bins, lam, min_leaf, rows):
    """For the node that holds `rows`."""
    if not g.any():
        return greedy.Choice(X[rows], [], no_split="all of g is 0")
    total, candidates = sums(g[rows], h[rows]), []
    for feature, x in enumerate(X[rows].T):
        for threshold in [*bin_edges(X[:, feature], max_bins).tolist(), np.inf]:
            for left in (x <= threshold, ~(x > threshold)):  # missing rows right, then left
                if min_leaf <= np.count_nonzero(left) <= len(rows) - min_leaf:
                    gained = gain(sums(g[rows[left]], h[rows[left]]), total, lam)
                    candidates.append(greedy.Candidate(feature, threshold, left, gained))
    return ChoiceWithHoles(
        X[rows],
        candidates,
        scale=score(total, lam),
        min_leaf=min_leaf,
        no_split=f"no candidate leaves {min_leaf} or more rows on each side",
        not_admissible=(
            "is neither infinity nor an edge that bin_edges gives for all the rows, "
            f"or leaves a side with fewer rows than min_leaf = {min_leaf}"
        ),
    )


def right_tree(actual, expected, X, g, h, max_depth, max_bins, lam=1.0, min_leaf=5):
    if not greedy.is_same_tree(actual, expected):
        greedy.require_greedy_tree(
            actual,
            len(g),
            max_depth,
            lambda rows: -g[rows].sum() / (h[rows].sum() + lam),
            lambda rows: choice(X, g, h, max_bins, lam, min_leaf, rows),
        )


def right_surrogate(actual, expected, X, feature, threshold):
    if expected is None:
        return require(actual is None, "there is no candidate, so the result should be None")
    require(actual is not None, "the result is None, but there is a candidate")
    other, cut, flipped, reported_agreement = as_items(actual, 4)
    other, cut = as_number(other, "the feature"), as_number(cut, "the threshold")
    flipped = as_flag(flipped, "flipped")
    does = f"the result is x[{other:g}] <= {cut:.12g}, {'flipped' if flipped else 'not flipped'}"
    require(other in range(X.shape[1]), f"{does}, but there is no such feature", other)
    require(
        other != feature,
        f"{does}, but a surrogate must use another feature",
        cut,
        finding=faults.OTHER_FEATURE,
    )
    pairs = X[:, [feature, int(other)]]
    given, x = pairs[~np.isnan(pairs).any(axis=1)].T
    require_value_of(x, cut, does, "that feature's values in the rows where both are present")
    require(
        cut < x.max(),
        f"{does}, but the largest value in the counted rows is no candidate",
        cut,
        finding=faults.NOT_A_CANDIDATE,
    )
    same = np.count_nonzero(((x <= cut) != flipped) == (given <= threshold))
    require(
        close(same / len(x), expected[-1]),
        f"{does}, which agrees on {same} of {len(x)} counted rows, "
        f"but the best agreement is {expected[-1]:.6g}",
        other,
        cut,
        flipped,
        finding=faults.NOT_THE_BEST,
    )
    require_equal(reported_agreement, same / len(x), "the agreement of that split")
