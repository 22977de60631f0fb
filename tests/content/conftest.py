"""A student's machine: a copy of assignments/, and no way to import the rest of the course."""

import importlib
import json
import os
import re
import shutil

import nbformat
import pytest
from filelock import FileLock
from nbclient import NotebookClient

from tools import samples
from tools.tables import has_time_limit

OWN_KIT = """
import pathlib, grovekit
assert pathlib.Path(grovekit.__file__).resolve().parents[1] == pathlib.Path.cwd().resolve()
"""


class StudentFolder:
    def __init__(self, root):
        self.path = shutil.copytree(samples.COURSE.kit.parent, root / "assignments")
        for name in ("grovelab", "graders", "solutions", "tools", "sklearn", "scipy"):
            (root / f"{name}.py").write_text(f"raise ImportError('a student has no {name}')")
        self.environment = {
            "PYTHONPATH": str(root),
            "IPYTHONDIR": str(root / "ipython"),
            "OPENBLAS_NUM_THREADS": "1",
        }

    def execute(self, notebook, allow_errors=False, **environment):
        """Run every cell in a real kernel."""
        notebook = nbformat.reads(json.dumps(notebook), 4)
        notebook.cells.append(nbformat.v4.new_code_cell(OWN_KIT))
        return NotebookClient(notebook, timeout=240, allow_errors=allow_errors).execute(
            cwd=str(self.path), env=os.environ | self.environment | environment
        )


@pytest.fixture(scope="session")
def student(tmp_path_factory):
    return StudentFolder(tmp_path_factory.mktemp("student"))


@pytest.fixture(scope="session")
def solved(student, shared_folder):
    """Gives an assignment's solved notebook with its outputs. Each is run once for all tests."""

    def run_once(assignment):
        path = shared_folder / f"solved-{assignment}.ipynb"
        with FileLock(path.with_suffix(".lock")):
            if not path.exists():
                notebook = samples.notebook(assignment, samples.answers(assignment))
                lift_time_limits(notebook, assignment)
                nbformat.write(student.execute(notebook), path)
        return nbformat.read(path, 4)

    return run_once


def lift_time_limits(notebook, assignment):
    """So that a slow machine shows the same figures as a fast one."""
    lab = importlib.import_module(f"grovekit.experiments.{assignment}")
    for cell in notebook["cells"]:
        call = re.fullmatch(r"lab\.(\w+)\(\)", "".join(cell["source"]))
        if call and has_time_limit(getattr(lab, call[1])):
            cell["source"] = f"lab.{call[1]}(full=True)"
