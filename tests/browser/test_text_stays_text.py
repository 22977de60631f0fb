"""Markup in anything that a student controls is shown, and never run, on every page."""

from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from browser.lab import dismiss_success, open_formgrader, press, scroll_to
from tools import samples

pytestmark = pytest.mark.browser

HW = "hw4_adaboost"


def markup(place):
    """Has no slash, so that it can be a file's name."""
    return f'"><img src=x onerror=console.log(77) alt={place}>'


def script(place):
    return f"</pre></textarea></script><script>console.log(77)</script> {markup(place)}"


def hand_in_markup(course):
    written = "\n\n".join(
        [
            script("answer"),
            "[a link](javascript:console.log(77)) <javascript:console.log(77)> [another][x]",
            "[x]: javascript:console.log(77)",
            f"$a {markup('formula')} b$",
            f"![{markup('picture')}](https://{markup('picture')})",
            f"```{markup('fence')}\ncode\n```",
            f"# {markup('heading')}",
        ]
    )
    code = {"stump_weight": f"def stump_weight(error):\n    raise ValueError({script('raised')!r})"}
    filled = samples.notebook(HW, code, written)
    shown = {"text/html": script("html"), "application/javascript": "console.log(77)"}
    shown |= {"image/svg+xml": "<svg onload=console.log(77)></svg>", "text/plain": script("shown")}
    cell = next(cell for cell in filled["cells"] if cell["id"] == "answer-stump_weight")
    cell["outputs"] = [
        {"output_type": "stream", "name": "stdout", "text": script("printed")},
        {"output_type": "display_data", "metadata": {}, "data": shown},
        {"output_type": "error", "ename": "E", "evalue": script("saved"), "traceback": []},
    ]
    folder = course.hand_in("s01", HW, {})
    (folder / f"{HW}.ipynb").unlink()
    samples.save(filled, folder / f"{markup('file')}.ipynb")
    with course.gradebook() as gradebook:
        gradebook.add_student("s01", last_name=script("surname"), first_name=markup("name"))


def watch(page):
    """A list that grows whenever the markup runs. JupyterLab's frames would hide an alert."""
    ran = []
    page.on("console", lambda message: message.text == "77" and ran.append(message.location))
    return ran


def expect_only_text(page, *places):
    for place in places:
        expect(page.locator("body")).to_contain_text(f"onerror=console.log(77) alt={place}>")
    active = "[onerror], svg[onload], a[href^='javascript:console']"
    assert page.locator(active).count() == 0
    assert not any("console.log(77)" in text for text in page.locator("script").all_text_contents())


def submit_under_a_marked_up_id(course):
    """nbgrader lets a student choose one, and shows it unescaped under Manage Students."""
    inbound = course.root / "exchange" / "grovelab" / "inbound"
    for student in (markup("id"), quote(markup("id"))):
        folder = inbound / f"{student}+{HW}+2030-01-10 12:00:00.000000 UTC+random"
        samples.save(samples.notebook(HW, {}), folder / f"{HW}.ipynb")


def test_no_page_runs_a_students_markup(course, jupyter_lab, new_page, photograph):
    hand_in_markup(course)
    page = new_page()
    ran = watch(page)
    page.goto(jupyter_lab(course.root))
    formgrader = open_formgrader(page)
    assignment = formgrader.locator("tbody tr", has_text=HW)
    press(assignment, "release")
    dismiss_success(formgrader)
    submit_under_a_marked_up_id(course)
    press(assignment, "collect")
    assert dismiss_success(formgrader).count("Not collected") == 2
    assert [path.name for path in (course.root / "submitted").iterdir()] == ["s01"]

    press(assignment, "num-submissions")
    submission = formgrader.locator("tbody tr", has_text="s01")
    for button in ("autograde", "generate-feedback"):
        press(submission, button)
        dismiss_success(formgrader)
    expect_only_text(formgrader, "surname", "name")
    photograph(page, "submissions")

    press(submission, "student-name")
    formgrader.get_by_role("link", name=HW).click()
    formgrader.locator(".glyphicon.name-hidden").click()
    in_the_notebook = (
        "file",
        "answer",
        "formula",
        "heading",
        "printed",
        "shown",
        "saved",
        "raised",
    )
    expect_only_text(formgrader, "surname", "name", *in_the_notebook)
    photograph(page, "formgrader")
    scroll_to(formgrader.locator("#question-half"))
    photograph(page, "formgrader-answer")
    assert ran == []

    # The control: here the same markup does run, and is seen to, once a page lets it in.
    with page.expect_console_message(lambda message: message.text == "77"):
        formgrader.locator("body").evaluate("(e, html) => e.innerHTML = html", markup("control"))
    assert ran.pop()

    # As a file, since JupyterLab's own viewer would stop scripts whatever the page held.
    page.goto((course.root / "feedback" / "s01" / HW / f"{HW}.html").as_uri())
    expect_only_text(page, "surname", "name", "file", "answer", "heading", "raised")
    scroll_to(page.locator(".wrong"))
    photograph(page, "feedback")

    course.run("grovelab", "report", HW)
    page.goto((course.root / "reports" / f"{HW}.html").as_uri())
    photograph(page, "report")
    page.locator("#written a").first.click()
    expect(page.get_by_text("raised:")).to_be_visible()
    expect_only_text(page, "surname", "name", "file", "raised")
    photograph(page, "report-student")
    assert ran == []
