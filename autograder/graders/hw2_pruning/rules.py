"""What makes a pruned tree and a pruning path right, whichever way their free ties fell."""

from typing import NamedTuple

from graders.greedy import TIE, is_same_tree
from grovekit import Node
from grovekit.compare import AtNode, Finding, as_node, as_pruning_path, close, require_equal
from grovelab.checks import require

OVERPRUNED = Finding("overpruned", "a branch is collapsed although it pays for its leaves")
UNDERPRUNED = Finding("underpruned", "a split is kept although one leaf would cost less")
KEEPS_A_TIE = Finding("keeps_a_tie", "a split is kept on an exact tie, where it must collapse")


class Priced(NamedTuple):
    """A node of the given tree, with the cost-complexity of each of its options."""

    node: Node
    as_leaf: float
    as_branch: float
    """With both sides pruned at their best; infinite for a leaf."""
    whole: bool
    """Whether every cost in the branch is a whole number."""
    children: tuple[Priced, ...] = ()


def priced(node, X, y, alpha, cost):
    own = float(cost(y))
    if node.is_leaf:
        return Priced(node, own + alpha, float("inf"), own.is_integer())
    goes_left = X[:, node.feature] <= node.threshold
    children = (
        priced(node.left, X[goes_left], y[goes_left], alpha, cost),
        priced(node.right, X[~goes_left], y[~goes_left], alpha, cost),
    )
    as_branch = sum(min(child.as_leaf, child.as_branch) for child in children)
    whole = own.is_integer() and all(child.whole for child in children)
    return Priced(node, own + alpha, as_branch, whole, children)


def right_subtree(actual, expected, tree, X, y, alpha, cost):
    def visit(actual, given, where):
        with AtNode(node := as_node(actual, where)):
            judge(node, given, where)

    def judge(node, given, where):
        saving = given.as_leaf - given.as_branch
        options = (
            f"its cost-complexity is {given.as_leaf:.9g} as a leaf, "
            f"and {given.as_branch:.9g} with its split and both sides pruned"
        )
        if node.is_leaf:
            require(saving <= TIE, f"{where} is collapsed, but {options}", finding=OVERPRUNED)
        else:
            require(
                node.left is not None or node.right is not None,
                f"{where} has no children, so its feature must be None",
            )
            require(given.children, f"{where} splits, but is a leaf of the given tree")
            require(saving >= -TIE, f"{where} keeps its split, but {options}", finding=UNDERPRUNED)
            must_collapse = saving == 0 and given.whole and alpha * 4 % 1 == 0
            require(
                not must_collapse,
                f"{where} keeps its split, but {options}: a tie collapses",
                finding=KEEPS_A_TIE,
            )
        require_equal(node.value, given.node.value, f"the value of {where}")
        if not node.is_leaf:
            require_equal(node.feature, given.node.feature, f"the feature of {where}")
            require_equal(node.threshold, given.node.threshold, f"the threshold of {where}")
            visit(node.left, given.children[0], f"{where}.left")
            visit(node.right, given.children[1], f"{where}.right")

    if not is_same_tree(actual, expected):
        visit(actual, priced(tree, X, y, alpha, cost), "root")


def right_path(actual, expected, *_):
    path = as_pruning_path(actual)
    for i, (alpha, leaves) in enumerate(expected):
        step = (
            f"at alpha {alpha:.8g} the leaf count falls from {expected[i - 1][1]} to {leaves}"
            if i
            else f"it must start with the leaf count at alpha 0, which is {leaves}"
        )
        require(i < len(path), f"the path ends too soon: {step}", i)
        require(
            close(path[i][0], alpha) and path[i][1] == leaves,
            f"the path has ({path[i][0]:.8g}, {path[i][1]:g}), but {step}",
            path[i],
        )
    require(len(path) == len(expected), "the path goes on after only 1 leaf is left")
