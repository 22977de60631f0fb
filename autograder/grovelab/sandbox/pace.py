"""How slow this machine is, so that a time limit means the same work everywhere."""

import time

import numpy as np

FASTEST = 0.5
"""A machine may shorten a time limit to this share of it, and no further."""

# What the work below takes on the standard machine, for which the limits and checks were sized.
# With a new Python or NumPy, check that it has changed speed as the graders' beginner.py have.
_STANDARD_SECONDS = 0.0115


def slowness() -> float:
    """1 on the standard machine, and 2 on one that takes twice as long."""
    rows, total = np.linspace(0, 1, 200).reshape(50, 4), 0.0
    start = time.thread_time()
    # Loops over an array's entries and calls on small arrays, as in students' answers. A loop over
    # plain numbers is no guide: a new Python can halve its time and leave theirs as it was.
    for _ in range(1000):
        total += rows[rows[:, 0] > 0.5, 1].sum() + np.mean(rows[:, 2])
        for i in range(len(rows)):
            if rows[i, 0] <= 0.5:
                total += rows[i, 1] * rows[i, 2]
    return max((time.thread_time() - start) / _STANDARD_SECONDS, FASTEST)
