"""The limits that the kernel enforces on a worker. The watchdog enforces the rest."""

import contextlib
import sys

from grovelab import limits

# Ends an endless loop whose watchdog was killed.
LIFETIME_CPU_SECONDS = int(limits.WALL_SECONDS)


def limit_this_process(mapped_bytes: int) -> None:
    if sys.platform == "win32":
        return
    import resource

    for kind, value in (
        (resource.RLIMIT_AS, mapped_bytes + limits.MEMORY_BYTES),
        (resource.RLIMIT_FSIZE, limits.SCRATCH_BYTES + 1),
        (resource.RLIMIT_NOFILE, 16),
        (resource.RLIMIT_CORE, 0),
        (resource.RLIMIT_CPU, LIFETIME_CPU_SECONDS),
    ):
        with contextlib.suppress(ValueError):  # already lower, or not one that macOS takes
            resource.setrlimit(kind, (value, value))
