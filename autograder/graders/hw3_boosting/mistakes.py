"""Realistic mistakes, as edits to the reference, with the hint that each earns."""

from functools import partial

from grovelab.checks import Mistake

squared = partial(Mistake, "squared_derivatives")
absolute = partial(Mistake, "absolute_derivatives")
huber = partial(Mistake, "huber_derivatives")
logistic = partial(Mistake, "logistic_derivatives")
odds = partial(Mistake, "log_odds")
loss = partial(Mistake, "log_loss")
value = partial(Mistake, "leaf_value")
gain = partial(Mistake, "newton_gain")
split = partial(Mistake, "best_newton_split")
tree = partial(Mistake, "grow_newton_tree")
boosting = partial(Mistake, "fit_boosting")
stages = partial(Mistake, "staged_scores")
stopping = partial(Mistake, "early_stopping")
forest = partial(Mistake, "fit_forest")
bias = partial(Mistake, "bias_variance")

WRONG_SIGN = "g has the wrong sign: it is the loss's slope, positive where the score is too high"
SCALAR_H = "h is a single number, but it needs one entry per row"
ONES = "np.ones(len(y))"
SIGMOID = "np.exp(-np.logaddexp(0, -score))"
ROW_LOSS = "np.logaddexp(0, score) - y * score"
MEAN_CLIPPED = "np.clip(y.mean(), 1e-6, 1 - 1e-6)"
CANDIDATES = "boosting_thresholds(X[:, j])"
NO_GAIN = "best <= 1e-9 * max(1, unsplit)"
DRAW = "rng.choice(X.shape[1], max_features, replace=False).tolist()"
STOP = "if depth >= max_depth or len(g) < 2 * min_leaf:"
GROW_LEFT = "left = grow(X[goes_left], g[goes_left], h[goes_left], depth + 1)"
GROW_RIGHT = "right = grow(X[goes_right], g[goes_right], h[goes_right], depth + 1)"
SAMPLE_SIZE = "max(int(n * subsample), 2 * min_leaf)"
UPDATE = "score = score + learning_rate * tree.predict(X)"
SETTINGS = "max_depth, lam, min_leaf, max_features, rng"
BOOTSTRAP = "rng.integers(0, n, n)"
VARIANCE = "predictions.var(axis=0)"

MISTAKES = [
    squared(WRONG_SIGN, "score - y", "y - score"),
    squared(SCALAR_H, ONES, "1.0"),
    squared(
        "g and h are twice too large: the loss's factor 1/2 cancels the 2 from the square",
        "score - y, " + ONES,
        "2 * (score - y), 2 * " + ONES,
    ),
    squared(
        "the caller's scores are changed; make a new array, since `-=` works in place",
        "return score - y",
        "score -= y\n    return score",
    ),
    absolute(WRONG_SIGN, "score - y", "y - score"),
    absolute(SCALAR_H, ONES, "1.0"),
    absolute(
        "g should be 0 where the score equals the target, not 1",
        "np.sign(score - y)",
        "np.where(score >= y, 1.0, -1.0)",
    ),
    absolute(
        "g should be 0 where the score equals the target, not -1",
        "np.sign(score - y)",
        "np.where(score > y, 1.0, -1.0)",
    ),
    absolute(
        "g is NaN where the score equals the target, but should be 0",
        "np.sign(score - y)",
        "(score - y) / abs(score - y)",
    ),
    absolute(
        "the true second derivative is 0, but by convention h is 1 here", "np.ones", "np.zeros"
    ),
    huber(WRONG_SIGN, "score - y", "y - score"),
    huber(SCALAR_H, ONES, "1.0"),
    huber("g is clipped at 1, whatever delta is", "-delta, delta", "-1, 1"),
    huber(
        "g is clipped only from above; large negative values need a limit too",
        "-delta, delta",
        "None, delta",
    ),
    huber(
        "beyond delta, g should have size delta, not 1",
        "np.clip(score - y, -delta, delta)",
        "np.where(abs(score - y) <= delta, score - y, np.sign(score - y))",
    ),
    huber(
        "by convention h is 1 in every row, also beyond delta",
        ONES,
        "1.0 * (abs(score - y) <= delta)",
    ),
    logistic(WRONG_SIGN, "p - y", "y - p"),
    logistic(
        "h falls below its floor of 1e-6 for a confident score",
        "np.maximum(p * (1 - p), 1e-6)",
        "p * (1 - p)",
    ),
    logistic(
        "1e-6 is a floor for h, not something to add to it",
        "np.maximum(p * (1 - p), 1e-6)",
        "p * (1 - p) + 1e-6",
    ),
    logistic(
        "your sigmoid runs backwards: a high score should give p near 1",
        "0, -score))",
        "0, score))",
    ),
    logistic(
        "a huge score gives NaN, as when infinity is divided by infinity",
        SIGMOID,
        "np.exp(score) / (1 + np.exp(score))",
    ),
    logistic(
        "a very negative score overflows; keep the argument of exp from growing large",
        "p = " + SIGMOID,
        "import math\n    p = np.array([1 / (1 + math.exp(-s)) for s in score])",
    ),
    logistic(
        "p itself is clipped, which changes g; only h has a floor",
        SIGMOID,
        f"np.clip({SIGMOID}, 1e-6, 1 - 1e-6)",
    ),
    odds(
        "p is not clipped, so labels that are all equal give an infinite result",
        MEAN_CLIPPED,
        "y.mean()",
    ),
    odds(
        "p is clipped only from below; labels that are all 1 need the upper limit",
        "1 - 1e-6)",
        "None)",
    ),
    odds(
        "p is clipped at the wrong distance from 0 and 1: the task says 1e-6",
        "1e-6, 1 - 1e-6",
        "1e-12, 1 - 1e-12",
    ),
    odds(
        "the sign is reversed: more ones should give a higher score",
        "p / (1 - p)",
        "(1 - p) / p",
    ),
    odds("the logarithm should be the natural one, not base 2", "np.log(", "np.log2("),
    odds("this is the logarithm of p, not of the odds", "p / (1 - p)", "p"),
    loss("the rows' losses are summed, not averaged", "np.mean", "np.sum"),
    loss("the minus sign is missing: a loss is never negative", "np.mean", "-np.mean"),
    loss("the loss is in bits; use natural logarithms", "y * score))", "y * score)) / np.log(2)"),
    loss(
        "only the rows with y = 1 are counted; those with y = 0 have a loss too",
        ROW_LOSS,
        "y * np.logaddexp(0, -score)",
    ),
    loss(
        "the loss is that of the opposite labels, as if p and 1 - p had changed places",
        ROW_LOSS,
        "np.logaddexp(0, -score) + y * score",
    ),
    loss(
        "the scores are used as probabilities; pass them through the sigmoid first",
        ROW_LOSS,
        "-y * np.log(score + 1e-12) - (1 - y) * np.log(1 - score + 1e-12)",
    ),
    loss(
        "the loss of a confident mistake is capped; a guard on the logarithms must be tiny",
        ROW_LOSS,
        f"np.minimum({ROW_LOSS}, -np.log(1e-6))",
    ),
    value("the minus sign is missing: a leaf steps against the gradient", "-float(g", "float(g"),
    value("lam is missing from the denominator", " + lam", ""),
    value(
        "lam is added once per row, or means stand in for sums; add it once, to the sum of h",
        "float(h.sum()) + lam",
        "float((h + lam).sum())",
    ),
    value(
        "the denominator counts the rows instead of summing their hessians",
        "float(h.sum())",
        "len(h)",
    ),
    value(
        "lam is added after dividing; it belongs inside the denominator",
        "(float(h.sum()) + lam)",
        "float(h.sum()) + lam",
    ),
    gain("this course's gain has no factor 1/2", "return float(", "return 0.5 * float("),
    gain(
        "the gradients are squared before they are summed; G is their sum, squared afterwards",
        "g.sum() ** 2",
        "(g**2).sum()",
    ),
    gain("the unsplit node's term is not subtracted", " - merit(g, h)", ""),
    gain("lam is missing from the denominators", " + lam", ""),
    gain(
        "the unsplit node's denominator needs lam too, exactly once",
        "- merit(g, h)",
        "- g.sum() ** 2 / h.sum()",
    ),
    gain("the denominators count rows instead of summing their hessians", "h.sum()", "len(h)"),
    gain(
        "a negative gain is replaced by 0; return it as it is",
        "return merit(",
        "return max(0.0, merit(",
        "- merit(g, h)",
        "- merit(g, h))",
    ),
    split(
        "a row equal to the threshold goes right, but it should go left",
        "<= threshold[:, None]",
        "< threshold[:, None]",
    ),
    split(
        "the threshold is a value of the column, but past 24 values the candidates are quantiles",
        CANDIDATES,
        "np.unique(X[:, j])",
    ),
    split(
        "the candidates come from tree_thresholds; boosting has its own",
        "candidates = [boosting_",
        "from grovekit import tree_thresholds\n    candidates = [tree_",
    ),
    split(
        "the threshold is a midpoint between values; return the candidate itself",
        CANDIDATES,
        "(np.unique(X[:, j])[1:] + np.unique(X[:, j])[:-1]) / 2",
    ),
    split(
        "a side of exactly min_leaf rows is refused, but it is allowed",
        ">= min_leaf",
        "> min_leaf",
        "<= len(g) - min_leaf",
        "< len(g) - min_leaf",
    ),
    split("min_leaf is checked on the left side only", "<= len(g) - min_leaf", "< len(g)"),
    split(
        "min_leaf is ignored, so a side can be too small",
        ">= min_leaf",
        ">= 1",
        "<= len(g) - min_leaf",
        "< len(g)",
    ),
    split("columns outside `features` are searched", "if features is None", "if True"),
    split(
        "the split names its feature's position in `features`, not its column in X",
        "int(feature[chosen])",
        "list(columns if features is None else features).index(feature[chosen])",
    ),
    split(
        "the last column is never searched",
        "np.arange(X.shape[1])",
        "np.arange(max(X.shape[1] - 1, 1))",
    ),
    split(
        "the caller's `features` is left in another order; `sorted` makes a new list",
        "columns = np",
        "isinstance(features, list) and features.sort()\n    columns = np",
    ),
    split(
        "the best candidate is returned even when it gains nothing; that calls for None",
        NO_GAIN,
        "False",
    ),
    split("a gain of exactly 0 is accepted, so a g that is all 0 gets split", NO_GAIN, "best < 0"),
    split(
        "it goes wrong when `features` is an array, which is neither true nor false",
        "features is None",
        "not features",
    ),
    split(
        "no split is found when a gradient is 0, but only a g that is all 0 rules one out",
        NO_GAIN,
        f"{NO_GAIN} or not g.all()",
    ),
    split("a small gain is treated as none; any gain above 0 counts", NO_GAIN, "best <= 1e-6"),
    split(
        "the last candidate is skipped; among quantiles, it can be the best",
        CANDIDATES,
        f"{CANDIDATES}[:-1]",
    ),
    split(
        "the candidates are quantiles of the distinct values, but repeats must count too",
        CANDIDATES,
        "boosting_thresholds(np.unique(X[:, j]))",
    ),
    split(
        "a split is accepted when either side has min_leaf rows; both must",
        "(sums[:, 2] >= min_leaf) &",
        "(sums[:, 2] >= min_leaf) & (sums[:, 2] < len(g)) |",
    ),
    split(
        "equal gradients are never parted, but they can gain when their hessians differ",
        "len(admissible) == 0",
        "len(admissible) == 0 or np.all(g == g[0])",
    ),
    split("the gains leave out lam", "G, H = g.sum(), h.sum()", "G, H, lam = g.sum(), h.sum(), 0"),
    split(
        "the gains count rows instead of summing their hessians",
        "goes_left = X.T",
        "h = np.ones(len(g))\n    goes_left = X.T",
    ),
    split(
        "the gain is halved, but this course's has no factor 1/2",
        "float(gains[first])",
        "float(gains[first]) / 2",
    ),
    tree(
        "the tree grows one level too deep; max_depth=0 is a single leaf",
        "depth >= max_depth",
        "depth > max_depth",
    ),
    tree(
        "the tree stops one level early; max_depth=1 allows one split",
        "grow(X, g, h, 0)",
        "grow(X, g, h, 1)",
    ),
    tree(
        "below the root, max_depth does not stop the growth",
        "h[goes_left], depth + 1",
        "h[goes_left], depth",
        "h[goes_right], depth + 1",
        "h[goes_right], depth",
    ),
    tree(
        "a node of exactly 2 * min_leaf rows is made a leaf, but it can still split",
        "< 2 * min_leaf",
        "<= 2 * min_leaf",
    ),
    tree("inner nodes need their own leaf_value too", "Node(value, feature", "Node(0.0, feature"),
    tree(
        "a row equal to the threshold is sent right, but it should go left",
        "<= threshold",
        "< threshold",
        "leaf_value(g, h, lam)",
        "leaf_value(g, h, lam) if len(g) else 0.0",
    ),
    tree(
        "the left and right children have changed places",
        "threshold, left, right)",
        "threshold, right, left)",
    ),
    tree(
        "a node's value is the mean of -g; it should be the leaf_value, with h and lam",
        "leaf_value(g, h, lam)",
        "-float(g.mean())",
    ),
    tree(
        "below the root, lam is 1 whatever is given",
        "value = leaf_value(g, h, lam)",
        "value = leaf_value(g, h, 1.0 if depth else lam)",
        "h, lam, min_leaf",
        "h, 1.0 if depth else lam, min_leaf",
    ),
    tree(
        "below the root, min_leaf is 5 whatever is given",
        "< 2 * min_leaf",
        "< 2 * (5 if depth else min_leaf)",
        "lam, min_leaf,",
        "lam, 5 if depth else min_leaf,",
    ),
    tree(
        "the drawn features are not used, or none are drawn: every column is searched",
        "min_leaf, features)",
        "min_leaf)",
    ),
    tree(
        "a split names the wrong column, as if its place among the drawn ones were its index",
        "best_newton_split(X, g, h, lam, min_leaf, features)",
        "best_newton_split(X[:, features] if features else X, g, h, lam, min_leaf)",
        "leaf_value(g, h, lam)",
        "leaf_value(g, h, lam) if len(g) else 0.0",
    ),
    tree(
        "a node whose drawn features offer no split is split on another, but should be a leaf",
        "min_leaf, features)",
        "min_leaf, features) or best_newton_split(X, g, h, lam, min_leaf)",
    ),
    tree(
        "below the root every feature is searched, but each node makes its own draw",
        "max_features is not None",
        "max_features is not None and depth == 0",
    ),
    tree(
        "the root's features serve the whole tree, but each node makes its own draw",
        "features = " + DRAW,
        f"features = drawn = drawn or {DRAW}",
        "value = leaf",
        "nonlocal drawn\n        value = leaf",
        "return grow(",
        "drawn = None\n    return grow(",
    ),
    tree(
        "a node searches the wrong features, as if they were drawn with replacement",
        "replace=False",
        "replace=True",
    ),
    tree(
        "a node searches other features than rng.choice gives; use the very call in the task",
        DRAW,
        "rng.permutation(X.shape[1])[:max_features].tolist()",
    ),
    tree(
        "a node searches the wrong features, as if one too small to split had drawn before it",
        " or len(g) < 2 * min_leaf",
        "",
    ),
    tree(
        "a node searches the wrong features, as if every leaf before it had drawn too",
        STOP,
        f"{STOP}\n            max_features and {DRAW}",
    ),
    tree(
        "a node searches the wrong features, as if an earlier leaf had skipped its draw",
        "depth >= max_depth",
        "depth >= max_depth or not g.any()",
    ),
    tree(
        "a node searches the wrong features, as if the right subtree drew before the left",
        GROW_LEFT,
        "pass",
        GROW_RIGHT,
        f"{GROW_RIGHT}\n        {GROW_LEFT}",
    ),
    boosting(
        "the scores start at 0, not at base_score", "np.full(n, float(base_score))", "np.zeros(n)"
    ),
    boosting(
        "an int base_score raises an error; the scores must be floats from the start",
        "float(base_score)",
        "base_score",
        "score = score +",
        "score +=",
    ),
    boosting(
        "with an int base_score the scores lose their fractions; make them floats from the start",
        "float(base_score)",
        "base_score",
        "score = score +",
        "score[:] = score +",
    ),
    boosting("the scores are updated without the learning rate", "learning_rate * tree", "tree"),
    boosting(
        "the scores move the wrong way; a tree's values already point downhill, so add them",
        "score + learning_rate",
        "score - learning_rate",
    ),
    boosting(
        "every round works from the first g and h; update the scores and take new derivatives",
        UPDATE,
        "pass",
    ),
    boosting(
        "the scores hold only the latest tree; they should add up all the trees so far",
        "score = score +",
        "score = base_score +",
    ),
    boosting(
        "the trees are grown as if `derivatives` were given the score first; it takes y first",
        "derivatives(y, score)",
        "derivatives(score, y)",
    ),
    boosting(
        "the squared loss is built in; use the derivatives function that is passed",
        "derivatives(y, score)",
        "score - y, np.ones(n)",
    ),
    boosting(
        "the trees are grown as if every hessian were 1; use the h that `derivatives` gives",
        "h[rows]",
        "np.ones(len(rows))",
    ),
    boosting(
        "the trees are grown with lam = 1, whatever is given",
        "max_depth, lam,",
        "max_depth, 1.0,",
    ),
    boosting(
        "the trees are grown with min_leaf = 5, whatever is given", "lam, min_leaf,", "lam, 5,"
    ),
    boosting(
        "the trees search every feature, whatever max_features is",
        SETTINGS,
        "max_depth, lam, min_leaf",
    ),
    boosting(
        "later draws are wrong, as if no features were drawn when max_features is d",
        "max_features, rng",
        "None if max_features == X.shape[1] else max_features, rng",
    ),
    boosting(
        "later samples are wrong, as if features were drawn when max_features is None",
        "max_features, rng",
        "max_features or rng and X.shape[1], rng",
    ),
    boosting(
        "subsample is ignored, and every tree is grown on all the rows", "subsample < 1", "False"
    ),
    boosting(
        "the trees search the wrong features, as if rows were drawn when subsample is 1",
        "subsample < 1",
        "rng is not None",
    ),
    boosting(
        "one sample of rows serves every round; each round draws its own",
        "rows = np.arange(n)",
        "rows = rows if trees else np.arange(n)",
        "subsample < 1",
        "subsample < 1 and not trees",
    ),
    boosting(
        "the sample is too small: it has max(int(n * subsample), 2 * min_leaf) rows, or all n",
        SAMPLE_SIZE,
        "int(n * subsample)",
    ),
    boosting(
        "the sample has one row too many: n * subsample is rounded down",
        "int(n * subsample)",
        "round(n * subsample)",
    ),
    boosting(
        "the sample is not the start of rng.permutation(n); use the very call in the task",
        f"rng.permutation(n)[: {SAMPLE_SIZE}]",
        f"rng.choice(n, min(n, {SAMPLE_SIZE}), replace=False)",
    ),
    boosting(
        "only the sampled rows' scores are updated; every row's should be",
        UPDATE,
        "score[rows] += learning_rate * tree.predict(X[rows])",
    ),
    stages(
        "row 0, the base score before any tree, is missing",
        "np.array(stages)",
        "np.array(stages)[1:]",
    ),
    stages(
        "the result is transposed: it needs a row per stage and a column per row of X",
        "np.array(stages)",
        "np.array(stages).T",
    ),
    stages(
        "the trees' predictions are not multiplied by the learning rate",
        "model.learning_rate * ",
        "",
    ),
    stages(
        "each stage holds only its own tree; it should add up all the trees so far",
        "stages[-1]",
        "stages[0]",
    ),
    stages("the scores start at 0, not at base_score", "float(model.base_score)", "0.0"),
    stages(
        "every stage shows the final scores, as when one array is updated in place",
        "stages.append(stages[-1] + model.learning_rate * tree.predict(X))",
        "stages[-1] += model.learning_rate * tree.predict(X)\n        stages.append(stages[-1])",
    ),
    stages(
        "with an int base_score the scores lose their fractions; make them floats from the start",
        "float(model.base_score)",
        "model.base_score",
        "stages.append(",
        "stages.append((",
        "tree.predict(X))",
        "tree.predict(X)).astype(stages[0].dtype))",
    ),
    stopping(
        "an equal loss counts as a new best; only a strictly lower one should",
        "loss < losses",
        "loss <= losses",
    ),
    stopping("it stops one round late: reaching patience is enough", ">= patience", "> patience"),
    stopping(
        "it stops one round early: the best round itself is not part of the wait",
        "m - best_round >=",
        "m > best_round and m - best_round + 1 >=",
    ),
    stopping(
        "the best round is taken from all the losses, but those after the stop do not count",
        "return best_round, m",
        "return int(np.argmin(losses)), m",
    ),
    stopping(
        "when the losses run out, last_round is past the last index",
        "len(losses) - 1",
        "len(losses)",
    ),
    stopping(
        "nothing is returned when the losses run out before patience does",
        "return best_round, len(losses) - 1",
        "return None",
    ),
    stopping(
        "each loss is compared with the one before it, not with the best so far",
        "losses[best_round]",
        "losses[max(m - 1, 0)]",
    ),
    stopping(
        "a very small improvement is ignored; any strictly lower loss is a new best",
        "losses[best_round]",
        "losses[best_round] - 1e-6",
    ),
    forest(
        "the trees predict -y; a leaf steps against g, so g must be the negated targets",
        "-y[rows]",
        "y[rows]",
    ),
    forest(
        "lam is left at 1, which shrinks every leaf; a forest's leaves are plain means",
        "0.0, min_leaf",
        "1.0, min_leaf",
    ),
    forest("the trees are grown with min_leaf = 5, whatever is given", "0.0, min_leaf", "0.0"),
    forest(
        "every tree sees each row exactly once; a bootstrap sample draws with replacement",
        BOOTSTRAP,
        "np.arange(n)",
    ),
    forest(
        "one sample serves every tree; each tree draws its own",
        BOOTSTRAP,
        f"rows if trees else {BOOTSTRAP}",
    ),
    forest("the rows of X are resampled but y is not, so they no longer match", "-y[rows]", "-y"),
    forest(
        "a row drawn twice is kept only once; repeats belong in the sample",
        BOOTSTRAP,
        f"np.unique({BOOTSTRAP})",
        "np.ones(n)",
        "np.ones(len(rows))",
    ),
    bias(
        "the variance divides by repeats - 1; the divisor should be repeats",
        VARIANCE,
        "predictions.var(axis=0, ddof=1)",
    ),
    bias(
        "the variance is taken across the points; take it across the repeats, for each point",
        VARIANCE,
        "predictions.var(axis=1)",
    ),
    bias(
        "the variance is that of all predictions together; take each point's, then average",
        VARIANCE,
        "predictions.var()",
    ),
    bias("this is the standard deviation, not the variance", VARIANCE, "predictions.std(axis=0)"),
    bias(
        "the biases are averaged before squaring, so opposite ones cancel",
        "np.mean(bias**2)",
        "np.mean(bias) ** 2",
    ),
    bias(
        "your bias is the whole error; average the repeats before comparing with the truth",
        "predictions.mean(axis=0) - truth",
        "predictions - truth",
    ),
    bias(
        "the points are summed, not averaged",
        "np.mean(bias**2)",
        "np.sum(bias**2)",
        "axis=0).mean()",
        "axis=0).sum()",
    ),
]
