"""Plans an upgrade's masters and stubs, by building the merged lessons in a scratch course."""

import json
import tempfile
from pathlib import Path

from grovelab.authoring.build import edited_by_hand, generate
from grovelab.course.layout import Course
from grovelab.course.rubrics import questions_in, without_names
from grovelab.errors import GrovelabError
from grovelab.installing.base import assignments_in
from grovelab.installing.plan import Plan
from grovelab.installing.writing import write_all


def plan_generated_files(plan: Plan) -> list[str]:
    """Returns the assignments that cannot be built."""
    unbuilt = []
    for assignment in sorted({*plan.course.assignments, *assignments_in(plan.new)}):
        sources = [plan.course.lesson(assignment), plan.course.solution(assignment)]
        merged = {n: plan.changes.get(n, plan.yours(n)) for n in map(plan.name, sources)}
        if None in merged.values():
            continue
        names = [plan.name(path) for path in plan.course.generated(assignment)]
        try:
            is_as_shipped = all(content == plan.new.get(n) for n, content in merged.items())
            fresh = {n: plan.new[n] for n in names} if is_as_shipped else _build(plan, assignment)
            if _keep_rubrics_as_text(plan, assignment, fresh):
                fresh = _build(plan, assignment)
        except (GrovelabError, SyntaxError, ValueError) as error:
            unbuilt.append(assignment)
            plan.remarks.append(
                f"{assignment} CANNOT BE BUILT. Mend it, then run `grovelab build`: {error}"
            )
            continue
        if edited := [name for name in names if _is_hand_edited(plan, assignment, name, fresh)]:
            plan.remarks.append(
                f"Kept your {' and '.join(edited)}, edited by hand, so {assignment} is not "
                "rebuilt. Move the edit into the lesson, then run `grovelab build --force`."
            )
            continue
        for name, content in fresh.items():
            plan.replace(name, content)
    return unbuilt


def _build(plan: Plan, assignment: str) -> dict[str, bytes]:
    """The generated files as `grovelab build` would write them after the upgrade."""
    course = plan.course
    names = {*plan.new, *map(plan.name, [course.solution(assignment), course.lesson(assignment)])}
    names -= set(map(plan.name, course.generated(assignment)))
    merged = {name: plan.changes.get(name, plan.yours(name)) for name in names}
    with tempfile.TemporaryDirectory() as folder:
        scratch = Course(Path(folder))
        write_all(scratch.root, {name: data for name, data in merged.items() if data is not None})
        try:
            texts = generate(scratch, assignment)
        except GrovelabError as error:
            raise GrovelabError(str(error).replace(folder, str(course.root))) from None
        return {p.relative_to(folder).as_posix(): text.encode() for p, text in texts.items()}


def _keep_rubrics_as_text(plan: Plan, assignment: str, fresh: dict[str, bytes]) -> bool:
    """Unnames each rubric that the instructor's points do not fit, or `build` would refuse it.

    A lesson that had names before keeps them, since ticks are stored by them. Returns whether the
    lesson changed.
    """
    name, master = map(plan.name, (plan.course.lesson(assignment), plan.course.master(assignment)))
    yours = (plan.yours(name) or b"").decode()
    lesson = merged = (plan.changes.get(name) or b"").decode()
    for question in questions_in(json.loads(fresh[master])):
        if question.fault:
            plan.remarks.append(
                f"In {name}, the rubric of {question.name} cannot be ticked: {question.fault}. "
                "Until you mend it, markers read it and type a score."
            )
            if yours == without_names(yours):
                lesson = lesson.replace(question.source, without_names(question.source))
    if lesson != merged:
        plan.change(name, lesson.encode())
    return lesson != merged


def _is_hand_edited(plan: Plan, assignment: str, name: str, fresh: dict[str, bytes]) -> bool:
    if not plan.is_edited(name) or plan.yours(name) == fresh[name]:
        return False
    master = plan.name(plan.course.master(assignment))
    if name == master:
        return edited_by_hand(plan.course.master(assignment))
    # A stub carries no digest, and an older Grovelab generated it. So look for a line that came
    # from neither edition nor from its master, and for one that both editions have and it lacks.
    yours, before, after = (
        _lines(name, content) for content in (plan.yours(name), plan.base.get(name), fresh[name])
    )
    explained = before | after | _lines(master, plan.yours(master))
    return bool(yours - explained or (before & after) - yours)


def _lines(name: str, content: bytes | None) -> set[str]:
    text = (content or b"").decode(errors="replace")
    if name.endswith(".ipynb"):
        try:
            text = "\n".join("".join(cell["source"]) for cell in json.loads(text)["cells"])
        except ValueError, KeyError, TypeError:
            return {text} - {""}
    return {line.strip() for line in text.splitlines()}
