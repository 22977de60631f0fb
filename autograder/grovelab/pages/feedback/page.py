"""A student's feedback as one HTML page, which needs no other file."""

from grovelab.classroom.returned import stamp
from grovelab.grading import feedback as sentences
from grovelab.pages.feedback.contents import Feedback
from grovelab.pages.templating import render


def page(feedback: Feedback) -> str:
    html = render("feedback.html", feedback=feedback, sentences=sentences, two_trees=_two_trees)
    return stamp(feedback.mark) + html


def _two_trees(drawing: str) -> tuple[str, str]:
    """Cuts `Failure.trees` between its columns, so that a phone can show one above the other."""
    heading, *rows = drawing.split("\n")
    gap = heading.rindex("   ") + 3
    # The first two characters of a row are its margin, with the mark of the wrong node.
    return "\n".join(row[:gap].rstrip() for row in rows), "\n".join(r[:2] + r[gap:] for r in rows)
