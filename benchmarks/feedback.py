"""Feedback pages for a class, beside stock nbgrader's for the same autograded notebooks."""

import shutil
import statistics
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from nbgrader.api import Comment, Grade, Gradebook
from sqlalchemy import update

from benchmarks import classes
from benchmarks.measuring import timed
from tools import samples

_ROUNDS = 3
_PARAGRAPH = "The gain $\\frac{n_L}{n} G_L$ is **not** zero, as `x[0] <= t` shows.\n\n"


def for_a_class(root: Path, name: str, size: int) -> tuple[str, ...]:
    """`root` has collected work. The sides take turns, since a machine's speed drifts."""
    timed(root, "grovelab", "grade", name)
    _mark_and_comment(root)
    stock = Path(shutil.copytree(root, root.with_name(f"{root.name}-stock")))
    (stock / "nbgrader_config.py").write_text("c.CourseDirectory.course_id = 'grovelab'")
    sides = [
        (stock, "nbgrader", "generate_feedback"),
        (root, "grovelab", "feedback"),
        (root, "nbgrader", "generate_feedback"),
    ]
    rounds = [[_seconds(*side, name, size) for side in sides] for _ in range(_ROUNDS)]
    cells = [f"{statistics.median(seconds[0] for seconds in rounds):.0f} s"]
    for side in (1, 2):
        wall = statistics.median(seconds[side] for seconds in rounds)
        low, middle, high = sorted(int(seconds[0] / seconds[side]) for seconds in rounds)
        cells.append(f"{wall:.1f} s, **{middle}x** ({low} to {high})")
    return f"`{name}`", *cells


def for_long_answers(root: Path, name: str) -> Iterator[tuple[str, ...]]:
    """`root` has one student."""
    for characters in (2000, 20_000, 200_000, 2_000_000):
        answer = _PARAGRAPH * (characters // len(_PARAGRAPH))
        samples.save(samples.notebook(name, {}, answer), classes.submission(root, name, 0))
        timed(root, "grovelab", "grade", name)
        wall = _seconds(root, "grovelab", "feedback", name, 1)
        yield f"One student, three answers of {characters:,} characters", "", f"{wall:.1f} s", ""


def _seconds(root: Path, program: str, command: str, name: str, size: int) -> float:
    shutil.rmtree(root / "feedback", ignore_errors=True)
    wall = timed(root, program, command, name).wall
    if len(list(root.glob(f"feedback/*/{name}/{name}.html"))) != size:
        raise SystemExit(f"`{program} {command}` left out some pages.")
    return wall


def _mark_and_comment(root: Path) -> None:
    with closing(Gradebook(f"sqlite:///{root / 'gradebook.db'}", "grovelab")) as gradebook:
        written = update(Grade).where(Grade.auto_score.is_(None))
        gradebook.db.execute(written.values(manual_score=4, needs_manual_grade=False))
        for comment in gradebook.db.query(Comment):
            if comment.name.startswith("question-"):
                comment.manual_comment = f"Part (b) needs $n_L$. ({comment.id})"
        gradebook.db.commit()
