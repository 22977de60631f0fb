"""`grovelab upgrade`: bring a course to the installed edition, and lose none of its edits.

It changes only files that Grovelab ships: never the seed, the configuration, the gradebook,
a submission, a release or the exchange.
"""

import json
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass

from grovelab.classroom.room import Classroom
from grovelab.classroom.team import is_shared
from grovelab.course.cells import CHECK_PREFIX, nbgrader_metadata, task_points
from grovelab.course.edition import UNSTAMPED, Edition, Files
from grovelab.course.layout import Course, installed_edition
from grovelab.errors import GrovelabError
from grovelab.installing import journal
from grovelab.installing.archives import pack, unpack
from grovelab.installing.base import assignments_in, base_path, read_base, starting_files
from grovelab.installing.exposure import exposed_answers
from grovelab.installing.origin import Shipped, fetch
from grovelab.installing.plan import CONFLICT_SUFFIX, Plan, plan_edited_files
from grovelab.installing.regenerating import plan_generated_files


@dataclass
class Upgraded:
    remarks: list[str]
    is_buildable: bool = True


def upgrade(course: Course, source: str | None = None) -> Upgraded:
    if course.is_checkout:
        course.require_current()
        return Upgraded(["This is Grovelab's own checkout. Upgrade it with git, then pip."])
    installed, current = installed_edition(), Edition.read(course.stamp)
    installed.require_not_older(current, course.root)
    if current == installed:
        return Upgraded(["The course is up to date.", *_open_conflicts(course)])
    _require_own_or_shared(course)
    shipped, room = fetch(source), Classroom.open(course)
    with ExitStack() as locks:
        # The Grovelab that was installed before may still be grading.
        for assignment in course.assignments:
            locks.enter_context(room.lock(assignment))
        journal.undo_unfinished(course)
        return _upgrade(room, shipped)


def _upgrade(room: Classroom, shipped: Shipped) -> Upgraded:
    course, edition = room.course, shipped.edition
    copies = course.stamp.with_name(f"{edition.version}-{edition.digest[:8]}")
    plan = Plan(course, _base(course, shipped), starting_files(shipped), copies)
    releases = _releases(room)
    _require_room_for_new_assignments(plan)
    _require_released_tasks(plan, room, releases)
    plan_edited_files(plan, list(releases))
    unbuilt = plan_generated_files(plan)
    remarks = [_summary(plan, edition), *plan.remarks, *_about_releases(plan, releases)]
    plan.change(plan.name(base_path(course)), pack(plan.new))
    journal.apply(course, plan.seen, plan.changes, edition)
    return Upgraded(
        remarks + _open_conflicts(course) + exposed_answers(shipped.origin), not unbuilt
    )


def _require_own_or_shared(course: Course) -> None:
    """Under sudo the new files would be root's, and closed to the instructor."""
    is_anothers = sys.platform != "win32" and course.graders.stat().st_uid != os.geteuid()
    if is_anothers and not is_shared(course.root):
        raise GrovelabError("Run `grovelab upgrade` as the course's owner.")


def _base(course: Course, shipped: Shipped) -> Files:
    if Edition.read(course.stamp) == UNSTAMPED and not base_path(course).exists():
        return unpack(shipped.unstamped_course)
    return read_base(course)


def _releases(room: Classroom) -> Files:
    """Each released notebook, by its assignment."""
    paths = {name: room.release(name) / f"{name}.ipynb" for name in room.course.assignments}
    return {name: path.read_bytes() for name, path in paths.items() if path.is_file()}


def _require_room_for_new_assignments(plan: Plan) -> None:
    """One of the instructor's own, of the same name, would be marked by the wrong graders."""
    for assignment in sorted(set(assignments_in(plan.new)) - set(assignments_in(plan.base))):
        lesson, folder = plan.course.lesson(assignment), plan.course.master(assignment).parent
        is_ours = plan.yours(plan.name(lesson)) == plan.new[plan.name(lesson)]
        if not is_ours and (lesson.exists() or any(folder.glob("*.ipynb"))):
            raise GrovelabError(
                f"Nothing was changed: this edition adds {assignment}, and you have an assignment "
                "of that name. Rename yours first."
            )


def _require_released_tasks(plan: Plan, room: Classroom, releases: Files) -> None:
    """Work on a released notebook cannot be graded once one of its tasks has lost its graders."""
    for assignment, release in releases.items():
        master = plan.name(plan.course.master(assignment))
        if master not in plan.base or master not in plan.new:
            continue
        before, after = (task_points(json.loads(files[master])) for files in (plan.base, plan.new))
        in_use = _graded_cells(release)
        if lost := [task for task in before if task not in after and CHECK_PREFIX + task in in_use]:
            raise GrovelabError(
                f"Nothing was changed: {assignment} is released with the task {lost[0]}, which "
                "this edition lacks. Finish the term with the Grovelab that you had or, if no "
                f"student has the assignment, delete {room.release(assignment)}."
            )


def _graded_cells(notebook: bytes) -> set[str]:
    try:
        cells = json.loads(notebook)["cells"]
    except ValueError, KeyError:
        return set()  # `grovelab grade` names a damaged release
    return {found["grade_id"] for found in map(nbgrader_metadata, cells) if found.get("grade")}


def _summary(plan: Plan, edition: Edition) -> str:
    names = plan.changes.keys() & (plan.base.keys() | plan.new.keys())
    added = sum(plan.seen[name] is None for name in names)
    removed = sum(plan.changes[name] is None for name in names)
    return (
        f"Upgraded the course to Grovelab {edition.version}. "
        f"Files updated: {len(names) - added - removed}; added: {added}; removed: {removed}."
    )


def _about_releases(plan: Plan, releases: Files) -> Iterator[str]:
    for assignment, release in releases.items():
        master = plan.changes.get(plan.name(plan.course.master(assignment)))
        if master and _graded_cells(master) != _graded_cells(release):
            yield (
                f"{assignment} now has other graded cells than its release. Once it has marks, do "
                "not generate it again: nbgrader would refuse, and delete the release."
            )
    if releases:
        yield (
            f"What is released stays as it is: {', '.join(releases)}. "
            "Run `grovelab grade NAME` to mark collected work with the new graders."
        )


def _open_conflicts(course: Course) -> list[str]:
    return [
        f"To merge by hand, and then delete: {path.relative_to(course.root)}"
        for path in sorted(course.stamp.parent.rglob(f"*{CONFLICT_SUFFIX}"))
    ]
