"""How slow this machine is, so that a time limit means the same work everywhere."""

import time

import numpy as np

FASTEST = 0.5
"""A machine may shorten a time limit to this share of it, and no further."""

# What the work below takes on the standard machine, for which the limits and checks were sized.
_STANDARD_SECONDS = 0.025


def slowness() -> float:
    """1 on the standard machine, and 2 on one that takes twice as long."""
    values, total = np.linspace(0, 1, 50), 0.0
    start = time.thread_time()
    # Plain loops and calls on small arrays, as in students' answers.
    for step in range(2000):
        total += float(values[values > 0.5].sum()) + float(np.mean(values))
        for number in range(60):
            total += max(number * 0.5, step) / (number + 1)
    return max((time.thread_time() - start) / _STANDARD_SECONDS, FASTEST)
