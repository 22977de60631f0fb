"""Findings that take more calls of the student's function, though no more right answers."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from grovekit.compare import Finding

_MOST_CALLS = 4


class Probe(NamedTuple):
    """A call that was made, and the means to make it again with other arguments."""

    arguments: dict[str, Any]
    failed: bool
    run: Callable[[dict[str, Any]], object]
    """Two calls that come out the same give equal objects."""


def unrepeatable(probe: Probe) -> Finding | None:
    if probe.run(probe.arguments) == probe.run(probe.arguments):
        return None
    if any(isinstance(value, np.random.Generator) for value in probe.arguments.values()):
        source = "draws from another generator than the given one"
    else:
        source = "draws at random"
    text = (
        "the same call gives another result the second time: your code keeps something between "
        f"calls (a global, or a list as a default), or {source}"
    )
    return Finding("unrepeatable", text)


def ignored_parameter(probes: list[Probe]) -> Finding | None:
    """The one parameter whose value never shows in the results, if all the others do."""
    failed = [probe for probe in probes if probe.failed]
    tried = [*failed[:_MOST_CALLS], *(probe for probe in probes if not probe.failed)]

    def matters(name: str) -> bool:
        for arguments, _, run in tried:
            others = list(_other_values(arguments.get(name)))
            result = run(arguments) if others else None
            if any(run(arguments | {name: value}) != result for value in others):
                return True
        return False

    names = dict.fromkeys(name for probe in failed for name in probe.arguments)
    given = [n for n in names if all(list(_other_values(p.arguments.get(n))) for p in failed)]
    ignored = [name for name in given if not matters(name)]
    if len(ignored) != 1:
        return None
    return Finding(f"ignores:{ignored[0]}", f"`{ignored[0]}` makes no difference to your results")


def _other_values(value: Any) -> Iterator[Any]:
    """Values of a setting that are far enough apart to matter."""
    if isinstance(value, np.random.Generator):
        yield from map(np.random.default_rng, (1, 2, 3))
    elif isinstance(value, int | float) and not isinstance(value, bool):
        halved = max(value // 2, 1) if isinstance(value, int) else value / 2
        yield from (other for other in (value + 1, halved, 4 * value + 5, 0) if other != value)
