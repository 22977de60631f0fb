"""Realistic mistakes, as edits to the reference, with the hint that each earns.

None is merely slow: it would cost every batch the time limit, and a stopped run gets no hint.
"""

from functools import partial

from grovelab.checks import Mistake

exact = partial(Mistake, "exact_split")
edges = partial(Mistake, "bin_edges")
values = partial(Mistake, "bin_values")
build = partial(Mistake, "build_histogram")
sibling = partial(Mistake, "sibling_histogram")
split = partial(Mistake, "best_histogram_split")
tree = partial(Mistake, "grow_histogram_tree")
surrogate = partial(Mistake, "surrogate_split")

HALVED = "your gain is half of ours: the formula here has no factor 1/2"
NO_PARENT = "the gain must subtract the term of the unsplit node"
EXACTLY_MIN_LEAF = "a side with exactly min_leaf rows is admissible"
ONE_SIDE = "min_leaf applies to the right side as well as the left"
COUNTS_ROWS = "min_leaf should count rows, not the sum of the hessians"
ZERO_GAIN = "a gain of exactly 0 is not above 0, so the result should be None"
NEGATIVE_GAIN = "you return the best cut even when it gains nothing; that calls for None"
SMALL_GAIN = "a small gain is still a gain: your tolerance around 0 is wider than 1e-9"
CANCELLING = "gradients that cancel in total are not all zero, and may be well worth parting"
SIZES = "(cuts + 1 >= min_leaf) & (cuts + 1 <= len(x) - min_leaf)"
EXACT_STOP = "best <= 1e-9 * max(1, unsplit)"
BEST_GAIN = "gains.max(initial=0.0)"
PRESENT = "x[~np.isnan(x)]"
LEVELS = "np.arange(1, max_bins) / max_bins"
QUANTILES = f"np.unique(np.quantile(present, {LEVELS}))"
SEARCH = 'np.searchsorted(edges, x, side="left")'
SUMS = (
    "sums = [np.bincount(bins, weights, minlength=n_bins) for weights in (g, h, np.ones(len(g)))]"
)
BOTH_WAYS = "[present, present + histogram[-1]]"
ADMISSIBLE = "(left[..., 2] >= min_leaf) & (right[..., 2] >= min_leaf)"
HISTOGRAM_STOP = "best <= 1e-9 * max(1, float(score(total)))"
VALUE = "-g[rows].sum() / (h[rows].sum() + lam)"
THRESHOLDS = "np.append(edges[node.feature], np.inf)"
ROUTE = "np.where(np.isnan(x), node.missing_left, x <= node.threshold)"
GROW = "return grow(rows, count(rows), 0)"
BOTH = "~np.isnan(X[:, feature]) & ~np.isnan(X[:, other])"
CUTS = "np.unique(x)[:-1]"
WINNER = "max(candidates, key=lambda candidate: candidate[-1], default=None)"

MISTAKES = [
    exact(
        "you cut between rows with equal x, which no threshold can part",
        "np.flatnonzero(x[:-1] < x[1:])",
        "np.arange(len(x) - 1)",
    ),
    exact(
        "values that are merely close are still distinct; compare them exactly",
        "x[:-1] < x[1:]",
        "~np.isclose(x[:-1], x[1:])",
    ),
    exact(
        "the threshold should be the largest value that goes left, not a midpoint",
        "float(x[cuts[first]])",
        "float(x[cuts[first]] + x[cuts[first] + 1]) / 2",
    ),
    exact(
        "the threshold should be the last value that goes left, not the first that goes right",
        "x[cuts[first]]",
        "x[cuts[first] + 1]",
    ),
    exact(
        "you return a position in the sorted rows; the threshold is the value there",
        "x[cuts[first]]",
        "cuts[first]",
    ),
    exact(
        "x is sorted but g and h are not: all three need the same order",
        "g[order]",
        "g",
        "h[order]",
        "h",
    ),
    exact(
        "the threshold comes from the wrong row, as if looked up in the unsorted x",
        "x[cuts[first]]",
        "x[np.argsort(order)][cuts[first]]",
    ),
    exact("h must be put in the same order as x and g", "h[order]", "h"),
    exact(
        "the rows do not come in order of x; sort them first", "np.argsort(x)", "np.arange(len(x))"
    ),
    exact(
        "the caller's x is left in another order; sort a copy",
        "x, running_g, running_h = x[order],",
        "x.sort()\n    running_g, running_h =",
    ),
    exact(
        "H should be the sum of the hessians, not the number of rows", "h[order]", "np.ones(len(x))"
    ),
    exact(HALVED, "float(gains[first])", "float(gains[first]) / 2"),
    exact(NO_PARENT, " - unsplit\n", "\n"),
    exact("lam belongs in the unsplit node's denominator too", "G**2 / (H + lam)", "G**2 / H"),
    exact(
        "the unsplit node is one leaf, so its denominator has lam once",
        "G**2 / (H + lam)",
        "G**2 / (H + 2 * lam)",
    ),
    exact("lam is missing from the gain's denominators", "order = np", "lam = 0\n    order = np"),
    exact("min_leaf is ignored: each side needs that many rows", SIZES, "cuts >= 0"),
    exact(EXACTLY_MIN_LEAF, SIZES, SIZES.replace("=", "")),
    exact(
        "the left side's size is one off: a cut after position i leaves i + 1 rows",
        SIZES,
        SIZES.replace(" + 1", ""),
    ),
    exact(ONE_SIDE, SIZES, "cuts + 1 >= min_leaf"),
    exact(COUNTS_ROWS, SIZES, "(running_h[cuts] >= min_leaf) & (H - running_h[cuts] >= min_leaf)"),
    exact(ZERO_GAIN, EXACT_STOP, "not (gains >= 0).any()"),
    exact(NEGATIVE_GAIN, BEST_GAIN, "gains.max(initial=-np.inf)", EXACT_STOP, "not len(gains)"),
    exact(SMALL_GAIN, EXACT_STOP, "best <= 1e-6"),
    exact(CANCELLING, EXACT_STOP, f"abs(G) < 1e-12 or {EXACT_STOP}"),
    exact(
        "equal gradients can be worth parting, when their hessians differ",
        EXACT_STOP,
        f"np.ptp(g) == 0 or {EXACT_STOP}",
    ),
    exact(
        "with no admissible cut it raises an error, but should return None",
        BEST_GAIN,
        "gains.max()",
    ),
    exact(
        "many rows take too much memory; use running sums in sorted order",
        "running_g[cuts], running_h[cuts]",
        "[(x <= x[cuts, None]) @ v[order] for v in (g, h)]",
    ),
    edges("NaN is not a value: drop it before counting values or taking quantiles", PRESENT, "x"),
    edges("a NaN must be left out, not replaced by 0", PRESENT, "np.nan_to_num(x)"),
    edges("NaN is counted as one of the distinct values", "np.unique(present)", "np.unique(x)"),
    edges(
        "the largest value is not an edge: no row would lie above it", "distinct[:-1]", "distinct"
    ),
    edges(
        "leave out the largest value, not the smallest: a bin includes its upper edge",
        "distinct[:-1]",
        "distinct[1:]",
    ),
    edges(
        "with few distinct values the edges should be the values themselves, not midpoints",
        "distinct[:-1]",
        "(distinct[:-1] + distinct[1:]) / 2",
    ),
    edges(
        "exactly max_bins distinct values should still get a bin each", "<= max_bins", "< max_bins"
    ),
    edges(
        "compare max_bins with the number of distinct values, not of rows",
        "len(distinct) <=",
        "len(present) <=",
    ),
    edges(
        "quantiles are only for features with more than max_bins distinct values",
        "len(distinct) <= max_bins",
        "not len(distinct)",
    ),
    edges(
        "take the quantiles of all the values, repeats included, not of the distinct ones",
        "quantile(present",
        "quantile(distinct",
    ),
    edges(
        "a value that is the quantile at several levels makes one edge only",
        QUANTILES,
        f"np.quantile(present, {LEVELS})",
    ),
    edges(
        "the levels 0 and 1 give no edges: k runs from 1 to max_bins - 1",
        LEVELS,
        "np.linspace(0, 1, max_bins + 1)",
    ),
    edges(
        "max_bins bins need only max_bins - 1 edges: leave out the level 1",
        LEVELS,
        "np.arange(1, max_bins + 1) / max_bins",
    ),
    edges(
        "the quantiles' levels are 100 times too small; np.percentile takes 0 to 100",
        "np.quantile",
        "np.percentile",
    ),
    edges(
        "a quantile between two values should be interpolated, not the lower of them",
        LEVELS,
        f"{LEVELS}, method='lower'",
    ),
    edges(
        "the last quantile is an edge too; only distinct values lose their largest",
        QUANTILES,
        f"{QUANTILES}[:-1]",
    ),
    edges("the edges are right, but do not ascend", QUANTILES, f"np.array([*set({QUANTILES})])"),
    edges(
        "your bins have equal widths; they should hold about equally many rows",
        QUANTILES,
        "np.linspace(distinct[0], distinct[-1], max_bins + 1)[1:-1]",
    ),
    edges(
        "a quantile should stay an edge even when it equals the largest value",
        QUANTILES,
        f"np.setdiff1d({QUANTILES}, distinct[-1])",
    ),
    edges(
        "the caller's x is left in another order; sort a copy",
        "present = x",
        "x.sort()\n    present = x",
    ),
    values("a value that lies on an edge belongs to the lower bin", 'side="left"', 'side="right"'),
    values(
        "NaN shares the last ordinary bin, but has a bin of its own after it",
        "len(edges) + 1",
        "len(edges)",
    ),
    values(
        "NaN lands in bin 0, but has a bin of its own; test for it first",
        "len(edges) + 1",
        "0",
    ),
    values("the missing bin should be len(edges) + 1, not -1", "len(edges) + 1", "-1"),
    values(
        "the missing bin follows from the edges, not from the highest bin in use",
        "len(edges) + 1",
        f"{SEARCH}[~np.isnan(x)].max(initial=0) + 1",
    ),
    values("bins should be numbered from 0, not from 1", SEARCH, f"{SEARCH} + 1"),
    values(
        "values above the last edge should have a bin of their own",
        SEARCH,
        f"np.minimum({SEARCH}, max(len(edges) - 1, 0))",
    ),
    values(
        "your bin numbers are floats; np.zeros and np.empty make floats unless told",
        SEARCH,
        f"{SEARCH}.astype(float)",
    ),
    values(
        "bin numbers above 255 come out wrong; one byte cannot hold them",
        f"{SEARCH})",
        f"{SEARCH}).astype(np.uint8)",
    ),
    build(
        "a bin with several rows holds only the last, as happens with an indexed +=",
        SUMS,
        "sums = np.zeros((3, n_bins))\n    sums[:, bins] += [g, h, np.ones(len(g))]",
    ),
    build(
        "empty bins at the end need their lines too: there are always n_bins",
        ", minlength=n_bins",
        "",
    ),
    build("n_bins already includes the missing bin", "minlength=n_bins", "minlength=n_bins + 1"),
    build(
        "the result is transposed: it has one line per bin and three columns",
        "np.column_stack",
        "np.array",
    ),
    build(
        "the columns are, in order, the sum of g, the sum of h and the count",
        "(g, h, np",
        "(h, g, np",
    ),
    build(
        "the third column should count rows, which differs from the sum of h",
        "np.ones(len(g))",
        "h",
    ),
    build(
        "your sums are cut to whole numbers; the histogram must hold floats",
        "np.column_stack(sums)",
        "np.column_stack(sums).astype(int)",
    ),
    build(
        "a bin should hold sums, not means",
        "return np",
        "sums[:2] = sums[:2] / np.maximum(sums[2], 1)\n    return np",
    ),
    build(
        "the rows of the missing bin should be summed like any others",
        "np.bincount(bins, weights,",
        "np.bincount(bins, weights * (bins < n_bins - 1),",
    ),
    sibling(
        "the subtraction is the wrong way round: the parent holds both children",
        "parent - child",
        "child - parent",
    ),
    sibling(
        "the parent's histogram is changed; make a new array, since `-=` works in place",
        "parent - child",
        "np.subtract(parent, child, out=parent)",
    ),
    sibling(
        "a sum of gradients may be negative: do not clip it at 0",
        "parent - child",
        "np.maximum(parent - child, 0)",
    ),
    sibling(
        "a sum of gradients may be negative: keep its sign", "parent - child", "abs(parent - child)"
    ),
    sibling("the counts must be subtracted too", "parent - child", "parent - child * [1, 1, 0]"),
    sibling(
        "the missing bin must be subtracted like the others",
        "parent - child",
        "np.vstack([parent[:-1] - child[:-1], parent[-1]])",
    ),
    split("missing rows always go right; try them on the left too", BOTH_WAYS, "[present]"),
    split(
        "missing rows always go left; try them on the right too",
        BOTH_WAYS,
        "[present + histogram[-1]]",
        "bool(missing_left)",
        "True",
    ),
    split(
        "missing_left is the wrong way round: True means that they join the left",
        "bool(missing_left)",
        "not missing_left",
    ),
    split(
        "the cut after the last ordinary bin is a candidate: it parts present from missing",
        "histogram[:-1]",
        "histogram[:-2]",
    ),
    split(
        "the totals must include the missing bin",
        "histogram.sum(axis=0)",
        "histogram[:-1].sum(axis=0)",
    ),
    split(
        "when the missing rows go left, they must leave the right side's sums",
        "total - left",
        "total - np.stack([present, present], axis=1)",
    ),
    split(
        "missing rows that go left count towards that side's min_leaf",
        "present + histogram[-1]",
        "present + histogram[-1] * [1, 1, 0]",
    ),
    split(
        "the missing rows bring their hessians along with their gradients",
        "present + histogram[-1]",
        "present + histogram[-1] * [1, 0, 1]",
    ),
    split(
        "missing rows that go right count towards that side's min_leaf",
        "right[..., 2] >=",
        "(total - left[:, 1:])[..., 2] >=",
    ),
    split(
        "`bin` should be the last bin that goes left, not the first that goes right",
        "int(last_left)",
        "int(last_left) + 1",
    ),
    split(
        "the left side should hold every bin up to `bin`, not that bin alone",
        "np.cumsum(histogram[:-1], axis=0)",
        "histogram[:-1]",
    ),
    split(
        "the denominators should take the sum of h, not the number of rows",
        "sums[..., 1]",
        "sums[..., 2]",
    ),
    split("lam is missing from the gain's denominators", " + lam", ""),
    split(HALVED, "float(gains[first])", "float(gains[first]) / 2"),
    split(NO_PARENT, " - score(total)", ""),
    split(COUNTS_ROWS, ADMISSIBLE, ADMISSIBLE.replace("2", "1")),
    split(EXACTLY_MIN_LEAF, ADMISSIBLE, ADMISSIBLE.replace(">=", ">")),
    split(ONE_SIDE, "right[..., 2] >= min_leaf", "right[..., 2] >= 1"),
    split(
        "min_leaf is ignored: each side needs that many rows",
        ADMISSIBLE,
        ADMISSIBLE.replace("min_leaf", "1"),
    ),
    split(ZERO_GAIN, HISTOGRAM_STOP, "not (gains >= 0).any()"),
    split(NEGATIVE_GAIN, BEST_GAIN, "gains.max(initial=-np.inf)", HISTOGRAM_STOP, "not len(gains)"),
    split(SMALL_GAIN, HISTOGRAM_STOP, "best <= 1e-6"),
    split(
        CANCELLING,
        HISTOGRAM_STOP,
        f"abs(total[0]) < 1e-12 or {HISTOGRAM_STOP}",
    ),
    tree("a node's value should have the opposite sign to its sum of g", VALUE, VALUE[1:]),
    tree(
        "lam belongs in the denominator of a node's value", "(h[rows].sum() + lam)", "h[rows].sum()"
    ),
    tree(
        "a node's value should divide by the sum of h, not by the number of rows",
        "h[rows].sum()",
        "len(rows)",
    ),
    tree(
        "inner nodes hold a value too: the one that they would have as leaves",
        "best = max(",
        "node.value = 0.0\n        best = max(",
    ),
    tree(
        "your tree is one level too deep: max_depth=0 is a single leaf",
        "depth == max_depth",
        "depth > max_depth",
    ),
    tree(
        "your tree is one level too shallow: max_depth=1 allows one split",
        "depth == max_depth",
        "depth + 1 >= max_depth",
    ),
    tree(
        "the tree grows past max_depth on the right; both children are one level deeper",
        "else smaller, depth + 1",
        "else smaller, depth",
    ),
    tree(
        "a node with exactly 2 * min_leaf rows can still be split",
        "depth == max_depth",
        "depth == max_depth or len(rows) <= 2 * min_leaf",
    ),
    tree("min_leaf is ignored: each side needs that many rows", "lam, min_leaf)", "lam, 1)"),
    tree(
        "min_leaf holds in every node, not in the root alone",
        "lam, min_leaf)",
        "lam, 1 if depth else min_leaf)",
    ),
    tree(
        "max_bins is ignored: every distinct value but the largest is an edge",
        "bin_edges(x, max_bins)",
        "bin_edges(x, 512)",
    ),
    tree("the splits are chosen as if lam were 1", "lam, min_leaf)", "1.0, min_leaf)"),
    tree(
        "compare every feature's gain; the first feature with a split need not be best",
        "if split[-1] >= best - 1e-9 * max(1, best)",
        "",
    ),
    tree(
        "a cut after bin 0 is never made; mind that 0 is false in an `if`",
        "if split is not None",
        "if split and split[0]",
    ),
    tree(
        "the node stores a bin number, but its threshold is that bin's edge",
        "node.left = grow(",
        "node.threshold = last_left\n        node.left = grow(",
    ),
    tree(
        "the last ordinary bin has no edge; its threshold is infinity",
        THRESHOLDS,
        "edges[node.feature]",
    ),
    tree(
        "the last ordinary bin's threshold is infinity, so that any new value goes left",
        THRESHOLDS,
        "np.append(edges[node.feature], np.nanmax(X[:, node.feature]))",
    ),
    tree(
        "missing rows always reach the right child; they must follow missing_left",
        ROUTE,
        "x <= node.threshold",
    ),
    tree(
        "missing rows reach neither child, since NaN is neither <= nor > a threshold",
        "rows[goes_left], rows[~goes_left]",
        "rows[x <= node.threshold], rows[x > node.threshold]",
    ),
    tree(
        "a row that lies on the threshold should go left",
        "x <= node.threshold",
        "x < node.threshold",
    ),
    tree(
        "missing_left is False in a node whose missing rows go left",
        "node.left = grow(",
        "node.missing_left = False\n        node.left = grow(",
    ),
    tree(
        "the edges should be computed once, from all the rows, and not again in each node",
        "found = [",
        "edges[:] = [bin_edges(x, max_bins) for x in X[rows].T]\n"
        "        bins[:] = map(bin_values, X.T, edges)\n"
        "        histograms = count(rows)\n"
        "        found = [",
    ),
    tree(
        "the last ordinary bin is taken for the missing one; a histogram has len(edges) + 2 lines",
        "len(cuts) + 2",
        "len(cuts) + 1",
    ),
    tree(
        "a feature's missing bin follows its own edges, which may be fewer than max_bins allows",
        "len(cuts) + 2",
        "max_bins + 1",
    ),
    tree(
        "a node's missing_left is not that of its own best split",
        "node.threshold = ",
        "node.missing_left = splits[-1][2]\n        node.threshold = ",
    ),
    tree(
        "a child is split as if it had its sibling's histograms",
        "smaller if left_is_smaller else larger",
        "smaller",
        "larger if left_is_smaller else smaller",
        "larger",
    ),
    tree(
        "bin numbers above 255 come out wrong; one byte cannot hold them",
        "bin_values(x, cuts)",
        "bin_values(x, cuts).astype(np.uint8)",
    ),
    surrogate("the given feature cannot be its own surrogate", "other == feature", "False"),
    surrogate("features after the given one are never tried", "continue", "break"),
    surrogate(
        "try each threshold flipped too: a feature may fall as the given one rises",
        "candidates.append((other, float(cut), True, (len(x) - same) / len(x)))",
        "",
    ),
    surrogate(
        "`flipped` is the wrong way round: False means that low values go left",
        "False, same",
        "True, same",
        "True, (len",
        "False, (len",
    ),
    surrogate(
        "agreement should be a share of the counted rows, not a count",
        "same / len(x)",
        "same",
        "(len(x) - same) / len(x)",
        "len(x) - same",
    ),
    surrogate(
        "divide by the rows where both features are present, not by all the rows",
        "same / len(x)",
        "same / len(X)",
        "same) / len(x)",
        "same) / len(X)",
    ),
    surrogate(
        "rows that lack the given feature do not count either", BOTH, "~np.isnan(X[:, other])"
    ),
    surrogate(
        "rows that lack the other feature do not count either", BOTH, "~np.isnan(X[:, feature])"
    ),
    surrogate(
        "a row counts if these two features are present, whatever else it lacks",
        BOTH,
        "~np.isnan(X).any(axis=1)",
    ),
    surrogate(
        "a row that lies on the given threshold should go left", "<= threshold", "< threshold"
    ),
    surrogate(
        "a candidate sends the rows at or below it one way, not only those below",
        "x <= cut",
        "x < cut",
    ),
    surrogate(
        "the largest value is no candidate: it sends every row the same way", CUTS, "np.unique(x)"
    ),
    surrogate("the smallest value is a candidate too", CUTS, "np.unique(x)[1:-1]"),
    surrogate(
        "return the feature's column in X, not its place among the other features",
        "(other, float(cut), False",
        "(other - (other > feature), float(cut), False",
        "(other, float(cut), True",
        "(other - (other > feature), float(cut), True",
    ),
    surrogate(
        "return the agreement as it is, without rounding",
        "same / len(x)",
        "round(same / len(x), 3)",
        "(len(x) - same) / len(x)",
        "round(1 - same / len(x), 3)",
    ),
    surrogate(
        "take the candidates from the counted rows only",
        CUTS,
        "np.unique(X[~np.isnan(X[:, other]), other])[:-1] if len(x) else []",
    ),
    surrogate(
        "the candidates should be the values themselves, not midpoints",
        CUTS,
        f"({CUTS} + np.unique(x)[1:]) / 2",
    ),
    surrogate(
        "agreement counts the rows that both splits send right, too", "== goes_left", "& goes_left"
    ),
    surrogate(
        "return the best candidate, however low its agreement is",
        "max(candidates,",
        "max((c for c in candidates if c[-1] > 0.5),",
    ),
    surrogate(
        "with no candidate it raises an error, but should return None",
        WINNER,
        WINNER.replace(", default=None", ""),
    ),
]
