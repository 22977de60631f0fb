import json

import pytest

from tools import samples

HW = "hw4_adaboost"
# Ada has 99.5, Bo unmarked answers, Cy an unreadable file, Di 0; Ed handed nothing in.
CANVAS = (
    "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (7),HW 4: AdaBoost (9),Final Score\n"
    ",,,,,Muted,Manual Posting,\n"
    "    Points Possible,,,,,10.00,100.00,(read only)\n"
    '"Lovelace, Ada",11,007,ada,"A\nand ""B""",5.50,{},55.00\n'
    '"Bo, 보",12,,bo,A,,{},\n'
    "Cy,13,,cy,A,,,\n"
    "Di,14,,di,A,,{},\n"
    "Ed,15,,ed,A,,,"
)
BLANK = CANVAS.format("", "", "")
ENGLISH = (
    '\ufeffIdentifier,"Full name","Email address",Status,Grade,"Maximum grade",'
    '"Grade can be changed","Last modified (submission)","Last modified (grade)"\n'
    '"Participant 71","Ada Lovelace",,"Submitted for grading",{},100.00,Yes,-,-\n'
    '"Participant 72","Ed",ed@uni.edu,"No submission",,100.00,Yes,-,-\n'
)
GERMAN = (
    "ID,Vollständiger Name,ID-Nummer,Status,Bewertung,Bestwertung,Bewertung kann geändert werden\n"
    'Teilnehmer/in71,A. L.,ada,Zur Bewertung abgegeben,{},"100,00",Ja\n'
    'Teilnehmer/in72,Ed,5,Keine Abgabe,,"100,00",Ja\n'
)
KOREAN = "식별자,이름,상태,성적,최대 성적,변경 가능\r\n참여자 71,Lovelace Ada,제출,{},100,예\r\n"


def notebook(code, written=None):
    return json.dumps(samples.notebook(HW, code, written))


def mark_answers(instructor, student, lost=0.0, extra=None):
    with instructor.course.gradebook() as gradebook:
        grades = gradebook.find_submission_notebook(HW, HW, student).grades
        questions = [grade for grade in grades if grade.needs_manual_grade]
        for grade in questions:
            grade.manual_score, grade.needs_manual_grade = grade.max_score, False
        questions[0].manual_score -= lost
        questions[0].extra_credit = extra
        gradebook.db.commit()


@pytest.fixture(scope="module")
def graded(new_instructor):
    instructor = new_instructor()
    files = {
        f"lovelaceada_11_1_{HW}-1.ipynb": notebook(samples.answers(HW), "Because."),
        "bo보_LATE_12_2_hw.ipynb": notebook({}, "Because."),
        "cy_13_3_hw.pdf": "%PDF",
        "di_14_4_hw.ipynb": notebook({}),
        "gone_16_5_hw.ipynb": notebook({}),
    }
    instructor.take(files, roster=BLANK)
    instructor.run("grade", HW, "--jobs", "1")
    mark_answers(instructor, "ada", lost=0.5)
    return instructor


def test_fills_only_finished_marks_and_names_everyone_else(graded):
    said, written = graded.export(BLANK)
    assert written.decode() == CANVAS.format("99.50", "", "0.00")
    assert 'marks for 2 of 5 students in Canvas\'s column "HW 4: AdaBoost (9)"' in said
    assert "--partial (1):\n  Bo, 보" in said
    assert "NO MARK (1):\n  Cy (Canvas id 13): The submission has no notebook" in said
    assert "no submission (1):\n  Ed" in said
    assert "NO ROW (1):\n  gone-16" in said
    assert graded.export(BLANK, "--partial")[1].decode() == CANVAS.format("99.50", "0.00", "0.00")


def test_cells_that_hold_something(graded):
    said, written = graded.export(CANVAS.format('"80"', "3", "EX"))
    assert written.decode() == CANVAS.format('"99.50"', "3", "EX")
    assert "80 -> 99.50" in said
    assert "(Canvas id 12), still 3" in said
    assert "(Canvas id 14), still EX" in said


@pytest.mark.parametrize(
    ("template", "mark", "encoding"),
    [
        (ENGLISH, "99.50", "utf-8"),
        (ENGLISH.replace(",", ";").replace(".00", ",00"), "99.50", "utf-8"),
        (GERMAN, '"99,50"', "utf-8"),
        (GERMAN, '"99,50"', "cp1252"),
        (KOREAN, "99.50", "cp949"),
        ("Student\tID\thw4 (9)\r\nPoints Possible\t\t100\r\nA\t11\t{}\r\n", "99.50", "utf-16"),
        (
            "\ufeffsep=;\r\nGrades;;;;\r\n;;;;\r\nLastName;FirstName;ID;SIS User ID;hw4 (9);;\r\n"
            "Points Possible;;;;100,00;;\r\nL;A; 011 ;1,2E+11;{};;\r\n;;;;;;\r\n",
            "99,50",
            "utf-8",
        ),
    ],
)
def test_only_the_mark_changes(graded, template, mark, encoding):
    _, written = graded.export(template.format("").encode(encoding), "--encoding", encoding)
    assert written == template.format(mark).encode(encoding)


def test_a_row_cut_short_is_filled_in_the_right_column(graded):
    start = 'Student,ID,Section,hw4 (9)\nPoints Possible,,,100\nAda,"11"'
    assert graded.export(start)[1].decode() == f"{start},,99.50"


def test_another_maximum_is_refused_or_scaled(graded):
    twenty = CANVAS.replace("100.00", "20.00")
    said, _ = graded.export(twenty.format("", "", ""), status=1)
    assert "out of 100, and Canvas's of 20. Give --scale" in said
    said, written = graded.export(twenty.format("", "", ""), "--scale")
    assert written.decode() == twenty.format("19.90", "", "0.00")
    assert "scaled" in said


def test_an_unclear_column_must_be_named(graded):
    two = CANVAS.replace("Quiz", "Homework 4 quiz").replace("AdaBoost", "code")
    said, _ = graded.export(two.format("", "", ""), status=1)
    assert "Homework 4 quiz (7)\n  HW 4: code (9)" in said
    for name in ("9", "hw 4: Code", "HW 4: code (9)"):
        _, written = graded.export(two.format("", "", ""), "--column", name)
        assert written.decode() == two.format("99.50", "", "0.00")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (BLANK.replace(",12,", ",1.2E+5,"), "Line 6: the ID of Bo, 보 is '1.2E+5'"),
        (BLANK.replace(",12,", ",11,"), "Lines 4 and 6 are both for"),
        (BLANK.replace("Cy,13,,cy,A,,,", "Cy,13,,cy,A,5,5,,x"), "more cells than the header"),
        (BLANK.replace("Cy,", '"Cy,'), "Line 7 has a quotation mark"),
        (BLANK.replace("Points Possible", ""), '"Points Possible" row is missing'),
        (BLANK.replace("100.00", '"1,000"'), "can be read two ways"),
        (BLANK.replace("100.00", "0.00"), "a plain number above 0"),
        (BLANK.replace("HW 4", "HW 40"), "Give --column"),
        (BLANK.encode("cp949"), "--encoding"),
        (ENGLISH.format("").replace("100.00", "Pass"), "graded in points"),
        ("First name,Last name,Assignment: hw4 (Real)\nA,L,-\n", "neither a Canvas"),
        (b"PK\x03\x04", "workbook"),
        (b"", "neither a Canvas"),
    ],
)
def test_refusals(graded, content, message):
    assert message in graded.export(content, status=1)[0]


def test_never_overwrites_the_grade_file(graded):
    source = graded.file(BLANK)
    (graded.root / "alias.csv").symlink_to(source)
    assert "overwrite" in graded.run("export", HW, source, "-o", "alias.csv", status=1)
    assert source.read_bytes() == BLANK.encode()


def test_blind_moodle_marking_through_a_resubmission(instructor):
    sheet = (
        "ID,Status,Bewertung,Bestwertung,Änderbar,Zuletzt geändert\n"
        'Teilnehmer/in5,Abgegeben,{},"100,00",Ja,-\nTeilnehmer/in6,Abgegeben,,"100,00",Ja,-\n'
    )
    blank, name = sheet.format(""), "Teilnehmerin_5_assignsubmission_file/hw.ipynb"

    def exported():
        said, written = instructor.export(blank)
        return said, written.decode()

    instructor.take({name: notebook({})}, roster=blank)
    instructor.run("grade", HW, "--jobs", "1")
    assert exported()[1] == sheet.format('"0,00"')

    instructor.take({name: notebook(samples.answers(HW), "Because.")})
    said, written = exported()
    assert "A newer submission is not graded yet" in said
    assert written == blank
    assert "anonymous-5: 0 -> " in instructor.run("grade", HW, "--jobs", "1")
    mark_answers(instructor, "anonymous-5", extra=3)
    said, written = exported()
    assert written == sheet.format('"100,00"')
    assert "Moodle ignores more (1)" in said

    anothers = blank.replace("in5", "in15").replace("in6", "in16")
    assert "is this another's?" in instructor.export(anothers, status=1)[0]


def test_a_moodle_row_under_another_name_needs_the_same_address(instructor):
    def sheet(ada, ed, mark=""):
        text = ENGLISH.replace('"Ada Lovelace",', f"{ada},ada@uni.edu")
        return text.replace('"Ed"', ed).format(mark)

    blank = notebook({})
    instructor.take({"Ada_71_assignsubmission_file/hw.ipynb": blank}, roster=sheet("Ada", "Ed"))
    instructor.take({"Team Oak_72_assignsubmission_file/hw.ipynb": blank})
    instructor.run("grade", HW, "--jobs", "1")
    said, written = instructor.export(sheet("Countess", "Ed"))
    assert written.decode() == sheet("Countess", "Ed", "0.00")
    assert "Imported under another name (1):\n  Ed (participant 72): Team Oak" in said
