"""The feedback zip, as each LMS would share it out."""

import ast
import io
import json
import os
import shutil
import sys
import zipfile

import nbformat
import pytest
from markdown_it import MarkdownIt

from courses import SampleCourse, run
from lms.uploads import CanvasSubmission, canvas_upload, moodle_upload
from tools import samples

HW = "hw4_adaboost"
QUESTIONS = ("question-half", "question-edges", "question-noise")
TYPED = "if x[0]<t:\n````\n<img src=x> $a$ \\(b\\) [c](javascript:d)\n```\nraise SystemExit(3)"
COMMENT = "x<threshold go left\rand gain>0"
WRONG = {"stump_weight": "def stump_weight(error):\n    return error"}
BLANK = json.dumps(samples.notebook(HW, {}))
ANSWERED = json.dumps(samples.notebook(HW, WRONG, TYPED))


def zipped(name, text):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        archive.writestr(name, text)
    return data.getvalue()


# By user id: how the download's names begin, and the files by their ids.
CANVAS = {
    11: ("kimminsu", {101: ("report.pdf", "%PDF"), 102: ("12_103_link.ipynb", ANSWERED)}),
    12: ("kimminsu_LATE", {103: (f"{HW}.py", WRONG["stump_weight"])}),
    13: ("김민준", {104: ("과제.ZIP", zipped("hw.ipynb", BLANK))}),
    14: ("de_la_cruz", {105: ("hw.ipynb", ANSWERED), 106: ("hw.html", "<p>")}),
    15: ("team_1", {107: ("hw.ipynb.txt", BLANK)}),
    16: ("cutshort", {108: ("hw.ipynb", BLANK[:900])}),
    17: ("pdf", {109: ("hw.pdf", "%PDF")}),
    18: ("unmarked", {110: ("hw.ipynb", ANSWERED)}),
    19: ("excused", {111: ("hw.ipynb", BLANK)}),
}
DOWNLOAD = {
    f"{start}_{user}_{id}_{name}": content
    for user, (start, files) in CANVAS.items()
    for id, (name, content) in files.items()
}
# User 1 has a name that the group's begins with, and 20 is in that group.
SHEET = "Student,ID,SIS Login ID,hw4 (9)\nPoints Possible,,,100\nTeam,1,s1,\n" + "".join(
    f"{start.removesuffix('_LATE')},{user},s{user},{'EX' * (user == 19)}\n"
    for user, (start, _) in CANVAS.items()
).replace("team_1", "Ivy")
SUBMISSIONS = {
    user: CanvasSubmission({id: name for id, (name, _) in files.items()}, "", [20] * (user == 15))
    for user, (_, files) in CANVAS.items()
}


def page_of(instructor, student):
    return instructor.root / "feedback" / student / HW / f"{HW}.html"


def export(instructor, sheet, *options):
    """What it said, and where the zip would be."""
    said = instructor.run("export", HW, instructor.file(sheet), "-o", "out.csv", *options)
    return said, instructor.root / "out-feedback.zip"


def uploaded_to_canvas(instructor, *options):
    said, archive = export(instructor, SHEET, *options)
    received, ignored = canvas_upload(archive, SUBMISSIONS, ["team", "team_1", "user"])
    assert ignored == []
    return said, received


def mark_answers(instructor, student):
    for question in QUESTIONS:
        instructor.course.mark(student, HW, question, 0, COMMENT)


@pytest.fixture(scope="module")
def graded(new_instructor):
    instructor = new_instructor()
    instructor.take(DOWNLOAD, roster=SHEET.replace("Team,1,s1,\n", ""))
    instructor.run("grade", HW, "--jobs", "1")
    mark_answers(instructor, "s11")
    mark_answers(instructor, "s12")
    mark_answers(instructor, "s14")
    return instructor


@pytest.fixture
def canvas(graded, tmp_path):
    return type(graded)(SampleCourse(shutil.copytree(graded.root, tmp_path / "course")))


def test_each_canvas_student_gets_their_own_in_a_form_that_suits_its_name(canvas, tmp_path):
    said, received = uploaded_to_canvas(canvas)
    assert {user: list(files) for user, files in received.items()} == {
        11: ["12_103_link.ipynb"],
        12: [f"{HW}.py"],
        13: ["과제.ZIP"],
        14: ["hw.html"],
        15: ["hw.ipynb.txt"],
        20: ["hw.ipynb.txt"],
        16: ["hw.ipynb"],
    }
    got = {user: next(iter(files.values())) for user, files in received.items()}
    page = {user: page_of(canvas, f"s{user}").read_bytes() for user in range(11, 17)}
    saved = f"{HW}-feedback.html"

    notebook = nbformat.reads(got[11].decode(), 4)
    nbformat.validate(notebook)
    (opener,) = (cell.source for cell in notebook.cells if cell.cell_type == "code")
    for user, program in (11, opener), (12, got[12].decode()):
        (tmp_path / "program.py").write_text(program, "utf-8")
        run(sys.executable, "program.py", cwd=tmp_path)
        assert (tmp_path / saved).read_bytes() == page[user]
    assert "Your mark is 0 of 100 (final)" in got[12].decode()
    assert zipfile.ZipFile(io.BytesIO(got[13])).read(saved) == page[13]
    assert got[14] == page[14]
    assert "s15" in got[15].decode()
    assert b"that is not a zero" in got[16]

    assert "out-feedback.zip: feedback for 6" in said
    assert f"BY HAND (1):\n  pdf (Canvas id 17): feedback/s17/{HW}/{HW}.html" in said
    assert page_of(canvas, "s17").exists()


def test_what_was_typed_stays_text_in_a_notebook_and_a_script(canvas):
    canvas.course.mark("s12", HW, QUESTIONS[0], 0, f"{TYPED}\r{TYPED}\x00\n# coding: x")
    _, received = uploaded_to_canvas(canvas)
    cells = json.loads(received[11]["12_103_link.ipynb"])["cells"]
    prose = [cell["source"] for cell in cells if cell["cell_type"] == "markdown"]
    blocks = [block for source in prose for block in MarkdownIt().parse(source)]
    fenced = [block.content for block in blocks if block.type == "fence"]
    assert fenced.count(f"{TYPED}\n") == 3
    assert any("A small call that fails" in text for text in fenced)
    assert not any("<img" in block.content for block in blocks if block.type != "fence")

    script = received[12][f"{HW}.py"]
    assert b"SystemExit" in script and "SystemExit" not in ast.dump(ast.parse(script))


def test_a_provisional_page_waits_with_its_mark_and_is_not_even_made(canvas):
    _, received = uploaded_to_canvas(canvas)
    assert 18 not in received and not page_of(canvas, "s18").exists()
    _, received = uploaded_to_canvas(canvas, "--partial")
    assert b"so far" in received[18]["hw.ipynb"] and 19 not in received


def test_a_page_is_made_afresh_or_left_out_but_never_stale(canvas):
    uploaded_to_canvas(canvas)
    canvas.course.mark("s14", HW, QUESTIONS[0], 3, "Second thoughts.")
    canvas.course.mark("s12", HW, QUESTIONS[0], 3)
    (canvas.root / "autograded/s12" / HW / f"{HW}.ipynb").write_text("{")
    (canvas.root / "submitted/s11" / HW / "newer.py").write_text("x = 1")
    said, received = uploaded_to_canvas(canvas)
    assert b"Second thoughts." in received[14]["hw.html"]
    assert received.keys().isdisjoint({11, 12})
    assert f"grovelab feedback {HW}` (1):\n  kimminsu (Canvas id 12)" in said


@pytest.mark.parametrize("option", ["--feedback", "--no-feedback"])
def test_late_work_is_held_back_once_feedback_has_gone_into_the_zip(canvas, option):
    _, archive = export(canvas, SHEET, option)
    assert archive.exists() == (option == "--feedback")
    canvas.take({"kimminsu_LATE_11_200_right.ipynb": BLANK})
    assert ("--accept s11" in canvas.run("grade", HW, "--jobs", "1")) == archive.exists()
    if archive.exists():
        export(canvas, SHEET)
        received, _ = canvas_upload(archive, {11: CanvasSubmission({200: "right.ipynb"})})
        assert b"too late to be counted" in received[11]["right.ipynb"]


def test_an_import_that_kept_no_file_ids_exports_its_marks_and_says_what_to_do(canvas):
    register = canvas.root / "imports" / HW / "canvas.json"
    entries = json.loads(register.read_bytes())
    for entry in entries.values():
        del entry["attachments"]
    register.write_text(json.dumps(entries))
    (canvas.root / "out-feedback.zip").write_text("of an earlier export")
    said, archive = export(canvas, SHEET)
    assert "marks for 5" in said and "import Canvas's zip again" in said
    assert not archive.exists() and not (canvas.root / "feedback").exists()
    assert "0 new, 0 replaced" in canvas.take(DOWNLOAD)
    assert 11 in uploaded_to_canvas(canvas)[1]


def test_only_staff_can_read_the_zip(canvas, tmp_path):
    sheet, umask = canvas.file(SHEET), os.umask(0o022)
    try:
        canvas.root.chmod(0o2770)
        for folder, mode in (tmp_path, 0o600), (canvas.root, 0o660):
            canvas.run("export", HW, sheet, "-o", folder / "out.csv")
            assert (folder / "out-feedback.zip").stat().st_mode & 0o777 == mode
    finally:
        os.umask(umask)


def test_anonymous_canvas_ids_that_differ_by_case(instructor):
    instructor.take({"anon_Ab3xZ_7_hw.html": "", "anon_Ab3xZ_8_hw.ipynb": ANSWERED})
    instructor.take({"LATE_anon_ab3xz_9_hw.html": "", "LATE_anon_ab3xz_10_hw.ipynb": ANSWERED})
    instructor.run("grade", HW, "--jobs", "1")
    submissions = {
        11: CanvasSubmission({7: "hw.html", 8: "hw.ipynb"}, "Ab3xZ"),
        12: CanvasSubmission({9: "hw.html", 10: "hw.ipynb"}, "ab3xz"),
    }
    received, _ = canvas_upload(export(instructor, SHEET, "--partial")[1], submissions)
    assert received == {
        11: {"hw.html": page_of(instructor, "anon_Ab3xZ").read_bytes()},
        12: {"hw.html": page_of(instructor, "anon_ab3xzx").read_bytes()},
    }


def test_moodle_gives_namesakes_their_own_and_nobody_a_groups(instructor):
    names = {71: "김민수", 72: "김민수", 73: "Ann_74_assignsubmission_file", 74: "Ed", 75: "Flo"}
    sheet = "Identifier,Full name,Email address,Grade,Maximum grade\n" + "".join(
        f"Participant {id},{name},p{id}@uni.edu,,100.00\n" for id, name in names.items()
    )
    download = {
        f"{names[id].replace('_', ' ')}_{id}_assignsubmission_file/hw.ipynb": BLANK
        for id in (71, 72, 73)
    }
    instructor.take(download, roster=sheet)
    instructor.take({"Team Oak_74_assignsubmission_file/hw.ipynb": BLANK})
    instructor.add_students(mailed={"email": "p75@uni.edu"})
    instructor.course.hand_in("mailed", HW, {})
    instructor.run("grade", HW, "--jobs", "1")
    said, archive = export(instructor, sheet)
    for parts_needed in (4, 5):
        assert moodle_upload(archive, {id: f"p{id}" for id in names}, parts_needed) == {
            user: {f"{HW}-feedback.html": page_of(instructor, user).read_bytes()}
            for user in ("p71", "p72", "p73")
        }
    assert "BY HAND (1):\n  Flo (participant 75): feedback/mailed/" in said
