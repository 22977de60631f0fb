"""The few gestures that JupyterLab and the formgrader need."""

from playwright.sync_api import expect


def choose(page, menu, item):
    page.get_by_role("menuitem", name=menu, exact=True).click()
    page.locator(".lm-Menu-itemLabel").get_by_text(item, exact=True).click()


def open_formgrader(page):
    choose(page, "Nbgrader", "Formgrader")
    return page.frame_locator("iframe")


def press(row, column):
    """Press one of the buttons in a row of the formgrader."""
    row.locator(f"td.{column} a").click()


def dismiss_success(formgrader):
    """Returns the log that the formgrader showed."""
    dialog = formgrader.locator(".modal.in")
    text = dialog.inner_text()
    assert dialog.locator(".modal-title").inner_text() == "Success", text
    dialog.locator(".modal-footer button").click()
    expect(formgrader.locator(".modal, .modal-backdrop")).to_have_count(0)
    return text


def scroll_to(locator):
    locator.evaluate("element => element.scrollIntoView({block: 'center'})")
