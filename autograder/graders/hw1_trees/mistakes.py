"""Realistic mistakes, as edits to the reference, with the hint that each earns."""

from grovelab.checks import Mistake

MISTAKES = [
    Mistake("gini", "the factor 2 is missing", "2 * p * (1 - p)", "p * (1 - p)"),
    Mistake("gini", "an empty node is not treated as impurity 0", "len(y) == 0", "False"),
    Mistake(
        "split_gain",
        "your children's impurities are not weighted by their sizes",
        "(len(left) * criterion(left) + len(right) * criterion(right)) / len(y)",
        "(criterion(left) + criterion(right)) / 2",
    ),
]
