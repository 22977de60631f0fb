"""What a student's page says, and the commands that write it."""

import json
import re
import shutil

import nbformat
import pytest
from bs4 import BeautifulSoup

from classroom.office import HW, QUESTIONS, RIGHT
from classroom.test_marks import elsewhere
from tools import samples

HALF, EDGES, NOISE = QUESTIONS
ANSWER = "As $\\alpha > 0$:\n```python\nif x[0]<t:\n    pass\n```\n| a | b |\n|--|--|\n| 1 | 2 |"
COMMENT = "x<threshold go left and gain>0"
RAISES = '''def scores_of(model):
    return model.nothing

def margins(model, X, y):
    """The lesson's words,
    on two lines."""
    return y * scores_of(model)'''
BASE_TWO = "def stump_weight(error):\n    error = min(max(error, 1e-10), 1 - 1e-10)\n"
BASE_TWO += "    return 0.5 * np.log2((1 - error) / error)"
MIXED = samples.answers(HW, "loops") | {"margins": RAISES, "stump_weight": BASE_TWO}
del MIXED["reweight"]


@pytest.fixture(scope="module")
def finished(new_office):
    office = new_office()
    office.set_due_date()
    office.submit("ada", MIXED, ANSWER, hours_late=2)
    office.submit("bo")
    office.grade()
    office.mark_all("bo")
    office.mark("ada", HW, HALF, 4, COMMENT)
    with office.gradebook() as gradebook:
        gradebook.update_or_create_student("ada", first_name="민준", last_name="김")
    office.grovelab("feedback", HW)
    return office


@pytest.fixture
def marked(finished, tmp_path):
    return type(finished)(shutil.copytree(finished.root, tmp_path / "course"))


def path_of(office, student):
    return office.root / "feedback" / student / HW / f"{HW}.html"


def page_of(office, student):
    return BeautifulSoup(path_of(office, student).read_text("utf-8"), "html.parser")


def words(element):
    return " ".join(element.text.split())


def test_the_top_has_the_name_the_mark_and_every_missing_point(marked):
    marked.configure("c.LateSubmissionPlugin.penalty_method = 'zero'")
    marked.grovelab("feedback", HW)
    page = page_of(marked, "ada")
    assert "김, 민준" in page.header.text
    assert words(page.find(id="mark")) == "0 of 100 so far provisional"
    losses = [words(line) for line in page.select("#losses li")]
    assert sum(float(line.split()[0].lstrip("−")) for line in losses) == pytest.approx(100)
    for cause in ("stump_weight: the logarithm is to base 2", "2 h late", "reweight"):
        assert any(cause in line for line in losses)
    assert losses[-1].endswith("Still to be marked: edges, noise")
    order = [section["id"] for section in page.select("section[id]")]
    assert order == ["losses", "tasks", "written", "passed"]


def test_a_failed_task_has_its_call_and_the_students_line_at_fault(finished):
    page = page_of(finished, "ada")
    known, raised = page.find(id="check-stump_weight"), page.find(id="check-margins")
    assert known.select_one(".call").text.startswith("stump_weight(")
    assert known.mark.text.strip() == BASE_TWO.split("\n")[-1].strip()
    assert "Try:" not in known.text
    assert "AttributeError" in raised.select_one(".wrong").text
    assert (raised.mark["data-number"], raised.mark.text.strip()) == ("2", "return model.nothing")
    assert [line["data-number"] for line in raised.select(".line")] == ["4", "7", "1", "2"]


def test_what_was_typed_stays_as_typed(finished):
    answer = page_of(finished, "ada").find(id=HALF)
    assert answer.select_one(".answer pre").text == "if x[0]<t:\n    pass\n"
    assert [cell.text for cell in answer.select("td")] == ["1", "2"]
    assert answer.select_one(".answer math").text == "α>0"
    assert words(answer.select_one(".comment .prose")) == COMMENT


def test_a_perfect_page_is_brief(finished):
    page = page_of(finished, "bo")
    assert len(page.select("#passed li")) == len(RIGHT) and not page.select("#tasks, .code")


def test_nbgraders_command_and_buttons_make_the_same_page(marked):
    ours = path_of(marked, "ada").read_bytes()
    for make in (
        lambda: marked.run("nbgrader", "generate_feedback", HW),
        lambda: marked.button("generate_feedback"),
    ):
        shutil.rmtree(marked.root / "feedback")
        make()
        assert path_of(marked, "ada").read_bytes() == ours
    shutil.rmtree(marked.root / "feedback")
    marked.button("generate_feedback", "ada")
    assert path_of(marked, "ada").read_bytes() == ours and not path_of(marked, "bo").exists()


def test_the_courses_other_assignments_keep_the_stock_page(marked):
    for folder in ("source/ps1", "submitted/bo/ps1"):
        (marked.root / folder).mkdir()
        nbformat.write(nbformat.v4.new_notebook(), marked.root / folder / "p.ipynb")
    marked.run("nbgrader", "generate_assignment", "ps1")
    marked.run("nbgrader", "autograde", "ps1")
    marked.run("nbgrader", "generate_feedback", "*")
    assert "p (Score: 0.0 / 0.0)" in (marked.root / "feedback/bo/ps1/p.html").read_text("utf-8")
    assert page_of(marked, "bo").find(id="mark")


def test_a_page_is_due_again_only_when_what_it_says_has_changed(marked):
    marked.mark_all("ada")
    marked.grovelab("feedback", HW)
    made = path_of(marked, "bo").stat().st_mtime_ns
    assert "final: 2" in marked.grovelab("feedback", HW)
    assert path_of(marked, "bo").stat().st_mtime_ns == made
    assert marked.status()[-1] == f"nbgrader release_feedback {HW}"
    marked.mark("bo", HW, HALF, 5, "A second thought.")
    assert marked.status()[-1] == f"grovelab feedback {HW}"


def test_a_comment_on_a_task_that_passed_is_shown(marked):
    with marked.gradebook() as gradebook:
        gradebook.find_comment("answer-margins", HW, HW, "bo").manual_comment = "Neat."
        gradebook.db.commit()
    assert "Marker's comment Neat. It passed every check." in marked.feedback("bo")


def test_an_answer_in_another_cell_is_shown_and_is_not_called_missing(marked):
    marked.submit("cy", edit=elsewhere("It is one half."))
    marked.grade()
    page = marked.feedback("cy")
    assert "What you wrote elsewhere It is one half." in page and "There is no answer" not in page


def test_text_that_a_note_says_is_shown_is_shown(marked):
    folder = marked.submit("cy")
    samples.save(samples.notebook(HW, {}, "A first draft."), folder / "draft.ipynb")
    marked.grade()
    page = marked.feedback("cy")
    assert "is shown at the end" in page and "What you wrote elsewhere A first draft." in page


def test_the_code_shown_reaches_constants_and_scripts_and_follows_magics(marked):
    code = {
        "stump_weight": "K = 2\ndef stump_weight(error):\n    return K * error",
        "margins": "import helpers\ndef margins(model, X, y):\n    return helpers.first(y)",
        "reweight": "!echo a \\\n  b\ndef reweight(*arguments):\n    x = 1\n    return x.nothing",
    }
    (marked.submit("cy", RIGHT | code) / "helpers.py").write_text("def first(y):\n    return y")
    marked.grade()
    marked.grovelab("feedback", HW)
    page = page_of(marked, "cy")
    assert "K = 2" in page.find(id="check-stump_weight").text
    assert "def first(y):" in page.find(id="check-margins").text
    assert words(page.find(id="check-reweight").mark) == "return x.nothing"


def test_a_markers_mark_keeps_the_cause_and_the_losses_add_up(marked):
    marked.mark_all("ada", 5.5)
    marked.mark("ada", HW, "check-stump_weight", 4.25)
    marked.mark("ada", HW, "check-reweight", 1)
    with marked.gradebook() as gradebook:
        gradebook.find_grade(HALF, HW, HW, "ada").extra_credit = 2
        gradebook.db.commit()
    marked.grovelab("feedback", HW)
    page = page_of(marked, "ada")
    losses = [words(line).replace("−", "-") for line in page.select("#losses li")]
    assert losses[0].startswith("-3.75 stump_weight (set by a marker): the logarithm")
    assert losses[1] == "-9 reweight (set by a marker): not attempted"
    total = 100 + sum(float(line.split()[0]) for line in losses)
    assert total == float(page.select_one("#mark b").text) == marked.scores()["ada"]


def test_an_answer_of_spaces_stops_no_page(marked):
    marked.submit("cy", written=f"# a{' ' * 100_000}b")
    marked.grade()
    assert "Wrote 3 feedback pages" in marked.grovelab("feedback", HW)
    assert words(page_of(marked, "cy").select_one(".answer")) == "a b"


def test_whoever_cannot_have_a_page_is_named_and_the_rest_get_theirs(marked):
    shutil.rmtree(marked.root / "feedback")
    marked.submit("cy")
    marked.autograded("ada").chmod(0o644)
    marked.autograded("ada").write_text('{"cells": [')
    said = marked.grovelab("feedback", HW, status=1)
    assert re.search(r"No page for (ada, cy|cy, ada): .* Run `grovelab grade", said)
    assert [path.name for path in (marked.root / "feedback").iterdir()] == ["bo"]
    assert "from nobody" in marked.grovelab("feedback", HW, "--student", "nobody", status=1)


def test_nbgraders_settings_are_followed(marked):
    shutil.rmtree(marked.root / "feedback")
    marked.configure("c.CourseDirectory.student_id_exclude = 'ada'")
    marked.configure("c.GenerateFeedback.permissions = 600")
    hook = "lambda student, **_: open(f'told-{student}', 'w').close()"
    marked.configure(f"c.GenerateFeedback.post_convert_hook = {hook}")
    marked.grovelab("feedback", HW)
    assert [path.name for path in marked.root.glob("told-*")] == ["told-bo"]
    assert path_of(marked, "bo").stat().st_mode & 0o777 == 0o600
    assert not path_of(marked, "ada").exists()


def test_a_result_that_an_earlier_version_stored_shows_its_text(marked):
    path = marked.root / "grovelab-results" / HW / "ada.json"
    record = json.loads(path.read_bytes())
    tasks, kept = record["result"]["tasks"], ("status", "score", "max_score", "feedback", "mistake")
    tasks |= {name: {key: task[key] for key in kept} for name, task in tasks.items()}
    path.write_text(json.dumps(record))
    marked.grovelab("feedback", HW)
    assert page_of(marked, "ada").find(id="check-margins").pre.text == tasks["margins"]["feedback"]
