"""What graded code may import. The grader enforces this, and the public checks warn of it."""

import sys
from collections.abc import Sequence
from typing import Any, NoReturn

import numpy as np

import grovekit
from grovekit.records import RECORDS

LIBRARIES = sys.stdlib_module_names | {"numpy"}


def given() -> dict[str, Any]:
    """The names that a notebook's first cell imports."""
    return {"np": np} | {name: getattr(grovekit, name) for name in grovekit.__all__}


def import_kit(module: str, names: Sequence[str] | None) -> Any:
    """What `__import__` returns to graded code for the kit, or for a `module` of it."""
    if names and "*" in names and module != "grovekit":
        _Withheld(module)()
    return _Withheld(module if names else "grovekit")


class _Withheld:
    """A part of the kit, in which only the given names work.

    The plots and experiments walk trees and sum errors, which is some task's work. Importing them
    is harmless, and common beside right answers, so only a call is refused.
    """

    def __init__(self, path: str) -> None:
        self.__path = path
        self.__all__ = grovekit.__all__

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        available = given() | {record.__name__: record for record in RECORDS}
        return available[name] if name in available else _Withheld(f"{self.__path}.{name}")

    def __call__(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise ModuleNotFoundError(
            f"{self.__path} is not among the names that the notebook's first cell imports"
        )
