"""One assignment from release to feedback, with nothing but JupyterLab's own buttons."""

import pytest
from playwright.sync_api import expect

from browser.lab import choose, dismiss_success, open_formgrader, press, scroll_to
from courses import SampleCourse, run
from grovelab.course.layout import Course

pytestmark = pytest.mark.browser

HW = "hw4_adaboost"
RIGHT = "loss = np.exp(-y * score); return -y * loss, loss"
WRONG = "e = np.clip(error, 1e-10, 1 - 1e-10); return np.log((1 - e) / e)"
ANSWER = "Both sides total the same, so each holds half. 절반입니다."
COMMENT = "Say why the next round cannot use this stump."
RUBRIC = ("For the marker only", "Model answer", "Rubric")


def test_from_release_to_feedback(tmp_path, jupyter_lab, new_page, photograph):
    course, desk = tmp_path / "course", tmp_path / "student"
    run("grovelab", "init", course, cwd=tmp_path)
    right, wrong = map(Course(course).points(HW).get, ("exponential_derivatives", "stump_weight"))

    instructor = new_page()
    instructor.goto(jupyter_lab(course))
    formgrader = open_formgrader(instructor)
    assignment = formgrader.locator("tbody tr", has_text=HW)
    for button in ("assign", "release"):
        press(assignment, button)
        dismiss_success(formgrader)
    photograph(instructor, "released")

    desk.mkdir()
    settings = (
        "c = get_config()\n"
        'c.CourseDirectory.course_id = "grovelab"\n'
        f"c.Exchange.root = {str(course / 'exchange')!r}\n"
    )
    student = new_page()
    student.goto(jupyter_lab(desk, settings))
    fetch_and_open(student, photograph)
    solve(student, photograph)
    submit(student, photograph)

    press(assignment, "collect")
    dismiss_success(formgrader)
    press(assignment, "num-submissions")
    submission = formgrader.locator("tbody tr", has=formgrader.locator("td.autograde"))
    press(submission, "autograde")
    expect(formgrader.locator(".modal.in")).to_be_visible()
    photograph(instructor, "autograded")
    assert "graded 1 of 1" in dismiss_success(formgrader)
    expect(submission).to_contain_text("needs manual grading")
    automatic = float(submission.locator(".score").inner_text().split("/")[0])
    assert right <= automatic < right + wrong
    total = automatic + 4

    mark_written_answer(instructor, formgrader, photograph)
    formgrader.get_by_role("link", name="Manual Grading").click()
    formgrader.get_by_role("link", name="Manage Assignments").click()
    for button in ("generate-feedback", "release-feedback"):
        press(assignment, button)
        dismiss_success(formgrader)
    press(assignment, "num-submissions")
    expect(submission.locator(".status")).to_have_text("graded")
    photograph(instructor, "graded")

    read_feedback(student, total, photograph)
    [row] = SampleCourse(course).exported(HW).values()
    assert float(row["score"]) == total
    reachable = [*desk.rglob("*"), *(course / "exchange").rglob("*")]
    assert any(path.suffix == ".html" for path in reachable)
    for path in filter(lambda path: path.is_file(), reachable):
        assert not any(words.encode() in path.read_bytes() for words in RUBRIC), path


def fetch_and_open(page, photograph):
    choose(page, "Nbgrader", "Assignment List")
    page.get_by_role("button", name="Fetch", exact=True).click()
    links = page.locator("#fetched_assignments_list a", has_text=HW)
    links.first.click()
    expect(links.last).to_be_visible()
    photograph(page, "fetched")
    links.last.click()
    expect(page.get_by_text("| Idle")).to_be_visible()
    photograph(page, "lesson")


def solve(page, photograph):
    def cell(text):
        return page.locator(".jp-Notebook .jp-Cell", has_text=text).first

    def run_cell(text):
        cell(text).locator(".jp-InputPrompt").click()
        page.keyboard.press("Control+Enter")

    def answer_and_check(task, code):
        # The stub's last line is the one to replace.
        cell(f"def {task}(").get_by_role("textbox").click()
        for key in ("Control+End", "Shift+Home"):
            page.keyboard.press(key)
        page.keyboard.insert_text(code)
        page.keyboard.press("Shift+Enter")
        page.keyboard.press("Control+Enter")
        return page.locator(".jp-OutputArea-output", has_text=f"{task}:")

    run_cell("from grovekit import")
    verdict = answer_and_check("exponential_derivatives", RIGHT)
    expect(verdict).to_contain_text("the public checks pass")
    scroll_to(verdict)
    photograph(page, "check-passed")
    verdict = answer_and_check("stump_weight", WRONG)
    expect(verdict).to_contain_text("not right yet")
    scroll_to(verdict)
    photograph(page, "check-failed")

    cell("YOUR ANSWER HERE").locator(".jp-RenderedMarkdown").dblclick()
    cell("YOUR ANSWER HERE").get_by_role("textbox").fill(ANSWER)
    page.keyboard.press("Control+Enter")
    expect(page.locator(".jp-RenderedMarkdown", has_text=ANSWER)).to_be_visible()
    with page.expect_response(
        lambda response: response.request.method == "PUT" and HW in response.url
    ):
        page.keyboard.press("Control+s")
    photograph(page, "written")


def submit(page, photograph):
    page.get_by_role("tab", name="Assignments").click()
    page.get_by_role("button", name="Validate").click()
    dialog = page.locator(".jp-Dialog")
    expect(dialog).to_contain_text("best_stump: still to do")
    expect(dialog).not_to_contain_text("exponential_derivatives")
    photograph(page, "validated")
    dialog.get_by_role("button", name="Ok").click()
    page.get_by_role("button", name="Submit", exact=True).click()
    expect(page.locator("#submitted_assignments_list")).to_contain_text(HW)
    photograph(page, "submitted")


def mark_written_answer(page, formgrader, photograph):
    formgrader.get_by_role("link", name="Manual Grading").click()
    for heading in ("Assignment ID", "Notebook ID"):
        formgrader.locator("table", has_text=heading).get_by_role("link", name=HW).click()
    formgrader.get_by_role("link", name="Submission #1").click()
    expect(formgrader.locator("body")).to_contain_text("1 of 6 tasks passed")
    photograph(page, "formgrader")
    scroll_to(formgrader.locator("#check-stump_weight"))
    photograph(page, "formgrader-task")

    answer = formgrader.locator(".cell", has_text=ANSWER)
    formgrader.get_by_role("link", name="half", exact=True).click()
    expect(answer.locator("input.score")).to_be_in_viewport()
    guide = answer.locator("xpath=following-sibling::*[1]")
    for words in RUBRIC:
        expect(guide).to_contain_text(words)
    expect(formgrader.get_by_text(RUBRIC[0])).to_have_count(3)
    for field, text in (("input.score", "4"), ("textarea", COMMENT)):
        with page.expect_response(lambda response: response.request.method == "PUT") as saved:
            answer.locator(field).fill(text)
            answer.locator(field).blur()
        assert saved.value.ok
    photograph(page, "formgrader-rubric")


def read_feedback(page, total, photograph):
    page.locator("#refresh_assignments_list").click()
    page.get_by_role("button", name="Fetch Feedback").click()
    page.get_by_text("view feedback").click()
    page.locator(".jp-DirListing-item", has_text=f"{HW}.html").dblclick()
    feedback = page.frame_locator(".jp-HTMLViewer iframe")
    expect(feedback.locator("#mark")).to_have_text(f"{total:g} of 100 final")
    photograph(page, "feedback")
    hint = feedback.get_by_text("Likely cause:")
    expect(feedback.locator(".call")).to_contain_text("stump_weight(")
    scroll_to(hint)
    photograph(page, "feedback-task")
    answer = feedback.locator("article", has_text=ANSWER)
    expect(answer).to_contain_text("4 of ")
    expect(answer).to_contain_text(COMMENT)
    scroll_to(answer)
    photograph(page, "feedback-comment")
    for words in RUBRIC:
        expect(feedback.locator("body")).not_to_contain_text(words)
