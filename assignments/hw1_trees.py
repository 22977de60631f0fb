"""hw1_trees, for those who prefer an editor. The lesson is in hw1_trees.ipynb.

Replace each `raise NotImplementedError()` with your code. Use NumPy and the standard library
only, and leave a function's arguments unchanged. `pytest hw1_trees.py` runs the public
checks; the hidden checks go further. Written answers go in the notebook.
"""

from collections.abc import Callable

import numpy as np

from grovekit import (
    ANY,
    Array,
    Ensemble,
    Fold,
    Node,
    Split,
    boosting_thresholds,
    check,
    example,
    tree_thresholds,
)


def gini(y: Array) -> float:
    """The Gini impurity 2p(1 - p), where p is the share of ones in `y`.

    `y` has shape (n,) and holds 0.0 and 1.0. An empty `y` has impurity 0.
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def test_gini() -> None:
    check(
        "gini",
        example(np.array([0.0, 1.0, 1.0, 1.0]), gives=0.375),
        example(np.array([]), gives=0.0),
    )
