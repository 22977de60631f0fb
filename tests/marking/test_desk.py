"""The marking page's requests, without the server and the browser."""

import json
import time
from itertools import pairwise

import pytest

from classroom.office import HW
from grovelab.classroom import leases
from grovelab.course.layout import Course
from grovelab.marking.desk import Asker, Desk
from grovelab.marking.likeness import alike_together
from marking.markers import SWAP_WORTHS, cell_named, markdown


class Page:
    """Each has a desk of its own, as on separate servers."""

    def __init__(self, office, marker):
        self._desk, self._asker = Desk(office.room, HW), Asker(f"page of {marker}", marker)
        self.opened = self.ask("open")

    def ask(self, action, **body):
        body = json.dumps({"question": "half", **body}).encode()
        return json.loads(self._desk.reply(action, body, self._asker))

    def cards(self, want=9, **hand):
        return self.ask("deal", want=want, **hand)["cards"]

    def save(self, card, score, **mark):
        return self.ask("save", answers=[card["seen"], *card["twins"]], score=score, **mark)


def ids(cards):
    return {seen["id"] for card in cards for seen in (card["seen"], *card["twins"])}


def card_of(cards, text):
    [card] = [card for card in cards if text in card["html"]]
    return card


def test_identical_answers_come_as_one_and_blank_ones_not_at_all(office):
    page = Page(office, "tess")
    cards = page.cards()
    assert sorted(len(card["twins"]) for card in cards) == [0, 1]
    assert not page.save(card_of(cards, "Same."), 4, comment="One.\n\nTwo.")["refused"]
    assert office.in_formgrader("ann") == office.in_formgrader("bob") == (4, "One.\n\nTwo.")
    reply = page.ask("deal")
    assert reply["progress"]["half"] == {"waiting": 1, "total": 4}
    assert {(c["text"], c["uses"]) for c in reply["comments"]} == {("One.", 2), ("Two.", 2)}


def test_a_latecomer_is_offered_the_mark_of_an_identical_answer(office):
    office.tick("ann", "equal")
    card = card_of(Page(office, "tess").cards(), "Same.")
    assert (card["twins"], card["markOfTwin"]["ticks"]) == ([], ["equal"])


def test_a_card_has_the_adjustment_so_that_its_score_follows_the_rubric(office):
    office.tick("ann", "equal", adjustment=0.5)
    office.mark("cat", HW, "question-half", 3)
    page = Page(office, "tess")
    marks = [page.ask("look", id=office.answer(s).id)["mark"] for s in ("ann", "cat")]
    assert [(mark["ticks"], mark["adjustment"]) for mark in marks] == [(["equal"], 0.5), ([], 3)]


def test_no_two_markers_get_the_same_answer(office):
    tess, uma = Page(office, "tess"), Page(office, "uma")
    first, rest = tess.cards(1), uma.cards()
    assert len(ids(first)) + len(ids(rest)) == len(ids(first + rest)) == 3
    tess.save(first[0], 1)
    reply = tess.ask("deal", want=9)
    assert (reply["cards"], reply["withOthers"]) == ([], dict.fromkeys(ids(rest), "uma"))
    assert ids(uma.cards()) == ids(rest)


def test_an_answer_comes_back_when_it_is_left_or_abandoned(office, monkeypatch):
    tess, uma = Page(office, "tess"), Page(office, "uma")
    everything = tess.cards()
    tess.ask("leave")
    assert ids(uma.cards()) == ids(everything)
    assert tess.cards() == []
    later = time.time() + leases.LEASE_SECONDS + 1
    monkeypatch.setattr(time, "time", lambda: later)
    assert ids(tess.cards()) == ids(everything)
    assert uma.ask("deal", hold=[everything[0]["seen"]])["withOthers"].keys() == ids(everything)


def test_a_page_hears_that_the_formgrader_has_marked_what_it_holds(office):
    page = Page(office, "tess")
    card = card_of(page.cards(), "x&lt;t")
    office.mark("cat", HW, "question-half", 2, "From there.")
    assert page.ask("deal", hold=[card["seen"]])["changed"] == [card["seen"]["id"]]
    assert page.save(card, 5)["refused"].keys() == ids([card])
    assert office.in_formgrader("cat") == (2, "From there.")


def test_only_one_request_names_students(office):
    def misplace(cells):
        cell_named(cells, "question-half")["source"] = ""
        cells.remove(cell_named(cells, "answer-stump_weight"))
        cells.append(markdown("Down here."))

    folder = office.submit("zelda", edit=misplace)
    (folder / "zelda.png").write_bytes(b"picture")
    (folder / "link.png").symlink_to(Course(office.root).solution(HW))
    (folder / "zelda.py").write_text("def stump_weight(error):\n    return 12345")
    office.grade("--student=zelda")
    page = Page(office, "tess")
    cards = page.cards()
    card = card_of(cards, "Down here.")
    assert "may be elsewhere" in card["reason"]
    assert card["html"].count("data:image/png;base64,") == card["html"].count("cGljdHVyZQ==") == 1
    whole = page.ask("whole", id=card["seen"]["id"])
    assert "best_stump" in whole and whole.count("12345") == 2  # in the task, and its script
    assert "zelda" not in json.dumps([page.opened, cards, whole, page.ask("list")])
    assert page.ask("names")[card["seen"]["id"]] == "zelda"


def test_answers_that_only_point_elsewhere_are_not_identical(office):
    for student in ("eve", "fay"):
        office.submit(student, written="See below.", edit=lambda c: c.insert(0, markdown("Real.")))
    office.grade("--student=eve", "--student=fay")
    cards = [card for card in Page(office, "tess").cards() if "See below." in card["html"]]
    assert [("Real." in card["html"], card["twins"]) for card in cards] == [(True, [])] * 2


def test_an_open_page_follows_a_regrade(office):
    page = Page(office, "tess")
    old = card_of(page.cards(), "x&lt;t")
    page.save(old, 3)
    office.submit("cat", written="Mended.")
    office.submit("eve", written="New.")
    office.grade("--student=cat", "--student=eve")
    cards = page.cards()
    assert card_of(cards, "New.")["reason"] == ""
    mended = card_of(cards, "Mended.")
    assert "changed since" in mended["reason"] and mended["mark"]["score"] == 3


def test_what_cannot_be_marked_here_is_said(office):
    office.submit("ann", written="Newer.")
    office.autograded("cat").unlink()
    page = Page(office, "tess")
    assert page.ask("look", id=office.answer("bob").id[::-1]) is None
    assert page.opened["leftOut"] == [f"Submissions that need `grovelab grade {HW}` first: 1."]
    assert sorted("grovelab grade" in card["fault"] for card in page.cards()) == [False, True]


def test_an_edited_lesson_rescores_the_formgrader_and_reaches_an_open_page(office):
    office.tick("cat", "equal")
    page, lesson = Page(office, "tess"), Course(office.root).lesson(HW)
    text = lesson.read_text("utf-8")
    for old, new in SWAP_WORTHS.items():
        text = text.replace(old, new)
    lesson.write_text(text, "utf-8")
    assert "rescored: 1." in office.grovelab("build", HW)
    assert office.in_formgrader("cat")[0] == 1
    assert page.ask("deal")["edition"] != page.opened["edition"]


def test_new_points_stop_the_page_until_the_assignment_is_generated(office):
    office.tick("cat", "equal")
    lesson = Course(office.root).lesson(HW)
    text = lesson.read_text("utf-8").replace('"half" points=6', '"half" points=8')
    lesson.write_text(text.replace("- 2: (a) shows", "- 4: (a) shows"), "utf-8")
    office.grovelab("build", HW)
    assert "generate_assignment" in Page(office, "tess").opened["questions"][0]["fault"]
    assert office.answer("cat").score == 2
    office.button("generate_assignment")
    assert not Page(office, "tess").opened["questions"][0]["fault"]
    assert office.in_formgrader("cat")[0] == 4


@pytest.mark.parametrize("size", [4, 300])
def test_like_answers_come_together(size):
    kinds = [
        "the mirror's error is one half",
        "가중치의 합은 절반입니다",
        r"\sqrt{e(1-e)} twice",
        "",
    ]
    texts = [kind and f"{kind} {number}" for number in range(size) for kind in kinds]
    order = alike_together(texts)
    assert sorted(order) == list(range(len(texts)))
    changes = sum(a % 4 != b % 4 for a, b in pairwise(order))
    assert changes <= 7
