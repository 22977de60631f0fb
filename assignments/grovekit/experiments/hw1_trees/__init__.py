"""The experiments of hw1_trees."""

from grovekit.experiments.hw1_trees.diagnosis import breast_cancer
from grovekit.experiments.hw1_trees.growth import depth, first_tree, stopping_rules
from grovekit.experiments.hw1_trees.importances import cardinality_bias, importance
from grovekit.experiments.hw1_trees.impurity import impurity_curves, two_splits
from grovekit.experiments.hw1_trees.shapes import boundaries, rotation, staircase
from grovekit.experiments.hw1_trees.steps import regression
from grovekit.experiments.hw1_trees.voting import bagging, instability

__all__ = [
    "bagging",
    "boundaries",
    "breast_cancer",
    "cardinality_bias",
    "depth",
    "first_tree",
    "importance",
    "impurity_curves",
    "instability",
    "regression",
    "rotation",
    "staircase",
    "stopping_rules",
    "two_splits",
]
