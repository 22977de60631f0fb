"""The processor time of the students' own functions, on the graders' calls, with no engine."""

import contextlib
import copy
import importlib
import time
import zlib
from collections.abc import Iterator
from typing import Any

import numpy as np

from benchmarks.classes import Answers
from grovelab.checks import Call
from grovelab.sandbox.runtime import GIVEN
from tools.samples import COURSE


def own_code_seconds(assignment: str, students: list[Answers], seed: int) -> float:
    """The mean per student, of one pass. Runs with stand-ins are left to the engine's account."""
    calls, total = list(_calls(assignment, seed)), 0.0
    for code in students:
        names: dict[str, Any] = dict(GIVEN)
        exec("from __future__ import annotations\n" + "\n".join(code.values()), names)
        for task, call in calls:
            args = [names[v.__name__] if callable(v) else copy.deepcopy(v) for v in call.args]
            kwargs = copy.deepcopy(call.kwargs)
            start = time.process_time()
            with contextlib.suppress(Exception), np.errstate(all="ignore"):
                names[task](*args, **kwargs)
            total += time.process_time() - start
    return total / len(students)


def _calls(assignment: str, seed: int) -> Iterator[tuple[str, Call]]:
    for path in (COURSE.graders / assignment).glob("test_*.py"):
        for test in vars(importlib.import_module(f"graders.{assignment}.{path.stem}")).values():
            if hasattr(test, "made_of"):
                task, calls = test.pytestmark[0].args[0], test.made_of[0]
                rng = np.random.default_rng([seed, zlib.crc32(f"{task}.{calls.__name__}".encode())])
                yield from ((task, call) for call in calls(rng))
