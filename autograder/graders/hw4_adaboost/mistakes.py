"""Realistic mistakes, as edits to the reference, with the hint that each earns."""

from functools import partial

from grovelab.checks import Mistake

derivatives = partial(Mistake, "exponential_derivatives")
best_stump = partial(Mistake, "best_stump")
stump_weight = partial(Mistake, "stump_weight")
reweight = partial(Mistake, "reweight")
fit_adaboost = partial(Mistake, "fit_adaboost")
margins = partial(Mistake, "margins")

CLIP = "min(max(error, 1e-10), 1 - 1e-10)"

MISTAKES = [
    derivatives(
        "g has the wrong sign: it is the gradient, not the direction of descent",
        "return -y * loss",
        "return y * loss",
    ),
    derivatives(
        "g lacks the factor that the chain rule brings down from the exponent",
        "return -y * loss",
        "return -loss",
    ),
    derivatives(
        "h has one factor y too many: differentiating twice gives y squared, which is 1",
        "loss, loss",
        "loss, y * loss",
    ),
    derivatives(
        "the exponent lacks its minus sign: the loss is exp(-y * score)",
        "np.exp(-y * score)",
        "np.exp(y * score)",
    ),
    derivatives("the exponent lacks the label: it is -y * score", "-y * score", "-score"),
    derivatives(
        "h has a lower limit, but the exponential loss needs none",
        "loss, loss",
        "loss, np.maximum(loss, 1e-6)",
    ),
    derivatives("you return (h, g), but g comes first", "-y * loss, loss", "loss, -y * loss"),
    derivatives(
        "h is 1, as for the squared loss, but this loss has a curvature of its own",
        "loss, loss",
        "loss, np.ones(len(y))",
    ),
    derivatives(
        "h is negative, but differentiating twice brings down two minus signs",
        "loss, loss",
        "loss, -loss",
    ),
    best_stump(
        "you count the misclassified rows, but each must count by its weight",
        "weights / weights.sum()",
        "np.full(len(y), 1 / len(y))",
    ),
    best_stump(
        "only -1 is tried on the left, but the leaves may be either way round",
        ", (1 - error, feature, threshold, 1.0)",
        "",
    ),
    best_stump(
        "the stump is not the best when the weights do not sum to 1, which they need not",
        "weights / weights.sum()",
        "weights",
    ),
    best_stump(
        "a feature's largest value is tried as a threshold, which sends every row left",
        "np.unique(x)[:-1]",
        "np.unique(x)",
    ),
    best_stump(
        "a feature's smallest value is never tried as a threshold",
        "np.unique(x)[:-1]",
        "np.unique(x)[1:-1]",
    ),
    best_stump(
        "your thresholds are midpoints, but must be the feature's own values",
        "np.unique(x)[:-1]",
        "(np.unique(x)[:-1] + np.unique(x)[1:]) / 2",
    ),
    best_stump(
        "rows that equal the threshold are scored on the right, but they go left",
        "x <= thresholds",
        "x < thresholds",
    ),
    best_stump("only the first feature is searched", "enumerate(X.T)", "enumerate(X.T[:1])"),
    best_stump(
        "the split is right, but its leaves are the wrong way round",
        "Node(left), Node(-left)",
        "Node(-left), Node(left)",
    ),
    best_stump(
        "the leaves are 0 and 1, but here the classes are -1 and +1",
        "Node(left), Node(-left)",
        "Node((1 + left) / 2), Node((1 - left) / 2)",
    ),
    best_stump(
        "each leaf takes its own side's majority, but the two leaves must differ",
        "return Node(0.0, feature, threshold, Node(left), Node(-left))",
        "side = X[:, feature] <= threshold\n"
        "    leaves = [Node(1.0 if weights[s] @ y[s] >= 0 else -1.0) for s in (side, ~side)]\n"
        "    return Node(0.0, feature, threshold, *leaves)",
    ),
    best_stump(
        "no stump is found when the least error is 0.5, but one must be returned even then",
        "least = min(candidates)[0]",
        "least = min(candidates)[0]\n    if least >= 0.5:\n        return None",
    ),
    best_stump(
        "a feature's largest value is still a threshold when it is repeated",
        "np.unique(x)[:-1]",
        "np.sort(x)[:-1]",
    ),
    best_stump(
        "the cut between a feature's two largest values is never tried",
        "np.unique(x)[:-1]",
        "np.unique(x)[:-2]",
    ),
    best_stump(
        "the threshold is the first value on the right, but must be the last on the left",
        "Node(0.0, feature, threshold,",
        "Node(0.0, feature, X[X[:, feature] > threshold, feature].min(),",
    ),
    best_stump(
        "among many values only quantiles are tried, but each value except the largest must be",
        "thresholds = np.unique(x)[:-1]",
        "from grovekit import tree_thresholds\n"
        "        thresholds = np.setdiff1d(tree_thresholds(x), x.max())",
    ),
    best_stump(
        "the caller's weights are changed; make a new array, since `/=` works in place",
        "shares = weights / weights.sum()",
        "shares = weights\n    shares /= weights.sum()",
    ),
    best_stump(
        "with tiny weights a worse stump is chosen; errors tie within 1e-9 of the total weight",
        "least + 1e-9",
        "least + 1e-9 / weights.sum()",
    ),
    best_stump(
        "you score cuts between equal values, but equal values all go the same way",
        "thresholds = np.unique(x)[:-1]",
        "ranks = x.argsort(kind='stable').argsort()\n"
        "        cuts = np.flatnonzero(np.sort(x) < x.max())\n"
        "        thresholds = np.sort(x)[cuts]",
        "x <= thresholds[:, None]",
        "ranks <= cuts[:, None]",
    ),
    stump_weight("the factor 1/2 is missing", "0.5 * ", ""),
    stump_weight(
        "the sign is reversed: an error below 0.5 should give a positive weight",
        "(1 - error) / error",
        "error / (1 - error)",
    ),
    stump_weight("the logarithm is to base 2, but must be the natural one", "np.log(", "np.log2("),
    stump_weight("the error is not clipped to [1e-10, 1 - 1e-10]", CLIP, "float(error)"),
    stump_weight(
        "the error is clipped from below only, so an error of 1 breaks the logarithm",
        CLIP,
        "max(error, 1e-10)",
    ),
    stump_weight(
        "an error near 0 or 1 is shifted by 1e-10, but should only be clipped to the range",
        CLIP,
        "float(error)",
        "(1 - error) / error",
        "(1 - error + 1e-10) / (error + 1e-10)",
    ),
    stump_weight(
        "the logarithm is to base 10, but must be the natural one", "np.log(", "np.log10("
    ),
    stump_weight(
        "an error above 0.5 must give a negative weight, but yours stops at 0", "1 - 1e-10)", "0.5)"
    ),
    reweight("the new weights are not scaled to total 1", " / float(moved.sum())", ""),
    reweight(
        "you divide by the total of the old weights, not that of the new ones",
        "moved.sum()",
        "weights.sum()",
    ),
    reweight(
        "the weights move the wrong way: the exponent is -alpha * y * predictions",
        "-alpha",
        "alpha",
    ),
    reweight(
        "the weights move half as far as they should: both right and wrong rows must change",
        "-alpha * y * predictions",
        "alpha * (y != predictions)",
    ),
    reweight(
        "the old weights are left out, so earlier rounds are forgotten",
        "weights * np.exp",
        "np.exp",
    ),
    reweight(
        "the caller's weights are changed; make a new array, since `*=` works in place",
        "moved: Array = weights * np.exp(-alpha * y * predictions)",
        "weights *= np.exp(-alpha * y * predictions)\n    moved = weights",
    ),
    reweight(
        "you divide by the mean of the new weights, so they total n, not 1",
        "moved.sum()",
        "moved.mean()",
    ),
    fit_adaboost(
        "a later round repeats the first stump, as if the weights had never changed",
        "weights = reweight(",
        "reweight(",
    ),
    fit_adaboost(
        "a stump's error is its share of the rows, but must be its share of the weight",
        "weights[wrong].sum()",
        "wrong.mean()",
    ),
    fit_adaboost(
        "the model is empty though the first stump is useful; an error is a share of the weight",
        "np.full(len(y), 1 / len(y))",
        "np.ones(len(y))",
    ),
    fit_adaboost(
        "from the third round on the weights are wrong, as if each round reweighted equal ones",
        "reweight(weights,",
        "reweight(np.ones(len(y)),",
    ),
    fit_adaboost(
        "boosting goes on after a stump that misclassifies no row",
        "if not wrong.any():",
        "if False:",
    ),
    fit_adaboost(
        "a stump that misclassifies no row is dropped, but must be kept before stopping",
        "if error >= 0.5 - 1e-9:",
        "if error >= 0.5 - 1e-9 or error == 0:",
    ),
    fit_adaboost(
        "a stump whose error is exactly 0.5 is kept; it must end the boosting, and be left out",
        "error >= 0.5 - 1e-9",
        "error > 0.5 + 1e-9",
    ),
    fit_adaboost(
        "the stump whose error reaches 0.5 is kept; test the error before adding it",
        "if error >= 0.5 - 1e-9:",
        "if error >= 0.5 - 1e-9:\n            model.append((0.0, stump))",
    ),
    fit_adaboost(
        "you stop once the vote gets every row right, but only one perfect stump stops it",
        "not wrong.any()",
        "(margins(model, X, y) > 1e-9).all()",
    ),
    fit_adaboost(
        "you stop at errors that are merely near 0.5; only those within 1e-9 may stop it",
        "0.5 - 1e-9",
        "0.5 - 1e-6",
    ),
    fit_adaboost(
        "boosting ends before n_rounds, though nothing calls for a stop",
        "range(n_rounds)",
        "range(1, n_rounds)",
    ),
    fit_adaboost(
        "each pair has the stump first, but alpha comes first",
        "append((alpha, stump))",
        "append((stump, alpha))",
    ),
    fit_adaboost(
        "the model has more than n_rounds stumps", "range(n_rounds)", "range(n_rounds + 1)"
    ),
    fit_adaboost(
        "from the second round on the weights are wrong, as if the error stood in for alpha",
        "predictions, alpha)",
        "predictions, error)",
    ),
    fit_adaboost(
        "boosting ends after one stump; each round must find the best stump for its own weights",
        "best_stump(X, y, weights)",
        "best_stump(X, y, np.ones(len(y)))",
    ),
    fit_adaboost(
        "you stop at an error that is merely small; only a stump with no wrong row stops it",
        "not wrong.any()",
        "error < 0.01",
    ),
    margins(
        "the vote is not divided by the sum of the alphas",
        " / sum(alpha for alpha, _ in model)",
        "",
    ),
    margins(
        "you divide by the number of stumps, not by the sum of their alphas",
        "sum(alpha for alpha, _ in model)",
        "len(model)",
    ),
    margins(
        "the vote is not multiplied by the label, so its sign is a class, not right or wrong",
        "y * votes",
        "votes",
    ),
    margins(
        "you keep only the vote's sign, but a margin also says how clear the vote was",
        "signed_votes / sum(alpha for alpha, _ in model)",
        "np.sign(signed_votes)",
    ),
    margins(
        "every stump has an equal vote, but each must count by its alpha",
        "alpha * stump",
        "stump",
        "sum(alpha for alpha, _ in model)",
        "len(model)",
    ),
    margins(
        "you return the vote's size, but a wrong vote has a negative margin",
        "y * votes",
        "abs(votes)",
    ),
    margins(
        "-1 is taken for every left leaf, but a stump's leaves may be either way round",
        "stump.predict(X)",
        "np.where(X[:, stump.feature] <= stump.threshold, -1, 1)",
    ),
]
