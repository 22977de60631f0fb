"""The students' kit: the records that tasks take and return, and the public checks.

Data sets are in `grovekit.datasets`, pictures in `grovekit.plots`.
"""

from grovekit.compare import ANY
from grovekit.desk import kernel
from grovekit.records import Array, Ensemble, Fold, Node, Split
from grovekit.selfcheck import check, example
from grovekit.thresholds import boosting_thresholds, tree_thresholds

__all__ = [
    "ANY",
    "Array",
    "Ensemble",
    "Fold",
    "Node",
    "Split",
    "boosting_thresholds",
    "check",
    "example",
    "tree_thresholds",
]

kernel.attach()
