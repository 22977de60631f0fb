"""`mark --export` and `--import`, with the sheet as people and spreadsheets send it back."""

import csv
import io
import stat

import pytest

from classroom.office import HW, QUESTIONS
from grovelab.classroom.team import SHARED_MODE, use_personal_umask
from grovelab.errors import GrovelabError
from grovelab.marking.answers import read_answers
from grovelab.marking.sheet_reading import read_sheet

PICTURE = "iVBORw0KGgo="


def export(office, name="sheet.csv"):
    office.grovelab("mark", HW, "--export", name)
    with (office.root / name).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def as_csv(rows, columns=None, **dialect):
    text = io.StringIO()
    writer = csv.DictWriter(text, columns or list(rows[0]), extrasaction="ignore", **dialect)
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def send_back(office, rows, *options, status=0, encoding="utf-8-sig"):
    (office.root / "back.csv").write_bytes(as_csv(rows).encode(encoding))
    return office.grovelab("mark", HW, "--import", "back.csv", *options, status=status)


def cats(rows):
    return [row for row in rows if row["answer"] == "x<t"]


def given(office):
    room = office.room
    with room.gradebook() as gradebook:
        return {
            (answer.student, answer.question): (answer.score, answer.comment, answer.marker)
            for answer in read_answers(room, gradebook, HW)
            if answer.cell.is_by_hand
        }


def test_a_sheet_has_what_a_marker_needs_and_no_name(office):
    office.mark("ann", HW, "question-half", 3)
    rows = export(office)
    assert [row["question"] for row in rows] == ["half"] * 2 + ["edges"] * 3 + ["noise"] * 3
    half = cats(rows)[0]
    assert (half["out_of"], half["score"], half["comment"], half["note"]) == ("6", "", "", "")
    assert "[1] (b) it can return later" in half["rubric"] and "{#" not in half["rubric"]
    assert "Prove that" in half["prompt"] and "Let the old weights" in half["model_answer"]
    assert not any(name in row["id"] for row in rows for name in ("ann", "bob", "cat"))
    assert stat.S_IMODE((office.root / "sheet.csv").stat().st_mode) == 0o600


def test_a_shared_courses_sheet_is_the_groups_only_inside_it(office):
    office.root.chmod(SHARED_MODE)
    for name, mode in {"sheet.csv": 0o660, "../sheet.csv": 0o600}.items():
        export(office, name)
        assert stat.S_IMODE((office.root / name).stat().st_mode) == mode
    use_personal_umask()


def test_work_that_cannot_be_shown_is_left_out_by_name(office):
    office.submit("ann", written="Not graded yet.")
    office.autograded("bob").write_text("{")
    said = office.grovelab("mark", HW, "--export", "sheet.csv")
    assert "Answers to mark: 3." in said and "  ann: " in said and "  bob: " in said


def test_marks_come_back_in_parts_and_twice(office):
    rows = [row | {"score": "4.5", "comment": "- 좋아요"} for row in export(office)]
    cats(rows)[0]["marker"] = "Tutor 1"
    assert "Marks saved: 3." in send_back(office, cats(rows)[::-1], "--marker", "Tutor 2")
    said = send_back(office, rows, "--encoding", "cp949", encoding="cp949")
    assert "Marks saved: 6. Already there: 3." in said
    marks = given(office)
    assert marks["cat", "half"] == (4.5, "- 좋아요", "Tutor 1")
    assert marks["cat", "edges"][2] == "Tutor 2"
    assert marks["ann", "half"][2].startswith("back.csv, imported by ")
    assert office.scores() == {"ann": 93.5, "bob": 93.5, "cat": 93.5, "dan": 80}
    assert "no sheet was written" in office.grovelab("mark", HW, "--export", "next.csv")
    assert not (office.root / "next.csv").exists()


def test_a_bad_row_is_refused_and_the_rest_go_in(office):
    rows = export(office)
    half, edges, noise = cats(rows)
    office.mark("cat", HW, "question-noise", 1)
    unknown = {"id": f"{HW}-{'0' * 12}-{'0' * 16}-new-of6", "score": 1}
    twice = [rows[0] | {"score": 1}, rows[0] | {"score": 2}]
    filled = [half | {"score": 6.5}, edges | {"score": 0}, noise | {"score": 7}, unknown, *twice]
    assert send_back(office, [*filled, rows[1]], status=1).splitlines() == [
        "Marks saved: 1. Already there: 0. Rows left empty: 1.",
        "",
        "NOT SAVED (5):",
        "  Row 2: Its score, 6.5, is not between 0 and 6.",
        "  Row 4: It gives 7, but since the sheet was made someone in the formgrader gave 1, "
        "which stands. That is cat's answer to noise.",
        "  Row 5: There is no such answer in the gradebook.",
        "  Row 6: Row 7 gives the same answer another score or comment.",
        "  Row 7: Row 6 gives the same answer another score or comment.",
    ]
    scores = {key: mark[0] for key, mark in given(office).items()}
    assert scores == {("cat", "edges"): 0, ("cat", "noise"): 1}
    assert "is for hw4_adaboost, not hw1_trees" in office.grovelab(
        "mark", "hw1", "--import", "back.csv", status=1
    )


def test_of_two_sheets_that_disagree_the_first_stands(office):
    half = cats(export(office))[0]
    send_back(office, [half | {"score": 2, "marker": "Tutor 1"}])
    assert "Tutor 1 gave 2, which stands" in send_back(office, [half | {"score": 3}], status=1)
    assert given(office) == {("cat", "half"): (2, "", "Tutor 1")}


def test_an_answer_that_changes_is_refused_and_comes_again_with_the_reason(office):
    half, edges, _ = cats(export(office))
    send_back(office, [half | {"score": 2, "comment": "Too short."}])
    office.submit("cat", written="Longer.")
    office.grade()
    assert "Row 2: The answer has changed" in send_back(office, [edges | {"score": 1}], status=1)
    again = next(row for row in export(office, "next.csv") if row["answer"] == "Longer.")
    assert again["note"] == (
        'The answer has changed since it was marked. It had 2. Its comment will be dropped: "Too '
        'short."'
    )
    assert "Marks saved: 1." in send_back(office, [again | {"score": 2, "marker": "T"}])
    assert given(office) == {("cat", "half"): (2, "", "T")}


def test_an_empty_cell_keeps_a_comment_and_a_score_is_for_the_points_shown(office):
    office.mark("cat", HW, "question-half", None, "See me.")
    half, edges, _ = cats(export(office))
    office.set_points({"question-edges": 14})
    said = send_back(office, [row | {"score": 5, "marker": "T"} for row in (half, edges)], status=1)
    assert "Row 3: It is out of 7, but the question is now worth 14." in said
    office.grade()
    assert given(office) == {("cat", "half"): (5, "See me.", "T")}


def test_answers_stay_text_and_fit_a_cell(office):
    def write(cells):
        half, edges, noise = (next(c for c in cells if c["id"] == name) for name in QUESTIONS)
        half["source"] = "=1+1 <b>\n![plot](attachment:a.png)"
        half["attachments"] = {"a.png": {"image/png": PICTURE}}
        code = {"cell_type": "code", "metadata": {}, "source": "print(3)"}
        printed = {"output_type": "stream", "name": "stdout", "text": "3\n"}
        cells.insert(cells.index(half) + 1, code | {"outputs": [printed]})
        edges["source"], noise["source"] = "1/2", "so 🌳" * 8000

    def misplace(cells):
        cells.append({"cell_type": "markdown", "metadata": {}, "source": "My answers are here."})

    office.submit("eve", edit=write)
    office.submit("fay", written=None, edit=misplace)
    office.submit("gus", written="See the end.", edit=misplace)
    (office.submit("hal", written="See the photo.") / "hal.jpg").write_bytes(b"picture")
    cites = "It is all in proof.pdf. " * 9
    (office.submit("ivy", written=cites) / "proof.pdf").write_bytes(b"proof")
    office.grade()
    notes = {row["answer"]: row["note"] for row in export(office)}
    assert "has a picture" in notes["'=1+1 <b>\n[picture]\n\nprint(3)\n\n[output]\n3"]
    assert notes["'1/2"] == ""
    assert "may be elsewhere" in notes["My answers are here."]
    assert "See the end.\n\n[written elsewhere in the submission]\nMy answers are here." in notes
    assert "in a file" in notes["See the photo."] and "in a file" in notes[cites]
    long = max(notes, key=len)
    assert "cut short" in notes[long] and 30_000 < len(long.encode("utf-16-le")) / 2 <= 32_767


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("mine.csv", "may hold someone's marks"),
        (f"source/{HW}/sheet.csv", "Students get files from source/"),
        (f"release/{HW}/sheet.csv", "Students get files from release/"),
        ("sheet.xlsx", "ends in .csv"),
        ("nowhere/sheet.csv", "No such file or folder"),
    ],
)
def test_export_refuses_a_bad_place(office, name, cause):
    (office.root / "mine.csv").write_text("marks")
    assert cause in office.grovelab("mark", HW, "--export", name, status=1)
    assert (office.root / "mine.csv").read_text() == "marks"
    assert [path.name for path in office.root.rglob("sheet.*")] == []


ONE, TWO = (f"{HW}-{key * 12}-{'1' * 16}-new-of7" for key in "01")
ROWS = [
    {"answer": 'a, "b";\nc', "id": ONE, "score": "4.5", "comment": "Good, but\nshort; é"},
    {"answer": "'=1", "id": TWO, "score": "0", "comment": "="},
]
CLEAN = as_csv(ROWS)
BACKWARDS = ["comment", "score", "id"]


@pytest.fixture
def read(tmp_path):
    def read(content, encoding="utf-8"):
        path = tmp_path / "sheet.csv"
        path.write_bytes(content.encode(encoding) if isinstance(content, str) else content)
        return read_sheet(path, encoding)

    return read


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("\ufeff" + CLEAN, "utf-8"),
        (CLEAN, "cp1252"),
        (as_csv(ROWS, delimiter="\t"), "utf-16"),
        ("sep=;\r\n" + as_csv(ROWS, delimiter=";").replace("4.5", "4,50"), "utf-8"),
        (CLEAN.replace("4.5", '"4,5"'), "utf-8"),
        (CLEAN.replace("4.5", "\uff14\uff0e\uff15").replace(" é", "\xa0e\u0301"), "utf-8"),
        (as_csv(ROWS, BACKWARDS, lineterminator="\n", quoting=csv.QUOTE_ALL), "utf-8"),
        (f"Table 1\n,,,\n{CLEAN},,,\r\n".replace("id,score", "ID , Score"), "utf-8"),
        (as_csv(ROWS[:1]) + "\ufeff" + as_csv(ROWS[1:], BACKWARDS), "utf-8"),
        (CLEAN.replace(",0,=", ",-0.00,'=").replace(ONE, ONE.upper()).rstrip(), "utf-8"),
    ],
)
def test_a_sheet_is_read_however_it_was_saved(read, text, encoding):
    assert [(str(e.id), str(e.score), e.comment, e.fault) for e in read(text, encoding)] == [
        (ONE, "4.5", "Good, but\nshort; é", ""),
        (TWO, "0.0", "=", ""),
    ]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (f"{ONE},05-Jul,\n", "'05-Jul', is not a plain number"),
        (f"{ONE},nan,\n", "not a plain number"),
        (f"{ONE},50%,\n", "not a plain number"),
        (f"{ONE},,Good\n", "a comment, but no score"),
        (f"{ONE},4,#NAME?\n", "for a formula"),
        (f"{ONE},4,#¿NOMBRE?\n", "for a formula"),
        (f"{ONE},4,??? ??\n", "lost letters"),
        (f"{ONE},4,5\n", "If its score is 4.5"),
        (f"{ONE},4,Good, but short\n", "more cells than the header"),
        (f"{ONE},4", "ends in the middle"),
        (",31.5,\n", "It has no id"),
        ("1.2E+11,4,\n", "'1.2E+11', is not one that"),
    ],
)
def test_a_doubtful_row_is_named_as_the_spreadsheet_numbers_it(read, row, cause):
    good, doubtful = read(f'id,score,comment\n{TWO},1,"Why??\n#1!"\n\n{row}')
    assert not good.fault and doubtful.row == 4 and cause in doubtful.fault


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"PK\x03\x04", "workbook"),
        (CLEAN.encode("cp1252"), "--encoding cp1252, cp949"),
        (b"", "no header"),
        ("id,score,comment\n", "no rows"),
        ("id,score,comment,score\n", "2 columns called score"),
        ("id,score,remarks\n", "0 columns called comment"),
        (CLEAN.partition("but")[0], "quotation mark"),
    ],
)
def test_an_unreadable_sheet_is_refused_whole(read, content, cause):
    with pytest.raises(GrovelabError, match=f"sheet.csv: .*{cause}.*Nothing was imported"):
        read(content)
