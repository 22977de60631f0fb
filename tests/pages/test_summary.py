"""The report at its edges, on marks made up for each."""

from bs4 import BeautifulSoup

from grovelab.classroom.marks import CellMark, GradeRow, Mark
from grovelab.classroom.room import Record
from grovelab.errors import Unreadable
from grovelab.pages.report import page
from grovelab.pages.summary import Part, Summary
from grovelab.results import Result, ResultMaker, TaskResult


def mark(student, score, manual=None, extra_credit=None, answer_read="", mistake=None):
    task = TaskResult("failed" if mistake else "passed", score, 100, mistake=mistake)
    result = Result(student, "graded", score, 100, tasks={"gini": task})
    row = GradeRow("id", "check-gini", 100, score, manual, extra_credit, False)
    cells = {row.name: CellMark.of(row, "the answer", answer_read)}
    return Mark(student, absence=None, cells=cells, record=Record(result, {}, ""))


def summary(marks, points=100):
    return Summary("hw", [Part.of("check-gini", points)], marks)


def drawn(marks):
    return BeautifulSoup(page(summary(marks), "course"), "html.parser")


def test_a_mark_on_an_edge_is_in_the_band_above_and_extra_credit_in_the_last():
    marks = [mark(str(score), score) for score in (0, 0.09, 0.1, 0.3, 0.7, 1)]
    bands = summary([*marks, mark("extra", 1, extra_credit=5)], points=1).distribution()
    assert [band.size for band in bands] == [2, 1, 0, 1, 0, 0, 0, 1, 0, 2]


def test_the_commonest_mistake_comes_first():
    marks = [mark(f"s{i}", 0, mistake=hint) for i, hint in enumerate(["rare", "usual", "usual"])]
    assert [mistake.hint for mistake in summary(marks).mistakes()] == ["usual", "rare"]


def test_a_manual_mark_whose_answer_changed_needs_attention():
    [concern] = summary(
        [mark("s01", 100, manual=50, answer_read="an earlier one")]
    ).needing_attention()
    assert concern.why == "Changed since it was marked: gini."


def test_an_unreadable_submission_marked_by_hand_has_a_mark_but_no_pass_rate():
    by_hand = mark("s01", None, manual=60)
    by_hand.record.result = ResultMaker("s01", 100, True).unreadable(
        Unreadable("export", "It is a PDF.")
    )
    html = drawn([by_hand])
    assert html.select_one(".rate").text == "–"
    assert "60 / 100" in html.select_one(".student dd").text


def test_a_large_class_folds_its_lists_and_one_failure_is_not_rounded_away():
    marks = [mark(f"s{i}", 10) for i in range(250)] + [mark("last", 0, mistake="a slip")]
    html = drawn(marks)
    assert html.select_one(".rate").text == "99%"
    assert len(html.select("#attention details a")) == 251
