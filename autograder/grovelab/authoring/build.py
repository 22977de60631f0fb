"""`grovelab build`: write the generated files, and never over an edit made by hand."""

import hashlib
import json
from pathlib import Path
from typing import Any

import nbformat

from grovelab.authoring.lesson import master_notebook, stub_notebook, stub_script
from grovelab.authoring.soundness import require_gradable
from grovelab.course.cells import nbgrader_metadata
from grovelab.course.layout import Course
from grovelab.course.rubrics import questions_in
from grovelab.errors import GrovelabError


def build(course: Course, assignments: list[str], check: bool, force: bool) -> list[Path]:
    """Bring the generated files up to date, or only `check` them. Returns those that were stale."""
    wanted: dict[Path, str] = {}
    for assignment in assignments:
        wanted |= generate(course, assignment)
        _require_sound_rubrics(course.lesson(assignment), wanted[course.master(assignment)])
    stubs = {name: wanted[course.stub(name, ".ipynb")].encode() for name in assignments}
    require_gradable(course, stubs)
    stale = [
        path
        for path in wanted
        if not path.exists() or path.read_text("utf-8", "replace") != wanted[path]
    ]
    if check:
        return stale
    edited = [
        path for path in map(course.master, assignments) if path in stale and edited_by_hand(path)
    ]
    if edited and not force:
        raise GrovelabError(
            f"{', '.join(map(str, edited))} was edited after it was generated. Move the edit into "
            "the lesson or the solution, then run `grovelab build --force`, which keeps the edited "
            "master beside the lesson."
        )
    for path in edited:
        digest = hashlib.sha256(path.read_bytes()).hexdigest()[:8]
        # Not in the master's own folder: nbgrader releases all that is there.
        path.replace(path.parent.with_name(f"{path.stem}.edited-{digest}.ipynb"))
    for path in stale:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(wanted[path], "utf-8", newline="\n")
    return stale


def generate(course: Course, assignment: str) -> dict[Path, str]:
    """The text of an assignment's master and stubs."""
    master = master_notebook(course, assignment)
    stub = stub_notebook(master)
    master.metadata["grovelab"] = {"generated": _content_digest(master)}
    return {
        course.master(assignment): nbformat.writes(master) + "\n",
        course.stub(assignment, ".ipynb"): nbformat.writes(stub) + "\n",
        course.stub(assignment, ".py"): stub_script(stub, assignment),
    }


def _require_sound_rubrics(lesson: Path, master: str) -> None:
    """One that names no line is the instructor's own prose, and is held to nothing."""
    for question in questions_in(json.loads(master)):
        if question.fault and question.has_names:
            raise GrovelabError(f"{lesson}: in the rubric of {question.name}, {question.fault}.")


def edited_by_hand(master: Path) -> bool:
    if not master.exists():
        return False
    try:
        notebook = json.loads(master.read_bytes())
        return bool(notebook["metadata"]["grovelab"]["generated"] != _content_digest(notebook))
    except ValueError, KeyError:
        return True


def _content_digest(notebook: dict[str, Any]) -> str:
    """Running and saving a master is not an edit; changing its text or points is."""
    content = [
        ("".join(cell["source"]), float(nbgrader_metadata(cell).get("points", 0)))
        for cell in notebook["cells"]
    ]
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()[:16]
