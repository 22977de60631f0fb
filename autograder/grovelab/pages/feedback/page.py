"""A student's feedback as one HTML page, which needs no other file."""

import re

from grovelab.classroom.returned import stamp
from grovelab.grading import feedback as sentences
from grovelab.pages.feedback.contents import Feedback
from grovelab.pages.templating import render


def page(feedback: Feedback) -> str:
    html = render("feedback.html", feedback=feedback, sentences=sentences, two_trees=_two_trees)
    return stamp(feedback.mark) + html


def _two_trees(drawing: str) -> tuple[str, str, str]:
    """Cuts `Failure.trees` between its columns, so that a phone can show one above the other."""
    heading, *rows = drawing.split("\n")
    gap = heading.rindex("   ") + 3
    expected = "\n".join(row[:gap].rstrip() for row in rows)
    # A row's first two characters are its margin, which has the mark of the wrong node.
    got = "\n".join(row[:2] + row[gap:] for row in rows)
    which = re.search(r"tree \d+", heading)  # of several
    return which[0] if which else "tree", expected.rstrip(), got.rstrip()
