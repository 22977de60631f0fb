"""A class in which a few students copied, and whether the report names them and nobody else."""

import csv
import json
import random
import re
from pathlib import Path

from benchmarks import classes
from benchmarks.measuring import median_wall, timed
from grovelab.course.cells import QUESTION_PREFIX
from tools import samples

ONE_IN = 50
"""One student in so many copies code, and another copies the written answers."""
ANSWER_WORDS = 150


def copies_found(root: Path, assignment: str, size: int, seed: int) -> tuple[str, ...]:
    copied = class_with_copies(root, assignment, size, seed)
    timed(root, "grovelab", "grade", assignment)
    wall = median_wall(root, "grovelab", "report", assignment)
    with (root / "reports" / f"{assignment}.csv").open(encoding="utf-8-sig") as file:
        named = {row["student_id"]: row["same_work_as"] for row in csv.DictReader(file)}
    found = sum(named[copier] == source for copier, source in copied.items())
    others = sum(bool(named[s]) for s in named.keys() - copied.keys() - set(copied.values()))
    page = (root / "reports" / f"{assignment}.html").stat().st_size
    return f"{wall:.1f} s", f"{found} of {len(copied)}", str(others), f"{page / 2**20:.1f} MB"


def class_with_copies(root: Path, assignment: str, size: int, seed: int) -> dict[str, str]:
    """Hands the work in. Returns whom each copier copied."""
    rng, students = random.Random(seed), classes.make_class(assignment, size, seed, "loops")
    share = size // ONE_IN
    chosen = rng.sample(range(size), 4 * share)
    pairs = list(zip(chosen[::2], chosen[1::2], strict=True))
    words = re.findall("[a-z]{2,}", samples.COURSE.lesson(assignment).read_text("utf-8"))
    answers = [rng.choices(words, k=10 * ANSWER_WORDS) for _ in students]
    for copier, source in pairs[:share]:
        students[copier] = {task: samples.disguised(c) for task, c in students[source].items()}
    for copier, source in pairs[share:]:
        answers[copier] = [rng.choice(words) if rng.random() < 0.1 else w for w in answers[source]]
    classes.our_course(root, assignment, students, seed)
    for number, own in enumerate(answers):
        path = classes.submission(root, assignment, number)
        notebook = json.loads(path.read_bytes())
        questions = (c for c in notebook["cells"] if c["id"].startswith(QUESTION_PREFIX))
        for index, cell in enumerate(questions):
            cell["source"] = " ".join(own[index * ANSWER_WORDS :][:ANSWER_WORDS])
        samples.save(notebook, path)
    return {classes.student_id(copier): classes.student_id(source) for copier, source in pairs}
