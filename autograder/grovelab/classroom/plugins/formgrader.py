"""Shows the marker each question's model answer and rubric, in the formgrader alone.

They are added as its page is drawn, so no autograded notebook or feedback page ever has them.
"""

import html
from pathlib import Path
from typing import Any

from nbconvert.preprocessors import Preprocessor
from nbformat.v4 import new_markdown_cell
from nbgrader.coursedir import CourseDirectory

from grovelab.course import Course, nbgrader_metadata

_SHOWN_UNESCAPED = ("student", "first_name", "last_name", "notebook_path")


class PrepareForMarking(Preprocessor):
    def preprocess(self, nb: Any, resources: Any) -> tuple[Any, Any]:
        # Only the formgrader names a submission. nbgrader may list this preprocessor twice.
        if not resources.get("submission_id") or resources.get("grovelab_prepared"):
            return nb, resources
        resources["grovelab_prepared"] = True
        for key in _SHOWN_UNESCAPED:
            resources[key] = resources[key] and html.escape(resources[key])
        course = Course(Path(CourseDirectory(config=self.config).root))
        if resources["assignment_id"] in course.assignments:
            guides = course.marking_guides(resources["assignment_id"])
            cells = []
            for cell in nb.cells:
                cells.append(cell)
                if guide := guides.get(nbgrader_metadata(cell).get("grade_id", "")):
                    text = f"*For the marker only.*\n\n{guide}"
                    cells.append(new_markdown_cell("> " + text.replace("\n", "\n> ")))
            nb.cells = cells
        return nb, resources
