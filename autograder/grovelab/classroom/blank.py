"""The blank notebook that students were given, on which every autograded one is built.

The formgrader's Preview opens the released file itself, and Jupyter saves whatever is tried in it.
So each cell's text is taken from where Preview cannot reach, and other cells are left out.
"""

from typing import Any

import msgspec
from nbgrader import api
from nbgrader.api import Gradebook

from grovelab.classroom.room import Classroom, Grovelab
from grovelab.course.cells import content_id, nbgrader_metadata
from grovelab.course.layout import read_generated
from grovelab.errors import GrovelabError
from grovelab.grading.jobs import Setup

Json = dict[str, Any]


def class_setup(room: Classroom, assignment: str, unconfined: bool = False) -> Setup:
    confined = not (unconfined or Grovelab(config=room.config).unconfined)
    with room.gradebook() as gradebook:
        blank = msgspec.json.encode(blank_notebook(room, gradebook, assignment), order="sorted")
    return Setup(str(room.course.root), assignment, confined, blank, wants_notebooks=True)


def blank_notebook(room: Classroom, gradebook: Gradebook, assignment: str) -> Json:
    released = room.released(assignment)
    regenerate = f"Run `nbgrader generate_assignment {assignment} --force`."
    try:
        stored = gradebook.find_notebook(assignment, assignment)
    except api.MissingEntry:
        room.require_not_lost(gradebook, [assignment])
        raise GrovelabError(f"{assignment} is not in the gradebook. {regenerate}") from None
    # The gradebook has the cells that nbgrader knows; an id follows the text of the others.
    named = {cell.name: cell.source for cell in stored.source_cells}
    written = _lesson_cells(room, assignment)
    cells = []
    for cell in released["cells"]:
        source, id = "".join(cell["source"]), cell.get("id")
        if name := nbgrader_metadata(cell).get("grade_id"):
            original = named.pop(name, None)
        else:
            is_untouched = content_id(source) == id or source in written.values()
            original = source if is_untouched else written.get(id)
        if original is not None:
            cells.append(_never_run(cell, original))
    points = {m["grade_id"]: m["points"] for m in map(nbgrader_metadata, cells) if m.get("grade")}
    if points != {cell.name: cell.max_score for cell in stored.grade_cells}:
        raise GrovelabError(f"{assignment}'s release and the gradebook differ. {regenerate}")
    # Jupyter adds the details of its own Python to these.
    metadata = released["metadata"] | {"language_info": {"name": "python"}}
    return released | {"cells": cells, "metadata": metadata}


def require_blank_release(room: Classroom, assignment: str) -> None:
    """Refuses one in which code or an answer was typed. Edited prose gives nothing away."""

    def work(notebook: Json) -> list[str]:
        cells = notebook["cells"]
        typed = (c for c in cells if c["cell_type"] == "code" or nbgrader_metadata(c).get("grade"))
        return [text for cell in typed if (text := "".join(cell["source"]))]

    with room.gradebook() as gradebook:
        blank = blank_notebook(room, gradebook, assignment)
    if work(room.released(assignment)) != work(blank):
        raise GrovelabError(
            f"Nothing was released: {assignment}'s notebook has been worked in since it was "
            f"generated, as in Preview. Run `nbgrader generate_assignment {assignment} --force`."
        )


def _lesson_cells(room: Classroom, assignment: str) -> dict[str, str]:
    """By id, the text of the cells that have no role in nbgrader, and so hide no solution."""
    around = room.config.get("IncludeHeaderFooter", {})
    paths = [room.course.root / around[key] for key in ("header", "footer") if around.get(key)]
    others = [path.read_bytes() for path in paths]
    return {
        cell.get("id") or content_id(source): source
        for data in [read_generated(room.course.master(assignment)), *others]
        for cell in msgspec.json.decode(data)["cells"]
        if not nbgrader_metadata(cell)
        for source in ["".join(cell["source"])]
    }


def _never_run(cell: Json, source: str) -> Json:
    metadata = {key: value for key, value in cell["metadata"].items() if key != "trusted"}
    results: Json = {"outputs": [], "execution_count": None} if cell["cell_type"] == "code" else {}
    return cell | results | {"source": source, "metadata": metadata}
