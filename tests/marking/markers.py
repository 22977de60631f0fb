"""A course in which answers are read and marked as the page and the sheet do it."""

import json

from classroom.office import HW, Office
from grovelab.course.layout import Course
from grovelab.course.rubrics import read_questions
from grovelab.marking.answers import read_answers
from grovelab.marking.saving import Verdict, save_marks
from tools import samples


def cell_named(cells, name):
    return next(cell for cell in cells if cell["id"] == name)


def markdown(text):
    return {"cell_type": "markdown", "id": "mine", "metadata": {}, "source": text}


class MarkingOffice(Office):
    def answer(self, student, question="half"):
        room = self.room
        with room.gradebook() as gradebook:
            answers = read_answers(room, gradebook, HW, [student])
        return next(answer for answer in answers if answer.question == question)

    def ticking(self, answer, *ids, adjustment=0, comment=""):
        """The verdict of a marker who ticks these lines."""
        lines = next(q for q in read_questions(Course(self.root), HW) if q.name == answer.question)
        ticks = {line.id: line.id in ids for line in lines.lines}
        score = sum(line.worth for line in lines.lines if line.id in ids) + adjustment
        read = answer.student, answer.question, answer.digest, answer.revision
        return Verdict(*read, score, comment, ticks, adjustment)

    def save(self, *verdicts, marker="tess"):
        room = self.room
        with room.gradebook() as gradebook:
            return save_marks(room, gradebook, HW, verdicts, marker)

    def tick(self, student, *ids, **options):
        assert self.save(self.ticking(self.answer(student), *ids, **options)) == [None]

    def in_formgrader(self, student, question="half"):
        """The score and the comment that it shows."""
        cell = f"question-{question}", HW, HW, student
        with self.gradebook() as gradebook:
            return gradebook.find_grade(*cell).manual_score, gradebook.find_comment(*cell).comment

    def reword_rubric(self, replacements):
        """In the master, as `grovelab build` would from an edited lesson."""
        master = Course(self.root).master(HW)
        notebook = json.loads(master.read_bytes())
        cell = cell_named(notebook["cells"], "question-half")
        cell["source"] = "".join(cell["source"])
        for old, new in replacements.items():
            assert old in cell["source"]
            cell["source"] = cell["source"].replace(old, new)
        samples.save(notebook, master)


SWAP_WORTHS = {"- 1: (a) the new": "- 2: (a) the new", "- 2: (a) shows": "- 1: (a) shows"}
"""`totals` becomes worth 2, and `equal` 1."""
