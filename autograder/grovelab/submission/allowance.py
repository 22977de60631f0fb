"""Bounds the work of reading one submission, whatever its files hold."""

from grovelab import limits
from grovelab.errors import Unreadable


class Allowance:
    def __init__(self) -> None:
        self._left = limits.READING_STEPS

    def spend(self, steps: int) -> None:
        self._left -= steps
        if self._left < 0:
            raise Unreadable(
                "too_long_to_read",
                "The code is too long or too damaged: reading it takes more than the limit of "
                f"{limits.READING_STEPS:,} steps.",
            )
