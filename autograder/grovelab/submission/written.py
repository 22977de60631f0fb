"""Finds the written answers, and tells a blank one from one that may be somewhere else."""

import re
from itertools import chain

from grovelab import limits
from grovelab.course.cells import QUESTION_PREFIX
from grovelab.results import Remark
from grovelab.submission.choosing import some
from grovelab.submission.documents import Cell, Document
from grovelab.submission.placing import place
from grovelab.submission.submission import Submission

# Seven words in a row, or seven characters of Chinese, Japanese or Korean.
_SENTENCE = re.compile(r"(?:\b[^\W\d_]{1,30}[,.;:]? ){7}|[\u3040-\ud7af]{7}")
# Only ASCII, since Korean and Chinese put no space after a file's name.
_WORD = re.compile("[A-Za-z0-9]+")


class WrittenAnswers:
    """`lesson` is the blank notebook. `submission` is None if it could not be read."""

    def __init__(self, lesson: list[Cell], submission: Submission | None) -> None:
        self._lesson, self._submission = lesson, submission
        answers = submission.answers if submission else {}
        notebooks = submission.notebooks if submission else []
        holders = {found[0].cell: task for task, found in reversed(answers.items())}
        self.placement = place(lesson, notebooks[0].cells if notebooks else [], holders)
        self.strays = _stray_prose(lesson, notebooks)
        """What the student wrote only in a notebook other than the graded one."""
        questions = {
            index: cell.grade_id
            for index, cell in enumerate(lesson)
            if cell.grade_id.startswith(QUESTION_PREFIX)
        }
        self.found = {name: self.placement.written[index] for index, name in questions.items()}
        """Per question's cell id, the cells of its answer."""
        blank = {index: name for index, name in questions.items() if not self.found[name]}
        anywhere = bool(blank) and self._may_be_anywhere()
        added = self.placement.added
        self.below = {name: added[index] for index, name in questions.items()}
        """Per question, the cells that the student added after its answer."""
        self.misplaced = [n for i, n in blank.items() if anywhere or added[i - 1] or added[i]]
        """The questions that have no answer in its place, but may have one elsewhere."""

    def remarks(self) -> list[Remark]:
        texts = {}
        if self.misplaced:
            names = ", ".join(name.removeprefix(QUESTION_PREFIX) for name in self.misplaced)
            texts["answer_misplaced"] = (
                f"No written answer is in its place for {names}; it may be elsewhere."
            )
        if self.strays:
            names = some([document.name for document in self.strays])
            texts["text_in_other_file"] = f"Text found only in {names} is shown at the end."
        if cited := self.cited_files():
            texts["answer_cites_file"] = (
                f"A written answer refers to {some(cited)}, in the submitted folder."
            )
        return [Remark(id, text, needs_person=True) for id, text in texts.items()]

    def cited_files(self) -> list[str]:
        """A search for each name would cost the text's length each time, so words narrow it."""
        others = self._submission.other_files if self._submission else []
        if not others:
            return []
        cells = chain.from_iterable(self.found.values())
        texts = [cell.source[: limits.CITING_CHARACTERS] for cell in cells]
        words = set(chain.from_iterable(map(_WORD.findall, texts)))
        names = {path: path.rpartition("/")[2] for path in others}
        likely = [path for path in others if words.issuperset(_WORD.findall(names[path]))]
        text = "\n".join(texts)
        return [path for path in likely[: limits.CITED_FILES] if names[path] in text]

    def _may_be_anywhere(self) -> bool:
        """Whether the submission holds any text of the student's own outside the answer cells."""
        submission = self._submission
        if self.strays or submission is None or not submission.notebooks:
            return True
        if submission.scripts or submission.other_files:
            return True
        if any(remark.needs_person for remark in submission.remarks):
            return True
        given = {line for c in self._lesson if c.kind == "code" for line in c.source.split("\n")}
        return any(
            cell.kind != "code" or any(map(_SENTENCE.search, set(cell.source.split("\n")) - given))
            for cells in self.placement.added.values()
            for cell in cells
        )


def _stray_prose(lesson: list[Cell], notebooks: list[Document]) -> list[Document]:
    strays = []
    known = {cell.source.strip() for document in notebooks[:1] for cell in document.cells}
    for document in notebooks[1:]:
        placement = place(lesson, document.cells, {})
        own = [*placement.written.values(), *placement.added.values()]
        prose = [c for cells in own for c in cells if c.kind != "code"]
        if cells := [cell for cell in prose if cell.source.strip() not in known]:
            known.update(cell.source.strip() for cell in cells)
            strays.append(Document(document.name, True, cells))
    return strays
