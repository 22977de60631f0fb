"""Realistic mistakes, as edits to the reference, with the hint that each earns."""

from functools import partial

from grovelab.checks import Mistake

squared_cost = partial(Mistake, "squared_cost")
error_cost = partial(Mistake, "error_cost")
count_leaves = partial(Mistake, "count_leaves")
cost_complexity = partial(Mistake, "cost_complexity")
prune = partial(Mistake, "prune")
pruning_path = partial(Mistake, "pruning_path")
choose_alpha = partial(Mistake, "choose_alpha")

ON_THRESHOLD = "a row that equals the threshold goes right, but belongs on the left"
FIXED_COST = "you always use the squared cost, not the `cost` that you are given"

MISTAKES = [
    squared_cost(
        "you take the mean of the squared deviations, but a cost is their sum",
        "deviations @ deviations",
        "deviations @ deviations / len(y)",
    ),
    squared_cost(
        "the deviations are not squared: you add their absolute values",
        "deviations @ deviations",
        "abs(deviations).sum()",
    ),
    squared_cost(
        "this is n * mean * (1 - mean), which is the cost only of labels 0 and 1",
        "deviations @ deviations",
        "y.sum() * (1 - y.mean())",
    ),
    squared_cost(
        "an empty `y` gives NaN, but costs 0",
        "return 0.0",
        "return float('nan')",
    ),
    squared_cost(
        "you multiply n by a variance whose divisor is n - 1; just add up the squares",
        "deviations @ deviations",
        "len(y) * y.var(ddof=1)",
    ),
    squared_cost(
        "you square the targets themselves, not their deviations from the mean",
        "deviations @ deviations",
        "y @ y",
    ),
    error_cost(
        "you return the share of rows outside the majority, not their number",
        "min(ones, len(y) - ones)",
        "min(ones, len(y) - ones) / max(len(y), 1)",
    ),
    error_cost("you count the rows of the majority class, not those outside it", "min(", "max("),
    error_cost(
        "you count the ones even when they are the majority", "min(ones, len(y) - ones)", "ones"
    ),
    error_cost(
        "a node with one class costs all its rows, but should cost 0",
        "min(ones, len(y) - ones)",
        "min(np.unique(y, return_counts=True)[1], default=0)",
    ),
    error_cost(
        "the count is one too low; a share times n can fall just short of a whole number",
        "min(ones, len(y) - ones)",
        "len(y) and int(len(y) * min(y.mean(), 1 - y.mean()))",
    ),
    count_leaves(
        "you count inner nodes as well as leaves", "return count_leaves", "return 1 + count_leaves"
    ),
    count_leaves(
        "you count the splits, and a tree has one leaf more than it has splits",
        "return 1",
        "return 0",
        "return count_leaves",
        "return 1 + count_leaves",
    ),
    count_leaves(
        "the left side's leaves are counted in place of the right side's", "tree.right", "tree.left"
    ),
    count_leaves(
        "a split on feature 0 is counted as one leaf; mind that 0 is false in an `if`",
        "tree.is_leaf",
        "not tree.feature",
    ),
    count_leaves(
        "you count the levels of the deepest branch, but both sides' leaves add up",
        "count_leaves(tree.left) + count_leaves(tree.right)",
        "1 + max(count_leaves(tree.left), count_leaves(tree.right))",
    ),
    cost_complexity(
        "alpha is charged for each split, but it is the price of each leaf",
        "cost(y) + alpha",
        "cost(y)",
        "left + right",
        "left + right + alpha",
    ),
    cost_complexity(
        "alpha is charged for inner nodes too, but only leaves have a price",
        "left + right",
        "left + right + alpha",
    ),
    cost_complexity(
        "each leaf's cost is multiplied by its size, but a cost is a total already",
        "cost(y) + alpha",
        "len(y) * cost(y) + alpha",
    ),
    cost_complexity(
        "every leaf is charged for all the rows; hand each child only its own",
        "X[goes_left], y[goes_left]",
        "X, y",
        "X[~goes_left], y[~goes_left]",
        "X, y",
    ),
    cost_complexity(ON_THRESHOLD, "<= tree.threshold", "< tree.threshold"),
    cost_complexity(FIXED_COST, "cost(y) + alpha", "squared_cost(y) + alpha"),
    prune(
        "a tie keeps its split, but of two equally good trees the smaller is wanted",
        "as_leaf <= as_branch + 1e-10",
        "as_leaf < as_branch - 1e-10",
    ),
    prune(
        "you change nodes of the given tree; build new nodes, or copy every level first",
        "left_total + right_total",
        "left_total + right_total\n        node.left, node.right = left, right",
    ),
    prune(
        "a branch is collapsed that would pay for itself once its own weak splits were pruned",
        "left_total + right_total",
        "cost_complexity(node, X, y, alpha, cost)",
    ),
    prune(
        "a split is judged by its own saving alone, but the splits below it may pay for it",
        "left_total + right_total",
        "cost(y[goes_left]) + cost(y[~goes_left]) + 2 * alpha",
    ),
    prune(
        "only nodes with two leaves for children collapse, but a whole branch may go at once",
        "if as_leaf <=",
        "if left.is_leaf and right.is_leaf and as_leaf <=",
    ),
    prune(
        "too much is collapsed, as if a collapsed node paid no alpha; it is still one leaf",
        "if as_leaf <=",
        "if as_leaf - alpha <=",
    ),
    prune(
        "a collapsed node gets its majority class, but must keep its own value",
        "1e-10:\n            return Node(node.value)",
        "1e-10:\n            return Node(float(node.value > 0.5))",
    ),
    prune(
        "a collapsed node gets the average of its children's values, but must keep its own",
        "1e-10:\n            return Node(node.value)",
        "1e-10:\n            return Node((left.value + right.value) / 2)",
    ),
    prune(
        "nothing is pruned below a node that keeps its split",
        "Node(node.value, node.feature, node.threshold, left, right)",
        "node",
    ),
    prune(
        "a split that only just pays for itself is collapsed; only totals within 1e-9 tie",
        "as_leaf <= as_branch + 1e-10",
        "as_leaf < as_branch or np.isclose(as_leaf, as_branch)",
    ),
    prune(
        "nothing is pruned at alpha 0, but a split that saves nothing ties, and collapses",
        "return best(tree, X, y)[0]",
        "return best(tree, X, y)[0] if alpha else tree",
    ),
    prune(
        "you return the tree together with its total, but only the tree is wanted",
        "best(tree, X, y)[0]",
        "best(tree, X, y)",
    ),
    prune(
        "a collapsed node keeps its feature, so it does not count as a leaf",
        "1e-10:\n            return Node(node.value)",
        "1e-10:\n            return Node(node.value, node.feature, node.threshold)",
    ),
    prune(ON_THRESHOLD, "<= node.threshold", "< node.threshold"),
    prune(FIXED_COST, "cost(y) + alpha", "squared_cost(y) + alpha"),
    pruning_path(
        "a branch's saving is divided by all its leaves, but one stays when it collapses",
        "/ (leaves - 1)",
        "/ leaves",
    ),
    # Not dividing the saving at all gives the very same paths, so the hint covers both.
    pruning_path(
        "a whole branch never goes at once; compare every inner node by its saving per extra leaf",
        "links.append(",
        "if leaves == 2: links.append(",
    ),
    pruning_path(
        "you collapse the node of highest critical alpha, but the weakest has the lowest",
        "min(links)",
        "max(links)",
    ),
    pruning_path(
        "of the nodes that share an alpha only one is counted, but they all go together",
        "alpha = path.pop()[0]",
        "measure(tree, '', X, y)\n            continue",
    ),
    pruning_path(
        "the first entry counts the given tree's leaves, but some may go at alpha 0 already",
        "return path",
        "return [(0.0, count_leaves(tree)), *path[1:]]",
    ),
    pruning_path(
        "each alpha has the leaves from before its collapse, but needs those from after",
        "return path",
        "return path[:1] + [(b[0], a[1]) for a, b in zip(path, path[1:])]",
    ),
    pruning_path(
        "your alphas are divided by the number of rows, but costs here are totals",
        "return path",
        "return [(alpha / len(y), leaves) for alpha, leaves in path]",
    ),
    pruning_path(
        "the alphas are those of the unpruned tree, but each collapse changes those above it",
        "while links:",
        "for alpha, _ in sorted(links):\n"
        "        leaves = count_leaves(prune(tree, X, y, alpha + 1e-10, cost))\n"
        "        path += [(alpha, leaves)] * (leaves < path[-1][1])\n"
        "    while False:",
    ),
    pruning_path(ON_THRESHOLD, "<= node.threshold", "< node.threshold"),
    pruning_path("the entry for alpha 0 is missing", "return path", "return path[1:]"),
    pruning_path(
        "the path stops before the root collapses, but must end with 1 leaf",
        "return path",
        "return path[:-1] or path",
    ),
    pruning_path(
        "you merge alphas that are close but different; only those within 1e-9 are one",
        "+ 1e-9",
        "+ 1e-5",
    ),
    pruning_path(
        "you change nodes of the given tree; work on a copy of every level",
        "return path",
        "tree.feature = None\n    return path",
    ),
    pruning_path(
        FIXED_COST, "collapsed: set[str] = set()", "collapsed, cost = set(), squared_cost"
    ),
    choose_alpha(
        "of the alphas that tie you return the smallest, but the largest is wanted",
        ", reverse=True",
        "",
    ),
    choose_alpha(
        "of the alphas that tie you return the last, but `alphas` need not be sorted",
        "sorted(alphas, reverse=True)",
        "alphas[::-1]",
    ),
    choose_alpha(
        "of the alphas that tie you return the first, but the largest is wanted",
        "sorted(alphas, reverse=True)",
        "alphas",
    ),
    choose_alpha(
        "you average the folds' error rates, but folds differ in size: total the rows",
        "int(np.sum(",
        "float(np.mean(",
    ),
    choose_alpha(
        "only the last fold counts, but the errors of all folds add up",
        "total +=",
        "total =",
    ),
    choose_alpha(
        "a prediction of exactly 0.5 is taken for class 1, but means class 0", "> 0.5", ">= 0.5"
    ),
    choose_alpha(
        "a prediction between 0 and 1 always counts as wrong; turn it into a class first",
        "(pruned.predict(fold.X_valid) > 0.5)",
        "pruned.predict(fold.X_valid)",
    ),
    choose_alpha(
        "the trees are judged on their training rows, which always favour small alphas",
        "fold.X_valid",
        "fold.X_train",
        "fold.y_valid",
        "fold.y_train",
    ),
    choose_alpha(
        "the trees are pruned on their validation rows, which are only for judging",
        "fold.X_train, fold.y_train",
        "fold.X_valid, fold.y_valid",
    ),
    choose_alpha(
        "only the first fold counts, but the errors of all folds add up",
        "in folds:",
        "in folds[:1]:",
    ),
    choose_alpha(
        "you total the squared errors, but must count the misclassified rows",
        "int(np.sum((pruned.predict(fold.X_valid) > 0.5) != fold.y_valid))",
        "np.sum((pruned.predict(fold.X_valid) - fold.y_valid) ** 2)",
    ),
    choose_alpha(
        "you choose the alpha with the most wrong rows, not the fewest",
        "return min(",
        "return max(",
    ),
    choose_alpha(
        "the caller's `alphas` is left in another order; `sorted` makes a new list",
        "return min(",
        "alphas.sort()\n    return min(",
    ),
    choose_alpha(
        "you always prune with the error cost, not the `cost` that you are given",
        "alpha, cost)",
        "alpha, error_cost)",
    ),
    choose_alpha("any prediction above 0 is taken for class 1, but the bar is 0.5", "> 0.5", "> 0"),
    choose_alpha(
        "only a prediction of 1 is taken for class 1, but any above 0.5 means it",
        "(pruned.predict(fold.X_valid) > 0.5)",
        "pruned.predict(fold.X_valid).astype(int)",
    ),
    choose_alpha(
        "you miss the best alpha when the errors rise and then fall again; try every alpha",
        "return min(sorted(alphas, reverse=True), key=mistakes)",
        "rising = sorted(alphas)\n"
        "    pairs = zip(rising, rising[1:])\n"
        "    return next((a for a, b in pairs if mistakes(b) > mistakes(a)), rising[-1])",
    ),
    choose_alpha(FIXED_COST, "alpha, cost)", "alpha, squared_cost)"),
]
