import contextlib
import itertools
import zipfile

import pytest
from click.testing import CliRunner

from grovelab.cli import main

HW = "hw4_adaboost"


class Instructor:
    """Works in a real course, through the real commands."""

    def __init__(self, course):
        self.course, self.root, self._numbers = course, course.root, itertools.count()

    def run(self, *arguments, status=0):
        with contextlib.chdir(self.root):
            done = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
        assert done.exit_code == status, done.output
        return done.output

    def file(self, content, suffix=".csv"):
        path = self.root / f"download{next(self._numbers)}{suffix}"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def zip(self, entries):
        path = self.file(b"", ".zip")
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in entries.items():
                archive.writestr(name, content)
        return path

    def take(self, entries, *options, roster=None, assignment=HW, status=0):
        download = self.zip(entries) if isinstance(entries, dict) else entries
        options += ("--roster", self.file(roster)) if roster else ()
        return self.run("import", assignment, download, *options, status=status)

    def export(self, content, *options, status=0):
        """What the command said, and the bytes that it wrote."""
        source = self.file(content)
        before = source.read_bytes()
        said = self.run("export", HW, source, *options, status=status)
        assert source.read_bytes() == before
        written = source.with_name(f"{source.stem}-{HW}.csv")
        assert written.exists() == (status == 0)
        return said, written.read_bytes() if status == 0 else None

    def submitted(self, assignment=HW):
        return {
            folder.parent.name: {
                path.relative_to(folder).as_posix(): path.read_text("utf-8")
                for path in folder.rglob("*")
                if path.is_file()
            }
            for folder in self.root.glob(f"submitted/*/{assignment}")
        }

    def add_students(self, **students):
        with self.course.gradebook() as gradebook:
            for student, details in students.items():
                gradebook.add_student(student, **details)


@pytest.fixture(scope="session")
def new_instructor(new_course):
    return lambda: Instructor(new_course())


@pytest.fixture
def instructor(new_instructor):
    return new_instructor()
