"""What several of this lesson's experiments share."""

from dataclasses import replace

from grovekit.datasets import Data, circle_logit
from grovekit.experiments.measures import accuracy
from grovekit.records import Node

GROWING = ("gini", "split_gain", "best_split", "grow_tree")
VOTING = (*GROWING, "fit_bagging", "majority_vote")


def cut_back(tree: Node, depth: int) -> Node:
    """The tree that a limit of `depth` would have grown, since growth never looks ahead."""
    if tree.is_leaf or depth == 0:
        return Node(tree.value)
    return replace(tree, left=cut_back(tree.left, depth - 1), right=cut_back(tree.right, depth - 1))


def held_out_accuracy(tree: Node, data: Data) -> float:
    return accuracy(tree.predict(data.X_test), data.y_test)


def bayes_accuracy(circle: Data) -> float:
    """The test accuracy of the rule that the circle's labels were drawn from."""
    return accuracy(circle_logit(circle.X_test) > 0, circle.y_test)
