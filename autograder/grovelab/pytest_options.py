"""The options of `pytest autograder`. Loaded by every pytest run, so it imports nothing.

Declared in a conftest.py they would come too late: pytest would take the submission for a
test path, and run a conftest.py that the student handed in.
"""

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("grovelab", "grading with `pytest autograder`")
    group.addoption("--submission", metavar="PATH", help="the notebook, script or folder to grade")
    group.addoption("--assignment", metavar="NAME", help="default: recognised from the submission")
    group.addoption("--grading-seed", type=int, metavar="N", help="default: the course's own")
    group.addoption("--unconfined", action="store_true", help="run the code with no confinement")
