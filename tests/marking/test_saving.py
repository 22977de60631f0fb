from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from classroom.office import HW
from grovelab.classroom.marks import Wait
from grovelab.classroom.work import read_work
from grovelab.errors import GrovelabError
from grovelab.marking.saving import Refusal, save_marks
from marking.markers import SWAP_WORTHS, cell_named, markdown


def test_a_mark_is_the_formgraders_too_and_stands_through_a_regrade(office):
    office.tick("ann", "equal", "later", adjustment=0.5, comment="x<t, 좋아요")
    office.grade("--force", "--student=ann")
    answer = office.answer("ann")
    assert (answer.score, answer.marker, answer.cell.waits) == (3.5, "tess", None)
    assert office.in_formgrader("ann") == (3.5, "x<t, 좋아요")
    assert office.to_mark("ann") == {"question-edges", "question-noise"}
    assert office.in_formgrader("ann", "edges") == office.in_formgrader("bob") == (None, None)


@pytest.mark.parametrize(
    ("change", "refusal"),
    [
        ({"student": "nobody"}, Refusal.NO_SUCH_ANSWER),
        ({"question": "gini"}, Refusal.NO_SUCH_ANSWER),
        ({"digest": ""}, Refusal.ANSWER_CHANGED),
        ({"score": 6.5, "ticks": {}}, Refusal.OUT_OF_RANGE),
        ({"score": -1, "ticks": {}}, Refusal.OUT_OF_RANGE),
        ({"score": float("nan"), "ticks": {}}, Refusal.OUT_OF_RANGE),
        ({"score": 3}, Refusal.RUBRIC_CHANGED),
        ({"ticks": {"equal": True}}, Refusal.RUBRIC_CHANGED),
    ],
)
def test_one_is_refused_and_the_rest_go_in(office, change, refusal):
    ann, bob = (office.ticking(office.answer(student), "equal") for student in ("ann", "bob"))
    assert office.save(replace(ann, **change), bob) == [refusal, None]
    assert (office.answer("ann").score, office.answer("bob").score) == (None, 2)


def test_of_markers_who_save_at_once_one_wins(office):
    answer, room = office.answer("ann"), office.room

    def save(line):
        with room.gradebook() as gradebook:
            return save_marks(room, gradebook, HW, [office.ticking(answer, line)], line)[0]

    lines = ["totals", "equal", "stump", "mirror"]
    with ThreadPoolExecutor(4) as pool:
        refusals = list(pool.map(save, lines))
    assert refusals.count(Refusal.NEWER_MARK) == 3
    assert office.answer("ann").marker == lines[refusals.index(None)]


def test_saving_again_changes_nothing_and_a_replaced_mark_is_kept(office):
    verdict = office.ticking(office.answer("ann"), "equal", comment="First.")
    assert office.save(verdict) == office.save(verdict, marker="uma") == [None]
    assert office.answer("ann").marker == "tess"
    office.tick("ann", "later")
    [earlier] = office.answer("ann").cell.note.earlier
    assert (earlier.score, earlier.comment, earlier.marker) == (2, "First.", "tess")
    assert office.in_formgrader("ann") == (1, None)


def test_a_score_from_the_formgrader_is_newer_and_is_not_rescored(office):
    office.tick("ann", "equal")
    read = office.answer("ann")
    office.mark("ann", HW, "question-half", 5)
    assert office.save(office.ticking(read, "later")) == [Refusal.NEWER_MARK]
    office.reword_rubric(SWAP_WORTHS)
    assert (office.answer("ann").score, office.answer("ann").marker) == (5, "")
    office.tick("ann", "later")
    assert [(e.score, e.marker) for e in office.answer("ann").earlier] == [(2, "tess"), (5, "")]


def test_a_changed_answer_refuses_the_old_page_and_is_sent_back(office):
    office.tick("ann", "equal")
    read = office.answer("ann")
    office.submit("ann", written="Another.")
    office.grade("--student=ann")
    assert office.save(office.ticking(read, "later")) == [Refusal.ANSWER_CHANGED]
    assert "changed since it was marked" in office.answer("ann").reason
    office.tick("ann", "equal")
    assert office.answer("ann").cell.waits is None
    assert "question-half" not in office.to_mark("ann")


def test_a_new_worth_rescores_everyone_who_has_the_line(office):
    for student in ("ann", "bob", "cat"):
        office.mark_all(student, 0)
    office.tick("ann", "equal")
    office.tick("bob", "totals", adjustment=4.5)
    office.tick("cat", "later")
    office.reword_rubric(SWAP_WORTHS)
    assert office.scores() == {"ann": 81, "bob": 86, "cat": 81, "dan": 80}
    office.grade()
    assert [office.in_formgrader(s)[0] for s in ("ann", "bob", "cat")] == [1, 6, 1]
    assert office.answer("ann").marker == "tess"


def test_other_lines_send_ticked_marks_back_through_any_regrade(office):
    office.mark_all("ann")
    office.tick("ann", "equal")
    office.reword_rubric({"{#later}": "{#sooner}"})
    office.grade("--force", "--student=ann")
    assert office.answer("ann").cell.waits is Wait.RUBRIC_CHANGED
    assert office.export()["ann"]["score"] == ""
    assert office.to_mark("ann") == {"question-half"}
    office.reword_rubric({"{#sooner}": "{#later}"})
    assert float(office.export()["ann"]["score"]) == 92


def test_text_is_read_as_typed_wherever_it_is(office):
    def misplace(cells):
        cell_named(cells, "question-half")["source"] = ""
        cells.insert(0, markdown("<b>Half</b>: see [this](that)"))

    office.submit("eve", edit=misplace)
    office.grade("--student=eve")
    assert read_work(office.room, HW, "cat").text("half") == "x<t"
    assert read_work(office.room, HW, "dan").text("half") == ""
    work = read_work(office.room, HW, "eve")
    assert (work.text("half"), work.elsewhere()[0].text) == ("", "<b>Half</b>: see [this](that)")
    assert "may be elsewhere" in office.answer("eve").reason
    office.autograded("eve").write_text("{")
    with pytest.raises(GrovelabError, match="grovelab grade"):
        read_work(office.room, HW, "eve")
