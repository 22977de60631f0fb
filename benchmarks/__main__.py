"""Runs each measurement, and prints it as a row of a Markdown table."""

import json
import os
import platform
import random
import shutil
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

import click
import nbformat
from nbclient import NotebookClient

from benchmarks import classes, feedback, marking
from benchmarks.measuring import median_wall, timed
from benchmarks.own_code import own_code_seconds
from benchmarks.same_work import copies_found
from benchmarks.sheet import round_trip
from grovelab.course.cells import CHECK_PREFIX
from tools import samples

CLASS_SIZE, BASELINE_SAMPLE = 200, 21
FIRST = "hw1_trees"
Rows = Iterator[tuple[str, ...]]


@dataclass
class Bench:
    scratch: Path
    seed: int
    assignments: list[str]
    loops: str
    """Which of the right solutions stands for plain loops."""

    def folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.scratch))

    def course(self, name: str, students: list[classes.Answers]) -> Path:
        return classes.our_course(self.folder(), name, students, self.seed)

    def course_to_mark(self, size: int) -> Path:
        students, write = self.students(FIRST, size), marking.answer_writer(FIRST, self.seed)
        return classes.our_course(self.folder(), FIRST, students, self.seed, write)

    def students(self, name: str, size: int) -> list[classes.Answers]:
        return classes.make_class(name, size, self.seed, self.loops)

    def stock_seconds(self, name: str, students: list[classes.Answers]) -> float:
        root = classes.stock_course(self.folder(), name, students)
        return timed(root, "nbgrader", "autograde", name).wall


def a_class(bench: Bench) -> Rows:
    yield (
        *("200 notebooks", "Stock nbgrader", "`grovelab grade`", "`nbgrader autograde`, ours"),
        *("Student's CPU", "Engine's CPU"),
    )
    for name in bench.assignments:
        students = bench.students(name, CLASS_SIZE)
        one, some = (bench.stock_seconds(name, students[:n]) for n in (1, BASELINE_SAMPLE))
        stock = one + (some - one) / (BASELINE_SAMPLE - 1) * (CLASS_SIZE - 1)
        root = bench.course(name, students)
        twin = shutil.copytree(root, bench.folder() / "twin")
        ours = timed(root, "grovelab", "grade", name)
        _require_marks(root, name)
        plugged = timed(twin, "nbgrader", "autograde", name).wall
        _require_marks(twin, name)
        start_up = timed(bench.course(name, students[:2]), "grovelab", "grade", name).cpu
        own = own_code_seconds(name, students[:40], bench.seed)
        engine = (ours.cpu - start_up) / (CLASS_SIZE - 2) - own
        yield (
            f"`{name}`",
            f"{stock:.0f} s",
            f"{ours.wall:.1f} s, **{stock / ours.wall:.1f}x**",
            f"{plugged:.0f} s, {stock / plugged:.1f}x",
            f"{own * 1000:.0f} ms",
            f"{engine * 1000:.0f} ms",
        )


def _require_marks(root: Path, name: str) -> None:
    """A fast run counts only if it gave the right marks."""
    for number in range(CLASS_SIZE):
        path = root / "grovelab-results" / name / f"{classes.student_id(number)}.json"
        result = json.loads(path.read_bytes())["result"]
        failed = [task for task in result["tasks"].values() if task["status"] != "passed"]
        if not result["confined"] or result["score"] is None or len(failed) != (number % 4 == 3):
            raise SystemExit(f"A wrong result: {result}")


def feedback_pages(bench: Bench) -> Rows:
    yield "200 pages", "Stock nbgrader", "`grovelab feedback`", "`generate_feedback`, ours"
    for name in bench.assignments:
        root = bench.course(name, bench.students(name, CLASS_SIZE))
        yield feedback.for_a_class(root, name, CLASS_SIZE)
    yield from feedback.for_long_answers(bench.course(FIRST, [{}]), FIRST)


def the_next_answer(bench: Bench) -> Rows:
    yield "The next answer, in a class of 300", "Median wait", "Longest", "Shorter by"
    yield from marking.next_answer(bench.course_to_mark(300), FIRST)


def opening_the_marking_page(bench: Bench) -> Rows:
    yield "`grovelab mark`", "Server starts", "First answer", "Opened again", "Next answer"
    for size in (CLASS_SIZE, 10 * CLASS_SIZE):
        yield marking.opening(bench.course_to_mark(size), FIRST, size)


def at_scale(bench: Bench) -> Rows:
    yield f"`{FIRST}`", "Whole command", "Per submission", "Peak memory"
    for size in (CLASS_SIZE, 10 * CLASS_SIZE):
        root = bench.course(FIRST, bench.students(FIRST, size))
        wall, _, peak = timed(root, "grovelab", "grade", FIRST, watch_memory=True)
        yield (
            f"`grade`, {size:,}",
            f"{wall:.1f} s",
            f"{wall / size * 1000:.0f} ms",
            f"{peak:.0f} MB",
        )
        again = timed(root, "grovelab", "grade", FIRST).wall
        yield f"`grade` again with nothing changed, {size:,}", f"{again:.1f} s", "", ""
        for command in ("grovelab status", f"grovelab feedback {FIRST}", "nbgrader export"):
            yield f"`{command}`, {size:,}", f"{timed(root, *command.split()).wall:.1f} s", "", ""
    for size in (CLASS_SIZE // 2, CLASS_SIZE):
        students = bench.students(FIRST, size)
        for code in students[::10]:
            code["gini"] = "def gini(y):\n    while True:\n        pass"
        wall = timed(bench.course(FIRST, students), "grovelab", "grade", FIRST).wall
        label = f"`grade`, {size}, one in ten looping for ever"
        yield label, f"{wall:.1f} s", f"{wall / size * 1000:.0f} ms", ""


def same_work(bench: Bench) -> Rows:
    yield f"`{FIRST}`", "`grovelab report`", "Copies found", "Others named", "Page"
    for size in (CLASS_SIZE, 10 * CLASS_SIZE):
        yield f"{size:,}", *copies_found(bench.folder(), FIRST, size, bench.seed)


def one_command(bench: Bench) -> Rows:
    yield "One command", "Time"
    students = bench.students(FIRST, 1)
    root = bench.course(FIRST, students)
    path = classes.submission(root, FIRST, 0)
    stock = sorted(bench.stock_seconds(FIRST, students) for _ in range(3))[1]
    yield "Stock `nbgrader autograde`, one notebook", f"{stock:.2f} s"
    commands: dict[str, tuple[Any, ...]] = {
        "`grovelab score`, one notebook": ("grovelab", "score", FIRST, path),
        "`pytest autograder --submission`": ("pytest", "autograder", "--submission", path),
        "`grovelab --help`": ("grovelab", "--help"),
        "`import grovekit`": ("python", "-c", "import grovekit"),
    }
    for label, command in commands.items():
        yield label, f"{median_wall(root, *command):.2f} s"
    for megabytes in (3, 30, 90):
        notebook = samples.notebook(FIRST, students[0])
        pictures = [classes.picture(750_000, random.Random(n)) for n in range(megabytes)]
        next(c for c in notebook["cells"] if c["id"] == "imports")["outputs"] = pictures
        samples.save(notebook, path)
        wall = timed(root, "grovelab", "grade", FIRST).wall
        yield f"`grovelab grade`, one notebook of {megabytes} MB", f"{wall:.2f} s"
    cpu = timed(samples.COURSE.root, "python", "-m", "tools.tables").cpu
    yield "All 32 lecture tables from the reference", f"{cpu:.1f} s of CPU"


def a_students_notebook(bench: Bench) -> Rows:
    yield "Solved with plain loops", "Top to bottom", "Slowest public check"
    for name in bench.assignments:
        solved = json.dumps(samples.notebook(name, samples.answers(name, bench.loops)))
        notebook, start = nbformat.reads(solved, 4), time.perf_counter()
        NotebookClient(notebook).execute(cwd=samples.COURSE.kit.parent)
        wall = time.perf_counter() - start
        check = max(
            datetime.fromisoformat(cell.metadata.execution["iopub.status.idle"])
            - datetime.fromisoformat(cell.metadata.execution["iopub.status.busy"])
            for cell in notebook.cells
            if cell.id.startswith(CHECK_PREFIX)
        )
        yield f"`{name}`", f"{wall:.0f} s", f"{check.total_seconds():.3f} s"


def a_marking_sheet(bench: Bench) -> Rows:
    yield "Students", "Sheet", "`--export`", "`--import`"
    name = "hw4_adaboost"
    for size in (CLASS_SIZE, 10 * CLASS_SIZE):
        yield round_trip(bench.course(name, bench.students(name, size)), name, size)


TABLES: dict[str, Callable[[Bench], Rows]] = {
    "class": a_class,
    "feedback": feedback_pages,
    "marking": the_next_answer,
    "opening": opening_the_marking_page,
    "scale": at_scale,
    "copies": same_work,
    "command": one_command,
    "notebook": a_students_notebook,
    "sheet": a_marking_sheet,
}


@click.command()
@click.argument("tables", nargs=-1, type=click.Choice(list(TABLES)))
@click.option("--assignment", "assignments", multiple=True, help="Default: all five.")
@click.option("--seed", type=int, help="For the class and the hidden data. Default: a new one.")
@click.option(
    "--loops", type=click.Choice(["loops", "beginner"]), default="loops", help="Whose plain loops."
)
def main(
    tables: tuple[str, ...], assignments: tuple[str, ...], seed: int | None, loops: str
) -> None:
    """Time Grovelab and stock nbgrader side by side."""
    seed = random.getrandbits(32) if seed is None else seed
    names = [samples.COURSE.require(name) for name in assignments] or samples.COURSE.assignments
    print(f"Seed {seed}; {loops}.py; {os.cpu_count()} cores; {platform.platform()}")
    for table in tables or TABLES:
        print()
        with tempfile.TemporaryDirectory() as scratch:
            for number, row in enumerate(TABLES[table](Bench(Path(scratch), seed, names, loops))):
                print(f"| {' | '.join(row)} |", flush=True)
                if number == 0:
                    print("|---" * len(row) + "|")


if __name__ == "__main__":
    main()
