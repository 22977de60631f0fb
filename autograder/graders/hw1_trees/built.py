"""Small data sets in which one rule decides the result."""

import numpy as np

XOR = np.array([[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]]), np.array([0.0, 1.0, 1.0, 0.0])


def in_order(*targets):
    """`X, y` whose one feature is 0, 1, 2, ..."""
    return np.arange(len(targets), dtype=float)[:, None], np.array(targets, dtype=float)


def in_both_children(*labels):
    """`X, y` whose root splits on feature 1, leaving `in_order(*labels)` on each side.

    The right side's labels are flipped, so that feature 0 gains nothing at the root. This shows
    whether a parameter reaches both recursive calls. The classes must differ in size.
    """
    X, y = in_order(*labels)
    side = np.repeat([0.0, 1.0], len(y))
    return np.column_stack([np.tile(X, (2, 1)), side]), np.concatenate([y, 1 - y])
