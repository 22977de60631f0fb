"""Runs an experiment on the student's functions, and never raises at them."""

import inspect
import os
import sys
from collections.abc import Callable, Iterator, Mapping
from types import SimpleNamespace
from typing import Any

from grovekit.desk.sources import shell
from grovekit.desk.wording import describe_error, unwritten
from grovekit.experiments.progress import status_line
from grovekit.experiments.tables import Table
from grovekit.selfcheck import passes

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
        if waiting := [task for task in self.needs if not passes(task, namespace)]:
            print(f"This experiment waits for {', '.join(waiting)} to pass the public checks.")
            print("Run their check cells first, if you have not since the kernel started.")
            return
        # Outside the `try`, so that a misspelt option is not blamed on the student's functions.
        exhibits = self.exhibits(namespace, **options)
        try:
            with status_line():
                for exhibit in exhibits:
                    _show(exhibit)
        except NotImplementedError as error:
            print(f"This experiment waits for {unwritten(error)}, which is not written yet.")
        except Exception as error:
            heading = f"This experiment stopped. Look again at {', '.join(self.needs)}."
            print(describe_error(heading, error), file=sys.stderr)

    def exhibits(self, namespace: Mapping[str, Any], **options: Any) -> Exhibits:
        if "full" not in inspect.signature(self.run).parameters:
            options.pop("full", None)  # with no time limit, it always runs in full
        return self.run(Mine(**{task: namespace[task] for task in self.needs}), **options)


def experiment(*needs: str) -> Callable[[Callable[..., Exhibits]], Experiment]:
    """Make an experiment of a generator that takes the student's functions named in `needs`."""
    return lambda run: Experiment(needs, run)


def _show(exhibit: Table | str | Callable[[], None]) -> None:
    if callable(exhibit):
        _draw(exhibit)
    elif shell():
        from IPython.display import display

        if isinstance(exhibit, Table):
            forms = {"text/html": exhibit.html(), "text/plain": str(exhibit)}
            display(forms, raw=True, metadata={"lecture_table": exhibit.lecture})
        else:
            display({"text/markdown": exhibit, "text/plain": exhibit}, raw=True)
    else:
        print(exhibit)


def _draw(figure: Callable[[], None]) -> None:
    import matplotlib.pyplot as plt

    before = plt.get_fignums()
    try:
        figure()
    except BaseException:
        for unfinished in set(plt.get_fignums()).difference(before):
            plt.close(unfinished)
        raise
    plt.show()
