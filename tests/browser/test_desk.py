"""A failing check and the Validate button, on a student's own JupyterLab."""

import pytest
from playwright.sync_api import expect

from browser.lab import choose, scroll_to
from desk.desks import Desk, first_half
from submissions.drafts import NOTEBOOK

pytestmark = pytest.mark.browser

KEPT = ("imports", "answer-", "check-")


def test_a_check_and_validate_explain_the_same_faults(tmp_path, jupyter_lab, new_page, photograph):
    draft = first_half()
    draft.edit("gini", "2 * p", "p")
    draft.start("entropy", "np.log2(0.0)")
    draft.start("misclassification", "from tqdm import tqdm", "y = np.array(list(tqdm(y)))")
    # JupyterLab draws only the cells near the window, so the notebook is kept short.
    draft.cells[:] = [cell for cell in draft.cells if cell["id"].startswith(KEPT)]
    desk = Desk(tmp_path / "desk", draft)
    page = new_page()
    page.set_viewport_size({"width": 1200, "height": 2600})
    page.goto(jupyter_lab(desk.folder).replace("/lab?", f"/lab/tree/{NOTEBOOK}?"))
    expect(page.get_by_text("| Idle")).to_be_visible()
    choose(page, "Run", "Run All Cells")
    verdicts = "misclassification: the grader would refuse this", "split_gain: mend gini first"
    for verdict in verdicts:
        output = page.locator(".jp-OutputArea-output", has_text=verdict)
        expect(output).to_be_attached()
        scroll_to(output)
        photograph(page, verdict.partition(":")[0])

    page.get_by_role("button", name="Validate").click()
    dialog = page.locator(".jp-Dialog")
    for verdict in verdicts:
        expect(dialog).to_contain_text(verdict)
    expect(dialog).not_to_contain_text("RuntimeWarning")
    photograph(page, "validated")
