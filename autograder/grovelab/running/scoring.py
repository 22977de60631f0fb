"""`grovelab score`: results for files, with no gradebook."""

import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

lazy from tqdm import tqdm

from grovelab.course.layout import Course
from grovelab.errors import CannotGrade
from grovelab.grading.jobs import Job, Setup
from grovelab.results import Result
from grovelab.running.pool import cores, failed, local_pool


def score_paths(
    course: Course,
    assignment: str,
    paths: Sequence[Path],
    seed: int | None = None,
    jobs: int | None = None,
    confined: bool = True,
) -> list[Result]:
    seed = course.seed() if seed is None else seed
    setup = Setup.of(course, assignment, confined)
    try:
        with local_pool(setup, jobs or cores()) as pool:
            graded = pool.run((i, Job.read(path, seed)) for i, path in enumerate(paths))
            results = {i: done.result for i, done in with_progress(graded, len(paths))}
    except CannotGrade as error:
        return [failed(setup, Job.read(path, seed), str(error)).result for path in paths]
    return [results[i] for i in range(len(paths))]


def with_progress[T](items: Iterable[T], total: int) -> Iterable[T]:
    if total < 2 or not sys.stderr.isatty():
        return items
    return tqdm(items, total=total, unit="submission", leave=False)
