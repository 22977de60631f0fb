"""What a mark depends on besides the submission, so that it is graded again when that changes."""

import hashlib
import importlib.metadata
import platform
from collections.abc import Iterable
from pathlib import Path

from grovelab.course.layout import ENGINE, Course

# The parts of the engine that a judge runs. A change anywhere else regrades nobody.
_JUDGING = (
    *("autograded/*.py", "grading/*.py", "sandbox/*.py", "submission/*.py", "running/judge.py"),
    *("checks.py", "course/cells.py", "course/reference.py", "limits.py", "results.py", "text.py"),
)


def fingerprint(course: Course, assignment: str) -> str:
    """Of the graders, the reference, the kit, the engine, Python and NumPy."""
    return f"{_digest(course.grading_files(assignment))} {engine_fingerprint()} {_versions()}"


def engine_fingerprint() -> str:
    return _digest(sorted(path for pattern in _JUDGING for path in ENGINE.glob(pattern)))


def _versions() -> str:
    return f"{platform.python_version()} {importlib.metadata.version('numpy')}"


def _digest(paths: Iterable[Path]) -> str:
    digest = hashlib.sha256()
    for path in paths:
        digest.update(path.name.encode() + b"\0" + path.read_bytes())
    return digest.hexdigest()
