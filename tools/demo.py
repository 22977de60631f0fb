"""`make demo`: a sample class of four, through the stock nbgrader cycle."""

import csv
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from grovelab.errors import NoConfinement
from grovelab.sandbox.launch import Confined
from tools import samples

ASSIGNMENT = "hw1_trees"
ENDLESS = "def decision_path(tree, x):\n    while tree is not None:\n        pass"
WRITTEN = "A sample answer, for the instructor to mark."


def sample_class() -> dict[str, dict[str, str]]:
    right = samples.answers(ASSIGNMENT, "loops")
    partly = samples.answers(ASSIGNMENT)
    for task in ("split_gain", "majority_vote"):
        mistake = next(m for m in samples.mistakes(ASSIGNMENT) if m.task == task)
        partly |= samples.mistaken_answer(ASSIGNMENT, mistake)
    del partly["feature_importances"]
    endless = right | {"decision_path": ENDLESS}
    return {"right": right, "partly_right": partly, "endless_loop": endless, "blank": {}}


def run(folder: Path, *command: str) -> str:
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(f"`{' '.join(command)}` failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def as_instructor(course: Path, *arguments: str) -> None:
    print(f"instructor$ nbgrader {' '.join(arguments)}", flush=True)
    run(course, "nbgrader", *arguments)


def as_students(homes: list[Path], *arguments: str) -> list[str]:
    print(f"students$   nbgrader {' '.join(arguments)}", flush=True)
    with ThreadPoolExecutor(os.cpu_count()) as threads:
        return list(threads.map(lambda home: run(home, "nbgrader", *arguments), homes))


def student_home(course: Path, student: str) -> Path:
    home = course / "students" / student
    home.mkdir(parents=True)
    (home / "nbgrader_config.py").write_text(
        "c = get_config()\n"
        "c.CourseDirectory.course_id = 'grovelab'\n"
        f"c.CourseDirectory.student_id = {student!r}\n"
        f"c.Exchange.root = {str(course / 'exchange')!r}\n"
        f"c.Exchange.cache = {str(home / '.cache')!r}\n",
        "utf-8",
    )
    return home


def can_confine() -> bool:
    try:
        launcher = Confined(samples.COURSE.kit)
        launcher.wait_until_ready()
    except NoConfinement:
        return False
    launcher.close()
    return True


def main(course: Path) -> None:
    run(course.parent, "grovelab", "init", course.name)
    if not can_confine():
        print("This machine cannot confine code. The samples are our own, so they run unconfined.")
        with (course / "nbgrader_config.py").open("a") as config:
            config.write("c.Grovelab.unconfined = True\n")
    work = {student_home(course, student): code for student, code in sample_class().items()}
    homes = list(work)

    as_instructor(course, "generate_assignment", ASSIGNMENT)
    as_instructor(course, "release_assignment", ASSIGNMENT)
    as_students(homes, "fetch_assignment", ASSIGNMENT)
    notebook = Path(ASSIGNMENT, f"{ASSIGNMENT}.ipynb")
    for home, code in work.items():
        filled = samples.notebook(ASSIGNMENT, code, WRITTEN if code else None, home / notebook)
        samples.save(filled, home / notebook)
    (verdict,) = as_students(homes[:1], "validate", str(notebook))
    print(f"            {homes[0].name}: {verdict.strip()}")
    as_students(homes, "submit", ASSIGNMENT)
    for step in ("collect", "autograde", "generate_feedback", "release_feedback"):
        as_instructor(course, step, ASSIGNMENT)
    as_students(homes, "fetch_feedback", ASSIGNMENT)
    as_instructor(course, "export")

    with (course / "grades.csv").open(encoding="utf-8") as file:
        scores = {row["student_id"]: float(row["raw_score"]) for row in csv.DictReader(file)}
    automatic = sum(samples.COURSE.points(ASSIGNMENT).values())
    print(f"\nMarks, of {automatic:g} automatic points, and each student's feedback page:")
    for home in homes:
        (page,) = home.glob(f"{ASSIGNMENT}/feedback/*/*.html")
        print(f"  {home.name:<13}{scores[home.name]:>6g}  {os.path.relpath(page)}")
    print(f"\ninstructor$ grovelab status\n{run(course, 'grovelab', 'status')}", end="")
    run(course, "grovelab", "report", ASSIGNMENT)
    print(f"\nThe class report: {os.path.relpath(course / 'reports' / f'{ASSIGNMENT}.html')}")
    grovelab = os.path.relpath(Path(sys.executable).with_name("grovelab"), course)
    print(f"The marking page: cd {os.path.relpath(course)} && {grovelab} mark {ASSIGNMENT}")


if __name__ == "__main__":
    # Only the demo's own folder is cleared: one that is named must be new.
    if len(sys.argv) > 1:
        folder = Path(sys.argv[1]).resolve()
    elif (folder := samples.COURSE.root / "demo-course").exists():
        shutil.rmtree(folder)
    folder.mkdir()
    main(folder)
