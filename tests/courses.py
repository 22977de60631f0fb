"""A real course in a temporary folder, driven through its commands as an instructor would."""

import contextlib
import csv
import os
import subprocess
import sys
from pathlib import Path

from nbgrader.api import Gradebook

from tools import samples

BIN = Path(sys.executable).parent
WITHOUT_PRIVILEGES = ("setpriv", "--bounding-set=-all") if os.geteuid() == 0 else ()
"""Put before a command, so that files' modes bind it even when root runs the tests."""


def run(*command, cwd, check=True, bin=BIN, **options):
    """Run one of the installed commands, apart from the user's own Jupyter settings."""
    home = Path(cwd) / ".jupyter-home"
    environment = os.environ | {
        "PATH": f"{bin}{os.pathsep}{os.environ['PATH']}",
        "JUPYTER_CONFIG_DIR": str(home),
        "JUPYTER_DATA_DIR": str(home),
        **options.pop("env", {}),
    }
    done = subprocess.run(
        [str(part) for part in command],
        cwd=cwd,
        env={name: value for name, value in environment.items() if "PYTEST" not in name},
        capture_output=True,
        text=True,
        timeout=240,
        **options,
    )
    assert not (check and done.returncode), done.stdout + done.stderr
    return done


class SampleCourse:
    def __init__(self, root):
        self.root = root

    def run(self, *command, **options):
        return run(*command, cwd=self.root, **options)

    def hand_in(self, student, assignment, code, written=None, at="2030-01-10 12:00:00 UTC"):
        """Put a notebook where `nbgrader collect` would. Returns the student's folder."""
        folder = self.root / "submitted" / student / assignment
        released = self.root / "release" / assignment / f"{assignment}.ipynb"
        samples.save(samples.notebook(assignment, code, written, released), folder / released.name)
        (folder / "timestamp.txt").write_text(at)
        return folder

    def gradebook(self):
        return contextlib.closing(Gradebook(f"sqlite:///{self.root / 'gradebook.db'}", "grovelab"))

    def mark(self, student, assignment, cell, score, comment=None):
        """What the formgrader's handlers write."""
        with self.gradebook() as gradebook:
            grade = gradebook.find_grade(cell, assignment, assignment, student)
            grade.manual_score, grade.needs_manual_grade = score, False
            if comment:
                found = gradebook.find_comment(cell, assignment, assignment, student)
                found.manual_comment = comment
            gradebook.db.commit()

    def exported(self, assignment):
        """Each student's row of stock `nbgrader export`."""
        self.run("nbgrader", "export")
        with (self.root / "grades.csv").open(encoding="utf-8") as file:
            rows = list(csv.DictReader(file))
        return {row["student_id"]: row for row in rows if row["assignment"] == assignment}
