"""Runs an experiment on the student's functions, and never raises at them."""

import os
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from types import SimpleNamespace
from typing import Any, TypeVar

from grovekit.experiments.tables import Table
from grovekit.selfcheck import describe_error, first_problem, unwritten

T = TypeVar("T")

Mine = SimpleNamespace
"""The student's functions, by name."""

Exhibits = Iterator[Table | str | Callable[[], None]]
"""What an experiment yields: tables, remarks, and functions that each draw one figure."""


class Experiment:
    def __init__(self, needs: tuple[str, ...], run: Callable[..., Exhibits]) -> None:
        self.needs = needs
        self.run = run
        self.__doc__ = run.__doc__

    def __call__(self, **options: Any) -> None:
        """Show the experiment, on the functions defined where it is called."""
        if os.environ.get("NBGRADER_EXECUTION"):
            print("Experiments are skipped while nbgrader runs the notebook.")
            return
        namespace = sys._getframe(1).f_globals
        if waiting := [task for task in self.needs if first_problem(task, namespace)]:
            print(f"This experiment waits for {', '.join(waiting)} to pass the public checks.")
            return
        try:
            for exhibit in self.exhibits(namespace, **options):
                _show(exhibit)
        except NotImplementedError as error:
            print(f"This experiment waits for {unwritten(error)}, which is not written yet.")
        except Exception as error:
            print(
                f"This experiment stopped. Look again at {', '.join(self.needs)}."
                f"\n  raised:   {describe_error(error)}"
            )

    def exhibits(self, namespace: Mapping[str, Any], **options: Any) -> Exhibits:
        return self.run(Mine(**{task: namespace[task] for task in self.needs}), **options)


def experiment(*needs: str) -> Callable[[Callable[..., Exhibits]], Experiment]:
    """Make an experiment of a generator that takes the student's functions named in `needs`."""
    return lambda run: Experiment(needs, run)


def progress(items: Sequence[T], label: str, seconds: float | None = None) -> Iterator[T]:
    """Yield `items`, with a bar once the work has taken half a second.

    With `seconds`, stop early when that much processor time has been spent.
    """
    started, shown, line = time.process_time(), time.monotonic(), ""
    try:
        for done, item in enumerate(items):
            if done and seconds is not None and time.process_time() - started > seconds:
                return
            if time.monotonic() - shown > 0.5:
                line = f"{label} [{'#' * (20 * done // len(items)):<20}] {done}/{len(items)}"
                print(f"\r{line}", end="", flush=True)
                shown = time.monotonic()
            yield item
    finally:
        if line:
            print(f"\r{' ' * len(line)}\r", end="", flush=True)


def _show(exhibit: Table | str | Callable[[], None]) -> None:
    if callable(exhibit):
        import matplotlib.pyplot as plt

        exhibit()
        plt.show()
    elif isinstance(exhibit, Table) and "IPython" in sys.modules:
        from IPython.display import display

        display({"text/html": exhibit._repr_html_(), "text/plain": str(exhibit)}, raw=True)
    else:
        print(exhibit)
