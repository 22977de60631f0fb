"""Realistic mistakes, as edits to the reference, with the hint that each earns."""

from grovelab.checks import Mistake

EMPTY = "an empty node is not treated as impurity 0"
NO_EMPTY_TEST = "len(y) == 0", "False"
CHILDREN = "(len(left) * criterion(left) + len(right) * criterion(right)) / len(y)"
SIZES = "min_leaf <= np.count_nonzero(goes_left) <= len(y) - min_leaf"
CANDIDATES = "tree_thresholds(x)"
CREDIT = "len(y) * split_gain(y, left, criterion)"
DRAW = "rng.integers(0, len(y), len(y))"


def in_both_recursive_calls(arguments):
    """The edits that make grow_tree pass `arguments` down, after the rows."""
    right = "criterion, max_depth - 1, min_leaf, min_gain"
    for rows in ("y[left]", "y[~left]"):
        yield from (f"{rows}, {right}", f"{rows}, {arguments}")


MISTAKES = [
    Mistake("gini", "the factor 2 is missing", "2 * p * (1 - p)", "p * (1 - p)"),
    Mistake("gini", EMPTY, *NO_EMPTY_TEST),
    Mistake(
        "gini",
        "only the ones' squared share is subtracted; the zeros have a share too",
        "2 * p * (1 - p)",
        "1 - p**2",
    ),
    Mistake(
        "gini",
        "this is the chance that two labels agree; impurity is the chance that they differ",
        "2 * p * (1 - p)",
        "p**2 + (1 - p) ** 2",
    ),
    Mistake("gini", "an empty node gives 1, but its impurity is 0", "return 0.0", "return 1.0"),
    Mistake("gini", "p is the number of ones, not their share", " / len(y)", ""),
    Mistake("entropy", "the logarithm is natural, but bits need base 2", "np.log2", "np.log"),
    Mistake(
        "entropy",
        "the minus sign is missing: the logarithm of a share is negative",
        "-share",
        "share",
    ),
    Mistake(
        "entropy",
        "a pure node does not give 0; an absent class should add nothing, as 0 has no logarithm",
        " if share > 0",
        "",
    ),
    Mistake("entropy", "only the ones are counted; the zeros add a term too", "(p, 1 - p)", "(p,)"),
    Mistake("entropy", EMPTY, *NO_EMPTY_TEST),
    Mistake(
        "misclassification",
        "this is the majority's share, which is the accuracy, not the error",
        "min(",
        "max(",
    ),
    Mistake(
        "misclassification",
        "the ones are always counted as the errors, even when they are the majority",
        "min(p, 1 - p)",
        "p",
    ),
    Mistake(
        "misclassification",
        "this is the number of errors, not their share",
        "min(p, 1 - p)",
        "min(p, 1 - p) * len(y)",
    ),
    Mistake(
        "misclassification",
        "a pure node gives 1: the rarer class is then the absent one, whose share is 0",
        "min(p, 1 - p)",
        "min(p, 1 - p) or 1.0",
    ),
    Mistake("misclassification", EMPTY, *NO_EMPTY_TEST),
    Mistake(
        "variance",
        "the divisor is n - 1, but a node's impurity divides by n",
        "deviations) / len(y)",
        "deviations) / max(len(y) - 1, 1)",
    ),
    Mistake(
        "variance",
        "the squared deviations are summed but not averaged",
        "deviations) / len(y)",
        "deviations)",
    ),
    Mistake(
        "variance",
        "this is the standard deviation; the variance takes no square root",
        "float(deviations @ deviations) / len(y)",
        "float(y.std())",
    ),
    Mistake(
        "variance",
        "the deviations are not squared",
        "deviations @ deviations",
        "abs(deviations).sum()",
    ),
    Mistake(
        "variance",
        "this is mean * (1 - mean), which is the variance only of labels 0 and 1",
        "float(deviations @ deviations) / len(y)",
        "y.mean() * (1 - y.mean())",
    ),
    Mistake("variance", EMPTY, *NO_EMPTY_TEST),
    Mistake(
        "split_gain",
        "your children's impurities are not weighted by their sizes",
        CHILDREN,
        "(criterion(left) + criterion(right)) / 2",
    ),
    Mistake(
        "split_gain",
        "the children's impurities are added up; each should count by its share of the rows",
        CHILDREN,
        "criterion(left) + criterion(right)",
    ),
    Mistake(
        "split_gain",
        "each child is weighted by the other child's size",
        "len(left) *",
        "len(y[~goes_left]) *",
        "len(right) *",
        "len(left) *",
    ),
    Mistake(
        "split_gain",
        "the children are weighted by their row counts, not by their shares of the rows",
        " / len(y)",
        "",
    ),
    Mistake(
        "split_gain",
        "the sign is reversed: a gain is how far the impurity falls",
        "criterion(y) - children",
        "children - criterion(y)",
    ),
    Mistake(
        "split_gain",
        "this is the children's impurity, not how much lower it is than the parent's",
        "criterion(y) - children",
        "children",
    ),
    Mistake(
        "split_gain",
        "gini is used whichever `criterion` is given",
        "left, right =",
        "criterion = gini\n    left, right =",
    ),
    Mistake(
        "gain_ratio",
        "the divisor is the entropy of the labels, not of the two branch sizes",
        "goes_left.astype(float)",
        "y",
    ),
    Mistake(
        "gain_ratio",
        "the gain is measured with gini, not with entropy",
        "goes_left, entropy)",
        "goes_left, gini)",
    ),
    Mistake(
        "gain_ratio",
        "a split with an empty side does not give 0, which is its ratio by definition",
        "split_information == 0",
        "False",
    ),
    Mistake(
        "gain_ratio",
        "this is the gain itself, not divided by the entropy of the two branch sizes",
        " / split_information",
        "",
    ),
    Mistake(
        "gain_ratio",
        "the entropy of the branch sizes is in natural logarithms, but the gain is in bits",
        "astype(float))",
        "astype(float)) * np.log(2)",
    ),
    Mistake(
        "best_split",
        "a row equal to the threshold goes right, but should go left",
        "x <= threshold",
        "x < threshold",
    ),
    Mistake("best_split", "min_leaf is ignored", SIZES, "True"),
    Mistake(
        "best_split",
        "a side of exactly min_leaf rows is refused, but is enough",
        SIZES,
        SIZES.replace("<=", "<"),
    ),
    Mistake(
        "best_split", "only the left side is held to min_leaf rows", " <= len(y) - min_leaf", ""
    ),
    Mistake("best_split", "only the right side is held to min_leaf rows", "min_leaf <= np.", "np."),
    Mistake(
        "best_split",
        "a split is accepted when either side has min_leaf rows; both must",
        SIZES,
        "max(goes_left.sum(), (~goes_left).sum()) >= min_leaf",
    ),
    Mistake(
        "best_split",
        "the last feature is never tried",
        "range(X.shape[1])",
        "range(max(X.shape[1] - 1, 1))",
    ),
    Mistake(
        "best_split",
        "only the last feature's splits count, but the best may be on any feature",
        "x = X[:, feature]",
        "x, splits = X[:, feature], []",
    ),
    Mistake(
        "best_split",
        "the threshold is a value of the column, but past 40 values the candidates are quantiles",
        CANDIDATES,
        "np.unique(x)",
    ),
    Mistake(
        "best_split",
        "the thresholds are midpoints, not the candidates of tree_thresholds",
        CANDIDATES,
        "(np.unique(x)[1:] + np.unique(x)[:-1]) / 2",
    ),
    Mistake(
        "best_split",
        "the candidates are quantiles of the distinct values, but repeats must count too",
        CANDIDATES,
        "tree_thresholds(np.unique(x))",
    ),
    Mistake(
        "best_split",
        "gini is used whichever `criterion` is given",
        "goes_left, criterion",
        "goes_left, gini",
    ),
    Mistake(
        "best_split",
        "the last candidate is skipped; among quantiles, it can be the best",
        CANDIDATES,
        f"{CANDIDATES}[:-1]",
    ),
    Mistake(
        "best_split",
        "targets whose mean is 0 or 1 are taken for equal, which real targets need not be",
        "np.all(y == y[0])",
        "y.mean() in (0, 1)",
    ),
    Mistake(
        "best_split",
        "targets that are merely close are taken for equal",
        "np.all(y == y[0])",
        "np.allclose(y, y[0])",
    ),
    Mistake(
        "best_split",
        "a node whose labels are all equal is split, though that gains nothing",
        "np.all(y == y[0])",
        "False",
        "best <= 1e-9",
        "not splits",
    ),
    Mistake(
        "best_split",
        "with no admissible candidate it raises an error, but should return None",
        ", default=0.0",
        "",
    ),
    Mistake(
        "best_split",
        "small gains are taken for 0; only those within 1e-9 of it may be",
        "best <= 1e-9",
        "best <= 1e-6",
    ),
    Mistake(
        "grow_tree",
        "the tree grows one level too deep: max_depth=0 is a leaf",
        "max_depth > 0",
        "max_depth >= 0",
    ),
    Mistake(
        "grow_tree",
        "the tree stops one level early: max_depth=1 allows one split",
        "max_depth > 0",
        "max_depth > 1",
    ),
    Mistake(
        "grow_tree",
        "below the root, max_depth does not stop the growth",
        *in_both_recursive_calls("criterion, max_depth, min_leaf, min_gain"),
    ),
    Mistake(
        "grow_tree",
        "min_gain holds at the root, but not below it",
        *in_both_recursive_calls("criterion, max_depth - 1, min_leaf"),
    ),
    Mistake(
        "grow_tree",
        "min_leaf holds at the root, but not below it",
        *in_both_recursive_calls("criterion, max_depth - 1, 1, min_gain"),
    ),
    Mistake("grow_tree", "min_leaf is ignored", "criterion, min_leaf)", "criterion)"),
    Mistake(
        "grow_tree",
        "a split is made though its gain is not above min_gain",
        "gain <= min_gain + 1e-9",
        "False",
    ),
    Mistake(
        "grow_tree",
        "min_gain is compared with the node's impurity, not with the split's gain",
        "if gain <=",
        "if criterion(y) <=",
    ),
    Mistake(
        "grow_tree",
        "gini is used whichever `criterion` is given",
        "y, criterion, min_leaf)",
        "y, gini, min_leaf)",
    ),
    Mistake(
        "grow_tree",
        "a node holds its majority class, but should hold the mean of its y",
        "y.mean()",
        "y.mean() > 0.5",
    ),
    Mistake(
        "grow_tree",
        "inner nodes need a value too: the mean of their rows' y",
        "node.feature, node.threshold = feature, threshold",
        "node = Node(0.0, feature, threshold)",
    ),
    Mistake(
        "grow_tree",
        "the children are swapped: rows at or below the threshold belong on the left",
        "X[:, feature] <= threshold",
        "X[:, feature] > threshold",
    ),
    Mistake(
        "grow_tree",
        "a node with no split to make raises an error, but should become a leaf",
        "split is None",
        "max_depth == 0",
    ),
    Mistake(
        "grow_tree",
        "targets that are merely close are taken for equal",
        "split is None",
        "split is None or np.allclose(y, y[0])",
    ),
    Mistake(
        "grow_tree",
        "a node whose best split is on feature 0 is left a leaf; mind that 0 is false in an `if`",
        "split is None",
        "split is None or not split.feature",
    ),
    Mistake(
        "grow_tree",
        "a node whose mean is 0 or 1 is taken for pure, which real targets need not be",
        "split is None",
        "split is None or node.value in (0, 1)",
    ),
    Mistake(
        "decision_path", "a row equal to the threshold goes right, but should go left", "<=", "<"
    ),
    Mistake(
        "decision_path",
        "the path is listed from the leaf up, not from the root down",
        "return path",
        "return path[::-1]",
    ),
    Mistake(
        "decision_path",
        "the third item says whether the row went right, not left",
        "threshold, went_left)",
        "threshold, not went_left)",
    ),
    Mistake(
        "decision_path",
        "the second item is the row's value, not the node's threshold",
        "node.threshold, went_left",
        "x[node.feature], went_left",
    ),
    Mistake(
        "decision_path",
        "the walk goes on into the wrong child",
        "left if went_left",
        "left if not went_left",
    ),
    Mistake(
        "decision_path",
        "the path ends at a split on feature 0; mind that 0 is false in an `if`",
        "not node.is_leaf",
        "node.feature",
    ),
    Mistake(
        "decision_path",
        "steps from earlier calls are still in the list, as happens with a default of `path=[]`",
        "path = []",
        "path = vars(decision_path).setdefault('path', [])",
    ),
    Mistake(
        "feature_importances",
        "the gains are not weighted by the number of rows in their nodes",
        CREDIT,
        "split_gain(y, left, criterion)",
    ),
    Mistake(
        "feature_importances",
        "a feature that is used twice keeps the credit of one split, but should get their sum",
        "+=",
        "=",
    ),
    Mistake(
        "feature_importances",
        "the credits are not scaled to total 1",
        "credits / total if total > 0 else credits",
        "credits",
    ),
    Mistake(
        "feature_importances",
        "credits that total 0 give NaN, but should give zeros",
        " if total > 0 else credits",
        "",
    ),
    Mistake(
        "feature_importances",
        "every split is measured on all rows, not on those that reach its node",
        "X[left], y[left]",
        "X, y",
        "X[~left], y[~left]",
        "X, y",
    ),
    Mistake(
        "feature_importances",
        "splits are counted, but each should earn its rows times its gain",
        CREDIT,
        "1",
    ),
    Mistake(
        "feature_importances",
        "gini is used whichever `criterion` is given",
        "left, criterion",
        "left, gini",
    ),
    Mistake(
        "feature_importances",
        "a row equal to the threshold goes right, but should go left",
        "<=",
        "<",
        "if node.is_leaf",
        "if node.is_leaf or len(y) == 0",
    ),
    Mistake(
        "fit_bagging",
        "every tree is grown on all rows, not on its own sample",
        "X[rows], y[rows]",
        "X, y",
    ),
    Mistake(
        "fit_bagging",
        "one sample is drawn and used for every tree",
        f"rows = {DRAW}",
        f"rows = rows if trees else {DRAW}",
    ),
    Mistake(
        "fit_bagging",
        "the rows of X are sampled but those of y are not, so labels leave their rows",
        "y[rows]",
        "y",
    ),
    Mistake(
        "fit_bagging",
        "X and y are sampled by separate draws, so labels leave their rows",
        "y[rows]",
        f"y[{DRAW}]",
    ),
    Mistake(
        "fit_bagging",
        "the rows are drawn as if there were one fewer; rng.integers excludes its upper bound",
        DRAW,
        "rng.integers(0, len(y) - 1, len(y))",
    ),
    Mistake(
        "fit_bagging",
        "repeated rows are dropped, but a bootstrap sample keeps them",
        DRAW,
        f"np.unique({DRAW})",
    ),
    Mistake("fit_bagging", "the trees ignore min_leaf", ", min_leaf)", ")"),
    Mistake(
        "fit_bagging",
        "the trees are grown as if max_depth and min_leaf had changed places",
        "max_depth, min_leaf",
        "min_leaf, max_depth",
    ),
    Mistake("fit_bagging", "the trees are grown with entropy, not gini", "gini", "entropy"),
    Mistake(
        "majority_vote",
        "how sure a tree is sways the result, but each should cast one vote of 0 or 1",
        "tree.predict(X) > 0.5",
        "tree.predict(X)",
    ),
    Mistake(
        "majority_vote",
        "a prediction of exactly 0.5 does not count as a vote for 0",
        "> 0.5",
        ">= 0.5",
    ),
    Mistake(
        "majority_vote",
        "an even split gives 1, but more than half of the votes are needed",
        "> len(trees) / 2",
        ">= len(trees) / 2",
    ),
    Mistake("majority_vote", "the votes are counted per tree, not per row", "axis=0", "axis=1"),
    Mistake(
        "majority_vote",
        "this is the share of the votes, not the class that wins",
        "np.where(votes.sum(axis=0) > len(trees) / 2, 1.0, 0.0)",
        "votes.mean(axis=0)",
    ),
]
