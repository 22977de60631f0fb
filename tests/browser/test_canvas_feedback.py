"""The notebook in which Canvas returns feedback, as JupyterLab shows one that it does not trust."""

import json
import zipfile

import pytest
from playwright.sync_api import expect

from browser.lab import choose, scroll_to
from tools import samples

pytestmark = pytest.mark.browser

HW = "hw4_adaboost"
TYPED = "if x[0]<t: $a*b$ \\(c\\) &amp;\n```\n<img src=x> **d**\n\\begin{e} f<g \\end{e} ~T"


def test_it_shows_what_was_typed_and_opens_the_full_page(course, jupyter_lab, new_page, photograph):
    wrong = {"stump_weight": "def stump_weight(error):\n    return error"}
    with zipfile.ZipFile(course.root / "in.zip", "w") as download:
        download.writestr("ada_11_7_hw.ipynb", json.dumps(samples.notebook(HW, wrong, TYPED)))
    (course.root / "in.csv").write_text("Student,ID,hw4 (9)\nPoints Possible,,100\nAda,11,\n")
    course.run("grovelab", "import", HW, "in.zip")
    course.run("grovelab", "grade", HW)
    course.run("grovelab", "export", HW, "in.csv", "--partial", "-o", "out.csv")
    home = course.root.parent / "home"
    home.mkdir()
    with zipfile.ZipFile(course.root / "out-feedback.zip") as upload:
        (home / "hw.ipynb").write_bytes(upload.read(*upload.namelist()))

    page = new_page()
    page.set_viewport_size({"width": 1200, "height": 2600})
    page.goto(jupyter_lab(home).replace("/lab?", "/lab/tree/hw.ipynb?"))
    answer = page.locator(".jp-RenderedMarkdown pre", has_text="if x[0]").first
    expect(answer).to_be_visible()
    assert answer.text_content().strip() == TYPED
    expect(page.locator(".jp-RenderedMarkdown", has_text="A small call that fails")).to_be_visible()
    photograph(page, "untrusted")

    expect(page.get_by_text("| Idle")).to_be_visible()
    choose(page, "Run", "Run All Cells")
    full = page.frame_locator(".jp-OutputArea iframe")
    expect(full.locator("#mark")).to_contain_text("provisional")
    scroll_to(page.locator(".jp-OutputArea iframe"))
    photograph(page, "run")
    full.locator("#losses a").first.click()
    expect(full.get_by_text("A small call that fails")).to_be_in_viewport()
