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


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config, args: list[str]) -> None:
    """With no path pytest would collect the working folder, students' test files and all."""
    options = early_config.known_args_namespace
    if options.submission and not options.file_or_dir:
        options.file_or_dir = ["autograder"]
        args.insert(0, "autograder")
