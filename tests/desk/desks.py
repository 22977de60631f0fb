"""A student's folder, holding only what is released, and notebooks to put in it."""

import json
import shutil

import nbformat
from nbclient import NotebookClient

from courses import run
from submissions.drafts import ANSWERS, ASSIGNMENT, NOTEBOOK, SCRIPT, Draft
from tools import samples


def first_half():
    """hw1_trees, rightly answered, without the tasks after gain_ratio."""
    draft = Draft(samples.COURSE.stub(ASSIGNMENT, ".ipynb"))
    later = samples.COURSE.points(ASSIGNMENT).keys() - ANSWERS.keys()
    draft.remove(*(f"{role}-{task}" for task in later for role in ("answer", "check")))
    return draft


class Desk:
    def __init__(self, folder, draft):
        self.folder, self.draft = folder, draft
        draft.files.setdefault(SCRIPT, samples.COURSE.stub(ASSIGNMENT, ".py").read_bytes())
        draft.save(folder)
        shutil.copytree(samples.COURSE.kit, folder / "grovekit")

    def validate(self, *options):
        """What `nbgrader validate` prints, with no course and no configuration."""
        return run("nbgrader", "validate", NOTEBOOK, *options, cwd=self.folder).stdout

    def run_cells(self, *cells, on_message=None):
        """What a real kernel says to each. A cell is source text, or the id of a lesson's cell."""
        ids = {cell["id"]: "".join(cell["source"]) for cell in self.draft.cells}
        sources = [ids.get(cell, cell) for cell in ("imports", *cells)]
        notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, sources)))
        client = NotebookClient(notebook, timeout=120, allow_errors=True)
        if on_message:
            process = client.process_message
            client.process_message = lambda message, *rest: (
                on_message(message) or process(message, *rest)
            )
        client.execute(cwd=str(self.folder))
        return [
            "".join(out.get("text") or out.get("evalue", "") for out in cell.outputs)
            for cell in notebook.cells[1:]
        ]

    def graded(self):
        """The grader's result for each task."""
        command = "grovelab", "score", ASSIGNMENT, "--json", self.folder
        done = run(*command, cwd=samples.COURSE.root, check=False)
        [result] = json.loads(done.stdout)["submissions"]
        return result["tasks"]
