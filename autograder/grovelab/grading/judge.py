"""From a job to its result. Whatever goes wrong on our side is a grader error, never a mark."""

import contextlib
import signal
import traceback
from collections.abc import Iterator

from grovelab import limits
from grovelab.autograded.notebook import rebuild
from grovelab.errors import NoConfinement, Unreadable
from grovelab.grading.marking import Marker
from grovelab.results import Result
from grovelab.running.jobs import Graded, Job, Setup
from grovelab.submission.submission import Submission


def judge(marker: Marker, setup: Setup, job: Job) -> Graded:
    submission = None
    try:
        if job.refusal:
            raise Unreadable(job.refusal)
        with _own_time_limited():
            submission = Submission(job.files, setup.assignment, marker.functions)
            tasks = marker.mark(submission, dict(setup.points), job.seed)
        score = round(sum(task.score for task in tasks.values()), 2)
        notes, attention = submission.notes, submission.attention
        result = Result(job.path, "graded", score, setup.max_score, notes, tasks, attention)
    except Unreadable as cause:
        result = Result.unreadable(job.path, setup.max_score, str(cause))
    except NoConfinement:
        raise
    except Exception:
        result = Result.grader_error(job.path, setup.max_score, traceback.format_exc())
    return finish(setup, result, submission)


def finish(setup: Setup, result: Result, submission: Submission | None) -> Graded:
    result.confined = setup.confined
    if setup.released is None:
        return Graded(result)
    return Graded(result, *rebuild(setup.released, submission, result))


@contextlib.contextmanager
def _own_time_limited() -> Iterator[None]:
    """So that an endless loop in a grader is reported, with its place, and hangs nothing."""
    if not hasattr(signal, "setitimer"):  # Windows
        yield
        return

    def give_up(*_: object) -> None:
        raise RuntimeError(f"The graders ran past their own limit of {limits.GRADER_SECONDS:g} s.")

    signal.signal(signal.SIGVTALRM, give_up)
    signal.setitimer(signal.ITIMER_VIRTUAL, limits.GRADER_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
