"""A cache for what the rules work out from a call alone, which is the same for every student."""

import functools
from collections.abc import Callable, Hashable
from typing import Any

import numpy as np

_MOST_KEPT = 2000


def remembered[T](function: Callable[..., T]) -> Callable[..., T]:
    """Like `functools.cache`, for positional arguments that may be arrays."""
    kept: dict[Hashable, T] = {}

    @functools.wraps(function, updated=())
    def look_up(*args: Any) -> T:
        key = tuple((a.shape, a.tobytes()) if isinstance(a, np.ndarray) else a for a in args)
        if key not in kept:
            if len(kept) > _MOST_KEPT:
                kept.clear()
            kept[key] = function(*args)
        return kept[key]

    return look_up
