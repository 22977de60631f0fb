"""Small trees, each with the rows that it was grown on, as `(tree, X, y)`.

A shape is a leaf's list of labels, or a pair of shapes.
"""

import numpy as np

from graders.data import labels, reals
from grovekit import Node

SMALL = [0, 0, 0, 0], ([1, 1, 1], [0])
"""The lesson's tree. It shrinks at 1 and 2 by error_cost, at 0.75 and 1.125 by squared_cost."""
WEAK_ROOT = [0], ([1, 1], [0])
"""The first split saves little alone, and the root is the weakest link."""
IDLE_SPLIT = ([0, 0], [0, 1]), [1, 1, 1, 1]
"""The left split corrects no row, so only squared_cost values it."""


def built(shape, scale=1, position=float):
    """One feature, with a row on every threshold.

    From the leftmost leaf on, its values are `position` of 1 to n.
    """
    y = []

    def grow(shape):
        start, split = len(y), ()
        if isinstance(shape, list):
            y.extend(float(label * scale) for label in shape)
        else:
            left = grow(shape[0])
            split = 0, position(len(y)), left, grow(shape[1])
        return Node(float(np.mean(y[start:])), *split)

    tree = grow(shape)
    # Descending, so that sorting the rows in place would show.
    return tree, np.array([[position(i)] for i in range(len(y), 0, -1)]), np.array(y[::-1])


def deceptive(scale=1):
    """Much in it looks like a leaf or like nothing, to a careless test.

    Inner nodes hold 0 and 1, two siblings hold one value, and targets cancel. A threshold is 0,
    others are negative, and the rows are only 1e-10 apart.
    """
    shape = (([-3, -1], [1, 3]), ([5], [-5])), ([-2, 2], [1, 3])
    return built(shape, scale, lambda i: (i - 4) / 1e10)


def repeated_split():
    """Both children of the root hold one value and make one split, which saves 8 and 2."""
    left, right = (Node(2.0, 0, 0.0, Node(low), Node(4 - low)) for low in (0.0, 1.0))
    X = np.array([[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [1.0, 1.0]])
    return Node(2.0, 1, 0.0, left, right), X, np.array([0.0, 4.0, 1.0, 3.0])


def seeded(rng, n, leaves, real_targets=False):
    """Random splits of impure nodes on two features, with no row on a threshold."""
    # Only labels can run out of impure nodes too soon, and every try draws them afresh.
    while True:
        X = reals(rng, n, 2)
        y = reals(rng, n) if real_targets else labels(rng, n, n // 2)
        tree = Node(float(y.mean()))
        impure = [(tree, np.arange(n))]
        for split in range(leaves - 1):
            if not impure:
                break
            node, rows = impure.pop(rng.integers(len(impure)))
            node.feature = (split + 1) % 2
            x = X[rows, node.feature]
            node.threshold = round(float(rng.choice(np.sort(x)[:-1])) + 0.005, 3)
            sides = rows[x <= node.threshold], rows[x > node.threshold]
            node.left, node.right = children = [Node(float(y[side].mean())) for side in sides]
            impure += [pair for pair in zip(children, sides, strict=True) if np.ptp(y[pair[1]])]
        else:
            return tree, X, y
