"""Records course.tar.xz: a course in mid-term, made by Grovelab 0.1.0 (commit 3991427).

Run it from a checkout of that commit, with that checkout's environment:

    PATH=$PWD/.venv/bin:$PATH PYTHONPATH=. python PATH/TO/record.py

Each file is listed with its digest and mode. To stay small, the archive leaves out the contents
that autograder/editions/0.1.0.tar.xz has too, and the test checks those against their digests.
"""

import hashlib
import io
import json
import subprocess
import tarfile
import tempfile
from pathlib import Path

from nbgrader.api import Gradebook

from tools import samples

HW = "hw4_adaboost"
HERE = Path(__file__).resolve().parent


def teach(root):
    def run(*command):
        subprocess.run(command, cwd=root, check=True)

    run("grovelab", "init", ".")
    lesson = root / "source" / f"{HW}.md"
    edited = lesson.read_text().replace("\n\n", "\n\nOffice hours are on Tuesdays.\n\n", 1)
    lesson.write_text(edited)
    run("grovelab", "build")
    run("nbgrader", "db", "assignment", "add", HW, "--duedate", "2030-03-15 23:59 UTC")
    run("nbgrader", "generate_assignment", HW)
    run("nbgrader", "release_assignment", HW)

    right = samples.answers(HW, "loops")
    unfinished = {task: code for task, code in right.items() if task != "margins"}
    for student, code in {"marked": right, "overridden": unfinished, "unmarked": right}.items():
        blank = root / "release" / HW / f"{HW}.ipynb"
        folder = root / "submitted" / student / HW
        notebook = samples.notebook(HW, code, f"The answer of {student}.", blank)
        samples.save(notebook, folder / blank.name)
        (folder / "timestamp.txt").write_text("2030-03-10 12:00:00 UTC")
    run("grovelab", "grade", HW)

    with Gradebook(f"sqlite:///{root / 'gradebook.db'}", "grovelab") as gradebook:
        for student in ("marked", "overridden"):
            for cell in ("question-half", "question-edges", "question-noise"):
                grade = gradebook.find_grade(cell, HW, HW, student)
                grade.manual_score, grade.needs_manual_grade = 5, False
                gradebook.find_comment(cell, HW, HW, student).manual_comment = f"On {cell}."
        gradebook.find_grade("question-half", HW, HW, "marked").extra_credit = 1.5
        gradebook.find_grade("check-margins", HW, HW, "overridden").manual_score = 4
        gradebook.db.commit()


def record(root):
    with tarfile.open(HERE.parents[2] / "autograder/editions/0.1.0.tar.xz") as shipped:
        known = {hashlib.sha256(shipped.extractfile(entry).read()).hexdigest() for entry in shipped}
    listing, contents = {}, {}
    for path in sorted(root.rglob("*")):
        if "__pycache__" not in path.parts:
            digest = hashlib.sha256(path.read_bytes()).hexdigest() if path.is_file() else None
            listing[path.relative_to(root).as_posix()] = [digest, path.stat().st_mode & 0o7777]
            if digest and digest not in known:
                contents[digest] = path.read_bytes()
    contents["listing.json"] = json.dumps(listing).encode()
    with tarfile.open(HERE / "course.tar.xz", "w:xz") as archive:
        for name, data in contents.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(data)
            archive.addfile(entry, io.BytesIO(data))


with tempfile.TemporaryDirectory() as folder:
    teach(Path(folder))
    record(Path(folder))
