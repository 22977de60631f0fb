"""Makes `pytest autograder` grade a submission, or the reference if none is given."""

import sys
from pathlib import Path

import pytest

from grovelab.course.layout import Course

ROOT = Path(__file__).resolve().parents[1]
# Before anything imports the kit, so that it is this course's own copy.
sys.path[:0] = Course(ROOT).import_paths


def pytest_configure(config: pytest.Config) -> None:
    from grovelab.running.pytest_session import activate

    activate(config, ROOT)
