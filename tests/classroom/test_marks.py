"""Every output shows the same mark, or none, after each of the things that happen in a term."""

import contextlib
import json
import shutil
import sqlite3
import time
import zipfile
from datetime import UTC, datetime

import pytest

from classroom.office import DUE, HW, POINTS, QUESTIONS, RIGHT, rows_of
from grovelab.classroom import batch
from grovelab.classroom.clock import duration
from grovelab.course.cells import content_id
from grovelab.errors import GrovelabError
from grovelab.running import pool
from tools import samples

NO_MARGINS = {task: code for task, code in RIGHT.items() if task != "margins"}
WITHOUT_MARGINS = 80 - POINTS["margins"]
HALF, EDGES, NOISE = QUESTIONS
FINAL = {"ada": 95, "bo": WITHOUT_MARGINS + 15}
GRADE = f"grovelab grade {HW}"


def cell(cells, id):
    return next(cell for cell in cells if cell["id"] == id)


def elsewhere(text):
    """Moves the answer to `half` into a cell of the student's own."""

    def edit(cells):
        cell(cells, HALF)["source"] = "YOUR ANSWER HERE"
        cells.append({"id": "mine", "cell_type": "markdown", "metadata": {}, "source": text})

    return edit


@pytest.fixture(scope="module")
def finished(new_office):
    office = new_office()
    office.set_due_date()
    office.submit("ada")
    office.submit("bo", NO_MARGINS)
    office.grade()
    office.mark_all("ada")
    office.mark_all("bo")
    office.mark("ada", HW, HALF, 5, "Good.")
    return office


@pytest.fixture
def marked(finished, tmp_path):
    """Ada has a final 95, and Bo 15 and all the tasks but one."""
    return type(finished)(shutil.copytree(finished.root, tmp_path / "course"))


def test_a_score_is_blank_until_it_is_final_and_status_leads_the_way(office):
    assert office.status() == (0, 0, 0, 0, f"nbgrader release_assignment {HW}")
    office.button("release_assignment")
    assert office.status() == (0, 0, 0, 0, f"nbgrader collect {HW} --update")
    office.submit("ada")
    assert office.status() == (1, 0, 0, 0, GRADE)
    office.grade()
    office.mark("ada", HW, HALF, 5)
    assert office.status() == (1, 1, 1, 0, f"grovelab mark {HW}")
    assert office.scores() == {"ada": None} and office.export()["ada"]["raw_score"] == "85.0"
    page = office.feedback("ada")
    assert "85 of 100 so far provisional" in page and "not marked yet, of" in page
    term = rows_of(office.grovelab("status", "--csv"))["ada"]
    assert (term["total"], term["not_final"]) == ("", f"{HW}: Still to mark: edges, noise.")

    office.mark_all("ada")
    assert office.scores() == {"ada": 95}
    assert office.status() == (1, 1, 0, 1, f"grovelab feedback {HW}")
    assert "of ada is out of date" in office.button("release_feedback", succeeds=False)
    office.run("nbgrader", "generate_feedback", HW)
    assert office.status()[-1] == f"nbgrader release_feedback {HW}"
    office.button("release_feedback")
    assert office.status()[-1] == "nbgrader export"
    term = rows_of(office.grovelab("status", "--csv"))["ada"]
    assert [term[key] for key in ("hw1_trees", HW, "total", "max_total")] == [
        "0",
        "95",
        "95",
        "200",
    ]


def test_after_a_change_of_points_there_is_no_mark_until_it_is_graded_again(marked):
    marked.mark("bo", HW, "check-margins", 6)
    marked.set_points({"check-margins": 0, HALF: 0, EDGES: 4})
    assert marked.scores() == {"ada": None, "bo": None}
    assert marked.export()["ada"]["raw_score"] == ""
    assert "No mark yet" in marked.feedback("ada") and "of 100" not in marked.feedback("ada")
    assert "ada: Marked above what it is now worth: edges." in marked.grade()
    assert marked.to_mark("ada") == {EDGES}
    marked.mark("bo", HW, EDGES, 4)
    assert marked.scores() == {"ada": None, "bo": WITHOUT_MARGINS + 9}


def test_a_lesson_that_is_reworded_and_generated_again_sends_nothing_back(marked):
    def blank(cells):
        cell(cells, HALF)["source"] = "YOUR ANSWER HERE"

    marked.submit("bo", NO_MARGINS, edit=blank)
    marked.grade()
    marked.mark("bo", HW, HALF, None)
    master = marked.root / "source" / HW / f"{HW}.ipynb"
    notebook = json.loads(master.read_bytes())
    for one in notebook["cells"]:
        if not one["id"].startswith("question-"):
            one["source"] = "".join(one["source"]) + "\n# Reworded."
            one["id"] = one["id"] if one["metadata"] else content_id(one["source"])
    master.write_text(json.dumps(notebook))
    marked.button("generate_assignment")
    assert "graded 2 of 2" in marked.grade()
    assert marked.scores() == FINAL | {"bo": FINAL["bo"] - 5}


def test_a_gradebook_of_version_0_2_keeps_its_marks_and_what_was_sent_back(marked):
    def as_it_was_stored():
        with contextlib.closing(sqlite3.connect(marked.root / "gradebook.db")) as db:
            db.execute("DROP TABLE grovelab_basis")

    marked.submit("ada", edit=elsewhere("It is one half."))
    marked.submit("bo", NO_MARGINS, edit=lambda cells: cell(cells, EDGES).update(source="New."))
    marked.grade()
    marked.mark("ada", HW, HALF, 5)
    marked.mark("ada", HW, "check-margins", 9)
    as_it_was_stored()
    assert marked.scores() == {"ada": 94, "bo": None}
    assert "graded 2 of 2" in marked.grade()
    assert marked.scores() == {"ada": 94, "bo": None} and marked.to_mark("bo") == {EDGES}

    marked.mark("bo", HW, EDGES, 5)
    as_it_was_stored()
    marked.submit("bo", NO_MARGINS, hours_late=-0.5)
    assert marked.scores() == {"ada": 94, "bo": None}
    marked.grade()
    assert marked.to_mark("bo") == {EDGES}


def test_an_override_of_version_0_2_is_sent_back_if_staff_put_in_code_that_passes(marked):
    marked.mark("bo", HW, "check-margins", 1)
    with contextlib.closing(sqlite3.connect(marked.root / "gradebook.db")) as db:
        db.execute("DROP TABLE grovelab_basis")
    marked.submit("bo", RIGHT)
    marked.grade()
    assert marked.to_mark("bo") == {"check-margins"}


def test_a_file_that_staff_change_has_no_mark_and_one_that_they_only_open_keeps_it(marked):
    folder = marked.submit("ada", NO_MARGINS)
    shutil.copytree(folder, marked.root / "submitted/bo" / HW / ".ipynb_checkpoints")
    assert marked.scores() == FINAL | {"ada": None}
    assert "still to be graded" in marked.feedback("ada")
    assert "graded 1 of 2" in marked.grade()
    assert marked.scores() == FINAL | {"ada": FINAL["bo"]}


def test_ctrl_c_in_nbgrader_autograde_leaves_a_renamed_notebooks_mark(marked, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    notebook = marked.root / "submitted/ada" / HW / f"{HW}.ipynb"
    notebook.rename(notebook.with_stem(f"{HW}-1"))
    marked.button("autograde", "ada")
    monkeypatch.setattr(batch, "with_progress", interrupt)
    marked.button("autograde", "ada", succeeds=False)
    assert marked.scores() == FINAL and marked.autograded("ada").exists()


def test_the_button_sends_back_a_changed_answer_in_a_renamed_notebook(marked):
    folder = marked.submit("ada", edit=lambda cells: cell(cells, EDGES).update(source="New."))
    (folder / f"{HW}.ipynb").rename(folder / f"{HW}-1.ipynb")
    for _ in range(2):
        assert "ada: Changed since it was marked: edges." in marked.button("autograde", "ada")
        assert marked.to_mark("ada") == {EDGES}


def test_a_page_that_cannot_be_made_again_is_withdrawn_and_stops_nobody_elses(marked):
    marked.button("generate_feedback")
    marked.submit("bo")
    shutil.rmtree(marked.autograded("bo").parent)  # as an import does
    marked.button("generate_feedback")
    said = marked.button("release_feedback")
    assert "no page for bo" in said and f"feedback/ada/{HW}/{HW}.html" in said


def test_zeros_that_nbgrader_alone_wrote_are_no_mark(marked):
    with marked.gradebook() as gradebook:
        for grade in gradebook.find_submission_notebook(HW, HW, "ada").grades:
            grade.auto_score = 0
        gradebook.db.commit()
    assert marked.scores() == FINAL | {"ada": None}


def stored(office):
    files = [*office.root.glob("autograded/*/*/[!.]*"), *office.root.glob("grovelab-*/*/*.json")]
    with office.gradebook() as gradebook:
        grades = [
            grade.to_dict()
            for notebook in gradebook.notebook_submissions(HW, HW)
            for grade in notebook.grades
        ]
    return {path: path.read_bytes() for path in files}, grades


def test_graders_that_do_not_load_change_nothing(marked):
    before = stored(marked)
    (marked.root / "autograder/graders" / HW / "test_typo.py").write_text("def (")
    assert "test_typo.py" in marked.grade(status=1)
    assert "test_typo.py" in marked.button("autograde", "ada", succeeds=False)
    assert stored(marked) == before and marked.scores() == FINAL
    assert marked.status()[-1] == f"{GRADE}  # the graders have changed"


@pytest.mark.parametrize(
    ("name", "added", "cause"),
    [
        (f"solutions/{HW}.py", b"x = '\xe9'", "is not UTF-8"),
        (f"solutions/{HW}.py", b"def (", "SyntaxError"),
        (f"autograder/graders/{HW}/inputs.py", b"import nunpy", "No module named 'nunpy'"),
    ],
)
def test_a_file_that_does_not_load_is_named_once_and_briefly(marked, name, added, cause):
    with (marked.root / name).open("ab") as file:
        file.write(added)
    said = marked.grade(status=1)
    assert said.count(name) == said.count(cause) == 1 and len(said.splitlines()) < 10, said


def test_an_emptied_gradebook_is_named_and_the_last_export_is_kept(marked):
    marked.export()
    (marked.root / "gradebook.db").write_bytes(b"")
    with pytest.raises(GrovelabError, match="Restore the gradebook"):
        marked.export()
    assert rows_of((marked.root / "grades.csv").read_text())["ada"]["score"] == "95.0"
    for command in ("status", "status --csv", f"report {HW}", f"grade {HW}"):
        assert "Restore the gradebook" in marked.grovelab(*command.split(), status=1)
    shutil.rmtree(marked.root / "grovelab-results" / HW)
    assert marked.status()[-1] == f"nbgrader generate_assignment {HW}"


def test_a_page_of_an_earlier_version_is_not_released_but_one_of_the_courses_own_is(marked):
    marked.button("generate_feedback")
    (marked.root / "feedback" / "ada" / HW / f"{HW}.html").write_text("<html>Score: 12")
    assert marked.status()[-1] == f"grovelab feedback {HW}"
    assert "out of date" in marked.button("release_feedback", succeeds=False)
    marked.configure("c.GenerateFeedback.exporter_class = 'nbconvert.HTMLExporter'")
    assert marked.status()[-1] == f"nbgrader release_feedback {HW}"


def test_a_grading_process_that_dies_replaces_no_result(marked, monkeypatch):
    def die(*_):
        raise EOFError

    before = stored(marked)
    marked.submit("bo", hours_late=-0.5)
    with monkeypatch.context() as patch:
        patch.setattr(pool._JudgeProcess, "grade", die)
        assert "any earlier result is kept (2)" in marked.grade("--force", status=1)
        marked.button("autograde", "ada", succeeds=False)
    assert stored(marked) == before and marked.scores() == FINAL | {"bo": None}
    marked.grade()
    assert marked.scores() == {"ada": 95, "bo": 95}


def test_a_gradebook_that_cannot_be_written_leaves_all_as_it_was(marked):
    before = stored(marked)
    marked.submit("ada", written="Another answer.")
    with sqlite3.connect(marked.root / "gradebook.db") as db:
        db.execute("CREATE TRIGGER t BEFORE UPDATE ON comment BEGIN SELECT RAISE(FAIL, 'no'); END")
    db.close()
    marked.button("autograde", "ada", succeeds=False)
    assert stored(marked) == before


def test_an_enrolled_id_that_differs_only_in_case_is_named(marked):
    with marked.gradebook() as gradebook:
        gradebook.add_student("ADA")
    assert "ADA: would export as 0, but may be the one who handed in as ada." in marked.grade()


def test_nbgrader_autograde_respects_the_lock(marked):
    before = stored(marked)
    with marked.room.lock(HW):
        done = marked.run("nbgrader", "autograde", HW, "--force", check=False)
    assert done.returncode == 1 and "already" in done.stderr and "Traceback" not in done.stderr
    assert stored(marked) == before


def test_lost_results_and_damaged_notebooks_are_made_again_and_send_nothing_back(marked):
    notebook = marked.autograded("ada")
    whole = notebook.read_bytes()
    notebook.chmod(0o644)
    notebook.write_bytes(whole[:5000])
    assert "graded 1 of 2" in marked.grade() and notebook.read_bytes() == whole

    shutil.rmtree(marked.root / "grovelab-results")
    shutil.rmtree(marked.root / "autograded")
    assert marked.scores() == {"ada": None, "bo": None}
    marked.submit("bo", NO_MARGINS, edit=lambda cells: cell(cells, EDGES).update(source="New."))
    assert "bo: Changed since it was marked: edges." in marked.grade()
    assert (marked.to_mark("ada"), marked.to_mark("bo")) == (set(), {EDGES})
    assert marked.scores() == {"ada": 95, "bo": None}
    assert float(marked.export()["bo"]["raw_score"]) == FINAL["bo"] - 5


def test_an_unreadable_resubmission_is_flagged_and_the_first_file_has_its_marks_again(marked):
    with marked.gradebook() as gradebook:
        gradebook.find_submission_notebook(HW, HW, "bo").flagged = True
        gradebook.db.commit()
    for student in FINAL:
        (marked.submit(student) / f"{HW}.ipynb").write_text('{"cells": [')
    marked.grade()
    assert marked.flagged() == {"ada", "bo"} and marked.scores() == {"ada": None, "bo": None}
    assert marked.status() == (2, 2, 2, 0, "jupyter lab  # Nbgrader > Formgrader")
    page = marked.feedback("ada")
    assert "not a zero" in page and "cut short" in page and "of 100" not in page

    marked.submit("ada", hours_late=-0.5)
    marked.submit("bo", NO_MARGINS)
    marked.grade()
    assert marked.scores() == FINAL and marked.to_mark("ada") == set()
    assert marked.flagged() == {"bo"}  # which a person raised
    assert "Marker's comment Good." in marked.feedback("ada")


def test_an_override_is_sent_back_when_its_code_is_replaced(marked):
    wrong = RIGHT | {"margins": "def margins(model, X, y):\n    raise ValueError"}
    marked.submit("bo", wrong)
    marked.grade()
    marked.mark("bo", HW, "check-margins", 6)
    assert marked.scores()["bo"] == FINAL["bo"] + 6
    page = marked.feedback("bo")
    assert "margins 6 of 10 This mark was set by a marker" in page and " 0 of 10" not in page

    with marked.gradebook() as gradebook:
        on_the_open_page = gradebook.find_grade("check-margins", HW, HW, "bo").id
    marked.submit("bo", wrong | {"margins": wrong["margins"].replace("Value", "Key")})
    assert "bo: Changed since it was marked: margins." in marked.button("autograde", "bo")
    assert marked.scores()["bo"] is None and marked.to_mark("bo") == {"check-margins"}
    with marked.gradebook() as gradebook:
        grade = gradebook.find_grade("check-margins", HW, HW, "bo")
        assert grade.manual_score == 6 and grade.id != on_the_open_page
    marked.mark("bo", HW, "check-margins", 6)
    assert marked.scores()["bo"] == FINAL["bo"] + 6


def second_looks(office):
    office.grovelab("report", HW)
    rows = rows_of((office.root / "reports" / f"{HW}.csv").read_text("utf-8"))
    return {student for student, row in rows.items() if row["attention"]}


def test_an_answer_in_an_added_cell_leaves_the_list_once_marked_and_returns_when_changed(marked):
    marked.submit("ada", edit=elsewhere("It is one half."))
    rival = marked.submit("bo", RIGHT | {"margins": "def margins(): return 1"}) / f"{HW}.ipynb"
    rival.rename(rival.with_stem("old"))
    marked.submit("bo")
    marked.grade()
    assert second_looks(marked) == {"ada", "bo"} and marked.flagged() == {"bo"}
    marked.mark("ada", HW, HALF, 6)
    with marked.gradebook() as gradebook:
        gradebook.find_submission_notebook(HW, HW, "bo").flagged = False
        gradebook.db.commit()
    assert second_looks(marked) == set() and marked.scores() == {"ada": 96, "bo": 95}

    marked.submit("ada", edit=elsewhere("It is one third."))
    assert "Changed since it was marked: half." in marked.grade("--force")
    assert marked.to_mark("ada") == {HALF} and marked.flagged() == set()


def test_what_is_tried_in_preview_reaches_no_student(office):
    path = office.root / "release" / HW / f"{HW}.ipynb"
    notebook = json.loads(path.read_bytes())
    cells = notebook["cells"]
    output = {"output_type": "stream", "name": "stdout", "text": "TRIED"}
    experiment = next(c for c in cells if c["cell_type"] == "code" and not c["metadata"])
    cells += [cell(cells, "answer-margins") | {"id": "copy"}, experiment | {"id": "scratch"}]
    for tried in (cell(cells, "answer-margins"), experiment, *cells[-2:]):
        tried |= {"source": "def margins(model, X, y):\n    return 'TRIED'", "outputs": [output]}
    cell(cells, HALF)["source"] = "TRIED"
    path.write_text(json.dumps(notebook))

    assert "as in Preview" in office.button("release_assignment", succeeds=False)
    office.submit("blank", {}, None)
    office.grade()
    assert "TRIED" not in office.autograded("blank").read_text() + office.feedback("blank")
    assert office.scores() == {"blank": 0}
    office.button("generate_assignment")
    assert "graded 0 of 1" in office.grade()


def test_work_after_the_deadline_and_the_feedback_counts_only_when_accepted(office):
    office.set_due_date(datetime(2020, 1, 2))
    office.collect("ada", NO_MARGINS, "2020-01-01 00:00:00")
    office.grade()
    office.mark_all("ada")
    office.button("generate_feedback")
    office.button("release_feedback")
    time.sleep(0.02)  # a file's date is coarser than the clock
    office.collect("ada", RIGHT, datetime.now(UTC).replace(tzinfo=None))
    assert office.scores() == {"ada": FINAL["bo"]}
    assert f"{GRADE} --accept ada" in office.grade()

    # Neither releasing again nor grading again lets it in.
    assert "is not counted" in office.feedback("ada")
    office.button("release_feedback")
    shutil.rmtree(office.root / "grovelab-results")
    assert "--accept ada" in office.button("autograde", "ada")
    assert office.scores() == {"ada": FINAL["bo"]}

    shutil.rmtree(office.root / "imports")
    assert "Put the work that was marked back" in office.grade("--force", status=1)
    assert office.scores() == {"ada": FINAL["bo"]}
    assert f"ada: {WITHOUT_MARGINS:g} -> 80" in office.grade("--accept", "ada")
    assert office.scores() == {"ada": 95}


def imported(office, uploads, *options):
    with zipfile.ZipFile(office.root / "uploads.zip", "w") as archive:
        for name, code in uploads.items():
            archive.writestr(name, json.dumps(samples.notebook(HW, code, "Because.")))
    office.grovelab("import", HW, "uploads.zip", *options)


def test_a_late_upload_to_canvas_after_the_feedback_counts_only_when_accepted(marked):
    def scores():
        return {student: float(row["score"]) for student, row in marked.export().items()}

    with marked.gradebook() as gradebook:
        gradebook.update_or_create_student("ada", lms_user_id="1")
        gradebook.update_or_create_student("bo", lms_user_id="2")
    marked.button("generate_feedback")
    imported(marked, {f"ada_1_7_{HW}.ipynb": NO_MARGINS, f"bo_LATE_2_8_{HW}.ipynb": RIGHT})
    assert f"{GRADE} --accept bo" in marked.grade()
    assert scores() == {"ada": FINAL["bo"], "bo": FINAL["bo"]}
    marked.grade("--accept", "bo")
    assert scores()["bo"] == 95


def test_the_same_file_uploaded_again_after_the_feedback_can_still_be_regraded(office):
    def upload(time):
        (office.root / "roster.csv").write_text(
            "Identifier,Full name,Grade,Maximum Grade,Last modified (submission)\n"
            f'Participant 1,Ada,,100.00,"{time}"\n'
        )
        uploads = {f"Ada_1_assignsubmission_file/{HW}.ipynb": RIGHT}
        imported(office, uploads, "--roster=roster.csv", "--timezone=UTC")

    office.set_due_date()
    upload("Friday, 4 January 2030, 3:10 PM")
    office.grade()
    office.button("generate_feedback")
    upload("Monday, 4 January 2100, 3:10 PM")
    assert "--accept ada" in office.grade("--force")
    assert office.export()["ada"]["timestamp"] == "2030-01-04 15:10:00"


def test_late_work_counts_before_the_feedback_is_released_or_within_an_extension(marked):
    marked.button("generate_feedback")
    marked.button("release_feedback", "bo")
    marked.submit("ada", NO_MARGINS, hours_late=5)
    marked.submit("bo", RIGHT, hours_late=5)
    assert marked.scores() == FINAL | {"ada": None}
    with marked.gradebook() as gradebook:
        gradebook.grant_extension(HW, "bo", hours=6)
    marked.grade()
    assert marked.scores() == {"ada": FINAL["bo"], "bo": 95}


def test_the_deadline_is_stated_in_local_time_and_an_extension_lifts_the_penalty(marked):
    marked.configure("c.LateSubmissionPlugin.penalty_method = 'zero'")
    marked.set_due_date(f"{DUE:%Y-%m-%d} 07:58:40 Asia/Seoul")
    in_seoul = {"env": {"TZ": "Asia/Seoul"}}
    said = marked.run("grovelab", "grade", HW, **in_seoul).stdout
    due = "Due Thu 2030-01-10 07:58 KST (22:58 UTC)"
    assert due in said and "ada: 1 min 20 s, penalty 95" in said
    marked.run("grovelab", "report", HW, **in_seoul)
    assert due in (marked.root / "reports" / f"{HW}.html").read_text("utf-8")
    assert " 0 of 100 final" in marked.feedback("ada")
    with marked.gradebook() as gradebook:
        gradebook.grant_extension(HW, "ada", minutes=2)
    assert "95 of 100 final" in marked.feedback("ada")
    assert marked.scores() == {"ada": 95, "bo": 0}


@pytest.mark.parametrize(
    ("seconds", "text"),
    [(0.2, "1 s"), (80, "1 min 20 s"), (3600, "1 h"), (3661, "1 h 1 min"), (183_600, "2 d 3 h")],
)
def test_lateness_is_legible(seconds, text):
    assert duration(seconds) == text
