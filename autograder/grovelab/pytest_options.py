"""Adds our options to a pytest run on a course's graders, and to no other.

Every pytest run in the environment loads this module, so it imports little. In a conftest.py
the options would come too late: pytest would take the submission for a path of tests, and run
a conftest.py that the student handed in.
"""

import os
from pathlib import Path

import pytest

lazy from grovelab.course.layout import Course
lazy from grovelab.errors import GrovelabError


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(
    early_config: pytest.Config, parser: pytest.Parser, args: list[str]
) -> None:
    here, options = early_config.invocation_params.dir, early_config.known_args_namespace
    nearby = [here / "autograder", here, *here.parents]
    if not any(map(_is_ours, nearby + _with_parents(here, options.file_or_dir))):
        return
    group = parser.getgroup("grovelab", "grading with `pytest autograder`")
    group.addoption("--submission", metavar="PATH", help="the notebook, script or folder to grade")
    group.addoption("--assignment", metavar="NAME", help="default: recognised from the submission")
    group.addoption("--grading-seed", type=int, metavar="N", help="default: the course's own")
    group.addoption("--unconfined", action="store_true", help="run the code with no confinement")
    # Until now pytest took the values of these options for paths of tests.
    ours = parser.parse_known_args(args)
    options.file_or_dir = ours.file_or_dir
    graders = next(filter(_is_ours, _with_parents(here, ours.file_or_dir) + nearby), None)
    if graders is None:
        return
    if ours.submission and not ours.file_or_dir:
        # With no path pytest would collect the working folder, students' test files and all.
        options.file_or_dir = [str(graders)]
        args.insert(0, str(graders))
    _require_current(graders.parent)


def _with_parents(here: Path, arguments: list[str]) -> list[Path]:
    paths = [(here / argument.partition("::")[0]).resolve() for argument in arguments]
    return [folder for path in paths for folder in (path, *path.parents)]


def _is_ours(folder: Path) -> bool:
    """Whether it is a course's autograder/."""
    conftest = folder / "conftest.py"
    is_named = folder.name == "autograder" and os.path.isfile(conftest)
    return is_named and b"grovelab" in conftest.read_bytes()


def _require_current(root: Path) -> None:
    """An out-of-date course's conftest.py may not even load, so this must come before it."""
    try:
        Course(root).require_current()
    except GrovelabError as error:
        raise pytest.UsageError(str(error)) from None
