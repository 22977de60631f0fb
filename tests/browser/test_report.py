"""The class report as a file in a browser: finding, ordering, and doing without its script."""

import unicodedata

import pytest
from playwright.sync_api import expect

from grovelab.classroom.marks import CellMark, GradeRow, Mark
from grovelab.pages.report import page as report_page
from grovelab.pages.summary import Part, Summary
from grovelab.samework.finding import SameWork
from grovelab.samework.matches import Exhibit, Match, grouped

pytestmark = pytest.mark.browser

MARKUP = "</script>'\"><img src=x>"
PEOPLE = [
    ("kim", "김", "민준", 9),
    ("s10", unicodedata.normalize("NFD", "이"), unicodedata.normalize("NFD", "서연"), 100),
    ("s9", "Álvarez-Núñez", "José", 80),
    ("dang", "Đặng", "Thị Hoa", None),
    ("odd", MARKUP, None, 10),
    *((f"x{n:03}", None, None, 50) for n in range(595)),
]


def mark(student, last, first, score):
    if score is None:
        return Mark(student, first, last)
    row = GradeRow("id", "check-gini", 100, score, None, None, False)
    return Mark(student, first, last, absence=None, cells={row.name: CellMark.of(row)})


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    long_line = f"def gini(y):\n    return {'y + ' * 60}{MARKUP!r}"
    match = Match("gini", True, [Exhibit("kim", long_line), Exhibit("s9", long_line)])
    marks, parts = [mark(*person) for person in PEOPLE], [Part.of("check-gini", 100)]
    summary = Summary("hw", parts, marks, same_work=SameWork(grouped([match]), []))
    path = tmp_path_factory.mktemp("report") / "hw.html"
    path.write_bytes(report_page(summary, "course"))
    return path.as_uri()


@pytest.fixture
def page(new_page, address):
    page, seen = new_page(), []
    page.on("request", lambda request: seen.append(request.url))
    page.on("pageerror", seen.append)
    page.goto(address)
    yield page
    assert seen == [address]


def shown(page):
    ids = "rows => rows.filter(r => r.offsetHeight).map(r => r.querySelector('bdi').textContent)"
    return page.locator(".student").evaluate_all(ids)


def test_a_student_is_found_by_any_part_of_their_name_or_id(page):
    queries = {
        "kim": ["김민준", "김 민준", "민준 김", "민준김", "민준", "김, 민준", "KIM", "ｋｉｍ"],
        "s10": ["이서연", unicodedata.normalize("NFD", "서연 이"), "이", "S10"],
        "s9": ["jose alvarez", "NUNEZ", "álvarez núñez", "varez-nu"],
        "dang": ["dang thi", "thihoa dang", "Hoa Đặng"],
        "odd": [MARKUP],
    }
    field = page.get_by_label("Find")
    for student, texts in queries.items():
        for text in texts:
            field.fill(text)
            assert shown(page) == [student], text
    field.fill("김서연")
    expect(page.get_by_role("status")).to_have_text("0 of 600. Press a heading to order.")
    field.fill("")
    assert len(shown(page)) == 600


def test_the_keyboard_orders_by_each_column_and_blanks_come_last(page):
    page.get_by_label("Find").focus()
    ends = {
        "Id": (["dang", "kim", "odd", "s9", "s10"], "x594"),
        "Name": (["odd", "s9", "dang", "kim", "s10"], "s10"),
        "gini": (["kim", "odd"], "s10"),
        "Tasks": (["kim", "odd"], "s10"),
        "Written": (["dang", "kim"], "dang"),
        "Total": (["kim", "odd"], "s10"),
        "Status": (["dang", "kim", "s9"], "kim"),
    }
    for column, (lowest, highest) in ends.items():
        page.keyboard.press("Tab")
        page.keyboard.press("Enter")
        assert shown(page)[: len(lowest)] == lowest, column
        page.keyboard.press("Space")
        assert shown(page)[0] == highest, column
        expect(page.get_by_role("status")).to_have_text(f"600 of 600, by {column}, descending")
        expect(page.locator("[aria-pressed=true]")).to_be_focused()
        if column == "Total":
            assert shown(page)[-1] == "dang"


def test_a_link_opens_a_student_whom_the_search_had_hidden(page):
    page.get_by_label("Find").fill("dang")
    page.locator(".group summary").click()
    page.locator(".group").get_by_role("link", name="kim").click()
    expect(page.get_by_text("Same work as s9")).to_be_in_viewport()


def test_only_our_script_may_run(page):
    page.evaluate(
        """() => document.body.append(
            Object.assign(document.createElement("script"), {text: "document.title = 'ran'"}))"""
    )
    assert page.title() == "hw: class report"
    assert page.locator("img").count() == 0


def test_it_is_whole_without_script_in_the_dark_on_a_phone(chromium, address, photograph):
    phone = {"width": 390, "height": 844}
    with chromium.new_context(java_script_enabled=False, color_scheme="dark", viewport=phone) as c:
        page = c.new_page()
        page.goto(address)
        assert len(shown(page)) == 600
        expect(page.get_by_label("Find")).to_be_hidden()
        expect(page.locator("body")).to_have_css("background-color", "rgb(20, 25, 31)")
        page.locator(".group summary").click()
        expect(page.locator(".sides pre").first).to_contain_text(MARKUP[-11:])
        photograph(page, "phone")
        assert page.evaluate("document.documentElement.scrollWidth") == phone["width"]
