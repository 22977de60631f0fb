"""The feedback page on a phone and on paper, with no network."""

import re
import subprocess

import pytest
from playwright.sync_api import expect

from tools import samples

pytestmark = pytest.mark.browser

HW = "hw1_trees"
STUDENTS = ("perfect", "mixed", "blank", "unreadable", "overridden")
ANSWER = (
    "The gain $\\frac{n_L}{n} G_L$ is " + "unbroken" * 30 + ".\n\n"
    "$$" + " + ".join(f"p_{{{k}}}^2" for k in range(40)) + "$$\n\n"
    "![A picture elsewhere](http://127.0.0.1:9/picture.png)"
)
# Whatever is wider than its own box, or than the window.
CUT_OFF = """() => [...document.querySelectorAll("html, pre, p, li, h3, h4, .line")]
  .filter(e => e.scrollWidth > e.clientWidth + 1 || e.getBoundingClientRect().right > innerWidth)
  .map(e => e.outerHTML.slice(0, 200))"""


@pytest.fixture(scope="module")
def pages(new_course):
    course, mixed = new_course(), samples.answers(HW)
    for mistake in reversed(samples.mistakes(HW)):
        if mistake.task not in ("gini", "misclassification"):
            mixed |= samples.mistaken_answer(HW, mistake)
    mixed["variance"] = f"def variance(y):\n    raise ValueError('{'long' * 100}')"
    course.hand_in("perfect", HW, samples.answers(HW, "loops"), ANSWER)
    course.hand_in("mixed", HW, mixed, ANSWER)
    course.hand_in("blank", HW, {})
    (course.hand_in("unreadable", HW, {}) / f"{HW}.ipynb").write_text('{"cells": [')
    course.hand_in("overridden", HW, mixed, ANSWER)
    course.run("grovelab", "grade", HW)
    course.mark("overridden", HW, "check-variance", 2)
    course.mark("mixed", HW, "question-staircase", 5, "x<threshold go left and gain>0")
    course.run("grovelab", "feedback", HW)
    return {s: (course.root / "feedback" / s / HW / f"{HW}.html").as_uri() for s in STUDENTS}


@pytest.mark.parametrize("student", STUDENTS)
def test_a_phone_shows_it_whole_and_nothing_is_requested(student, pages, new_page, tmp_path):
    page, requests, complaints = new_page(), [], []
    page.set_viewport_size({"width": 390, "height": 844})
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", lambda message: complaints.append(message.text))
    page.goto(pages[student], wait_until="networkidle")
    assert (requests, complaints) == ([pages[student]], [])
    assert page.evaluate(CUT_OFF) == []
    expect(page.locator("#mark")).to_be_in_viewport(ratio=1)
    sizes = page.locator("pre, p").evaluate_all("all => all.map(e => getComputedStyle(e).fontSize)")
    assert min(float(size.removesuffix("px")) for size in sizes) >= 12
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        page.screenshot(path=tmp_path / f"{scheme}.png", full_page=True)


def test_paper_has_every_cause_and_call(pages, new_page, tmp_path):
    page = new_page()
    page.goto(pages["mixed"])
    shown = page.locator(".cause, .call, .why, .wrong").all_inner_texts()
    assert len(shown) > 25
    page.pdf(path=tmp_path / "page.pdf", format="A4")
    printed = subprocess.run(
        ["pdftotext", "-raw", tmp_path / "page.pdf", "-"],
        capture_output=True,
        text=True,
        check=True,
    ).stdout
    squeezed = re.sub(r"\s", "", printed)
    assert [text for text in shown if re.sub(r"\s", "", text) not in squeezed] == []


def test_a_call_is_copied_by_keyboard_and_formulas_are_drawn(pages, new_page):
    page = new_page()
    page.context.grant_permissions(["clipboard-read"])
    page.goto(pages["mixed"])
    task = page.locator("#check-best_split")
    task.get_by_role("button", name="Copy").press("Enter")
    expect(task.get_by_role("button")).to_have_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == task.locator(".call").text_content()
    above, below = (part.bounding_box() for part in page.locator(".answer mfrac > *").all()[:2])
    assert above["y"] + above["height"] <= below["y"]


def test_nothing_runs_into_its_neighbour_and_the_line_at_fault_is_spoken(pages, new_page):
    page = new_page()
    page.set_viewport_size({"width": 390, "height": 844})
    page.goto(pages["mixed"])
    assert page.locator("#losses b").evaluate_all(
        "all => all.every(e => e.scrollWidth <= e.clientWidth)"
    )
    assert page.locator(".code .comment").count() == 0 < page.locator(".code-comment").count()
    browser = page.context.new_cdp_session(page)
    names = [
        n.get("name", {}).get("value") for n in browser.send("Accessibility.getFullAXTree")["nodes"]
    ]
    assert "Look at line 2: " in names
