"""Before `grovelab build` writes anything: can the graders mark what it is about to release?"""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from grovelab.course.layout import Course
from grovelab.errors import CannotGrade
from grovelab.grading.jobs import Job, Setup
from grovelab.running.pool import Judges, cores


def require_gradable(course: Course, stubs: dict[str, bytes]) -> None:
    """Starts a judge for each assignment's new blank notebook.

    As it starts, a judge refuses a stale mistake, a value that cannot be compared, a task with
    no general check, and a reference that fails.
    """

    def start_a_judge(assignment: str) -> None:
        # Only the course's own code is run, so an author needs no confinement.
        setup = Setup(str(course.root), assignment, confined=False, released=stubs[assignment])
        with closing(Judges(setup)) as judges:
            result = judges.grade(Job("nothing", course.seed(), {})).result
        if result.error:
            raise CannotGrade(result.error)

    with ThreadPoolExecutor(cores()) as threads:
        list(threads.map(start_a_judge, stubs))
