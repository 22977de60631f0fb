import stat
import sys
import unicodedata
import zipfile

import pytest
from filelock import FileLock

from grovelab import limits
from grovelab.lms import download

HW = "hw4_adaboost"
CANVAS = "Student,ID,SIS User ID,SIS Login ID,Section,hw4 (9)\n    Points Possible,,,,,100.00\n"


def moodle(name, participant, file="hw.ipynb"):
    return f"{name}_{participant}_assignsubmission_file/{file}"


def worksheet(*people, time="-", status="Submitted for grading"):
    return (
        'Identifier,"Full name","Email address",Status,Grade,"Maximum Grade",'
        '"Grade can be changed","Last modified (submission)","Last modified (grade)"\n'
    ) + "".join(
        f'"Participant {key}","{name}",{email},"{status}",,100.00,Yes,"{time}",-\n'
        for key, name, email in people
    )


def test_canvas_download(instructor):
    said = instructor.take(
        {
            "lovelaceada_11_901_hw4_adaboost-1.ipynb": "a",
            "lovelaceada_11_902_x_12_903_notes.txt": "b",
            "김민수_LATE_12_904_2030_01_과제.ipynb": "c",
            "김민수_13_905_hw.py": "d",
            "20301234_14_text.html": "e",
            "LATE_anon_Ab3xZ_906_hw.ipynb": "f",
            "readme.txt": "g",
            "__MACOSX/._lovelaceada_11_901_hw.ipynb": "h",
        }
    )
    assert instructor.submitted() == {
        "lovelaceada-11": {"hw4_adaboost-1.ipynb": "a", "x_12_903_notes.txt": "b"},
        "김민수-12": {"2030_01_과제.ipynb": "c"},
        "김민수-13": {"hw.py": "d"},
        "20301234-14": {"text.html": "e"},
        "anon_Ab3xZ": {"hw.ipynb": "f"},
    }
    assert "Nobody's files, left out (1):\n  readme.txt" in said
    assert "no penalty here (2):\n  김민수 (Canvas id 12)\n  Anonymous" in said

    instructor.take({"kingada_11_950_hw.ipynb": "renamed since"}, assignment="hw1_trees")
    assert list(instructor.submitted("hw1_trees")) == ["lovelaceada-11"]


def test_a_numbered_canvas_group_is_not_a_user(instructor):
    instructor.take(
        {
            "team_1_52_907_hw.ipynb": "a",
            "team_2_LATE_53_908_hw.ipynb": "b",
            "team_12_54_text.html": "c",
            "parkada_55_909_20301234_hw.ipynb": "d",
            "kimbo_3_910_20301235_hw.ipynb": "e",
            "kimbo_3_911_notes.txt": "f",
        }
    )
    assert instructor.submitted() == {
        "team_1-52": {"hw.ipynb": "a"},
        "team_2-53": {"hw.ipynb": "b"},
        "team_12-54": {"text.html": "c"},
        "parkada-55": {"20301234_hw.ipynb": "d"},
        "kimbo-3": {"20301235_hw.ipynb": "e", "notes.txt": "f"},
    }


def test_a_roster_tells_a_canvas_group_from_a_user(instructor):
    roster = CANVAS + '"Park, Ada",1,,ada,A,\n"Kim, Bo",12,,bo,A,\n"Lee, Cy",52,,cy,A,\n'
    instructor.take({"team_12_52_907_hw.py": "a", "parkada_1_52_2030_hw.py": "b"}, roster=roster)
    assert instructor.submitted() == {"cy": {"hw.py": "a"}, "ada": {"2030_hw.py": "b"}}


def test_moodle_download_in_each_layout(instructor):
    instructor.take(
        {
            moodle("Ada Lovelace", 5, "sub/hw.ipynb"): "a",
            "Ada Lovelace_5_assignsubmission_onlinetext/onlinetext.html": "b",
            "unpacked\\अनु शर्मा_6_assignsubmission_file_\\hw.ipynb": "c",
            "Con_7_assignsubmission_file_Ada_5_assignsubmission_file_hw.ipynb": "d",
            moodle("Participant", 8): "e",
            moodle("$(*) ..", 9): "f",
        }
    )
    assert instructor.submitted() == {
        "ada_lovelace": {"sub/hw.ipynb": "a", "onlinetext/onlinetext.html": "b"},
        "अनु_शर्मा": {"hw.ipynb": "c"},
        "xcon": {"Ada_5_assignsubmission_file_hw.ipynb": "d"},
        "anonymous-8": {"hw.ipynb": "e"},
        "anonymous-9": {"hw.ipynb": "f"},
    }


def test_without_a_roster_moodle_names_last_and_namesakes_stay_apart(instructor):
    decomposed = unicodedata.normalize("NFD", "Zoë Müller")
    instructor.take({moodle(decomposed, 1): "z", moodle("김민수", 2): "a"}, assignment="hw1")
    instructor.take({moodle("김민수", 3): "b"}, assignment="hw1")
    assert set(instructor.submitted("hw1_trees")) == {"zoë_müller", "김민수", "김민수-3"}
    said = instructor.take({moodle("Zoë Müller", 11): "z", moodle("김민수", 12): "?"})
    assert set(instructor.submitted()) == {"zoë_müller", "김민수-12"}
    assert "Matched by name alone (1):\n  Zoë Müller" in said
    assert "Kept apart from another of the same name (1):\n  김민수" in said


def test_a_roster_tells_namesakes_apart_across_assignments(instructor):
    first = worksheet((1, "김민수", "ms@a.kr"), (2, "김민수", "ms@b.kr"))
    instructor.take({moodle("김민수", 1): "a"}, roster=first, assignment="hw1")
    second = worksheet((12, "김민수", "MS@a.kr"), (11, "김민수", "ms@b.kr"))
    instructor.take({moodle("김민수", 11): "b", moodle("김민수", 12): "a"}, roster=second)
    assert instructor.submitted("hw1_trees") == {"ms": {"hw.ipynb": "a"}}
    assert instructor.submitted() == {"ms": {"hw.ipynb": "a"}, "김민수-2": {"hw.ipynb": "b"}}


def test_only_personal_columns_of_a_worksheet_make_ids(instructor):
    roster = (
        "ID,Name,Abteilung,Matrikelnummer,Status,Bewertung,Bestwertung,Änderbar\n"
        "Teilnehmer/in1,Ada,Physik,4711,Abgegeben,,100,Ja\n"
        "Teilnehmer/in2,Bo,Physik,nicht bekannt,Entwurf,,100,Ja\n"
    )
    instructor.take({moodle("Ada", 1): "a", moodle("Bo", 2): "b"}, roster=roster)
    assert set(instructor.submitted()) == {"4711", "bo"}


def test_matches_the_gradebook_only_on_good_evidence(instructor):
    instructor.add_students(
        ada={},
        linked={"lms_user_id": "12"},
        named={"first_name": "Grace", "last_name": "Hopper"},
        other={"first_name": "Alan", "last_name": "Turing", "lms_user_id": "999"},
        busy={"first_name": "Mary", "last_name": "Cole"},
        **{"007123": {}},
    )
    instructor.course.hand_in("busy", HW, {})
    roster = CANVAS + (
        '"Lovelace, Ada",11,1.2E+11,ADA,A,\n"L, L",12,1.2E+11,l,A,\n"Hopper, Grace",13,,gh,A,\n'
        '"Turing, Alan",14,,at,A,\n"Bond, J",15,7123,jb,A,\n"Cole, Mary",16,,mc,A,\n'
        '"Away, Al",17,,aa,A,\n'
    )
    files = {f"x_{key}_1_hw.py": str(key) for key in (11, 12, 13, 14, 15, 16, 18)}
    said = instructor.take(files, roster=roster)
    found = {student: files.get("hw.py") for student, files in instructor.submitted().items()}
    assert found == {
        "ada": "11",
        "linked": "12",
        "named": "13",
        "at": "14",
        "007123": "15",
        "busy": None,
        "mc": "16",
        "x-18": "18",
    }
    assert "not in the roster (1):\n  x (Canvas id 18)" in said
    assert "not in the zip (1):\n  Away, Al" in said
    with instructor.course.gradebook() as gradebook:
        ada = gradebook.find_student("ada")
        assert (ada.first_name, ada.last_name, ada.lms_user_id) == ("Ada", "Lovelace", "11")


def test_importing_again_keeps_repairs_and_earlier_work(instructor):
    instructor.take({"a_1_5_hw.ipynb": "broken", "b_2_6_hw.ipynb": "first"})
    (instructor.root / "submitted/a-1" / HW / "hw.ipynb").write_text("repaired")
    for count, text in enumerate(["second", "third"], 1):
        said = instructor.take({"a_1_5_hw.ipynb": "broken", f"b_2_7_hw-{count}.ipynb": text})
        assert "0 new, 1 replaced, 1 unchanged" in said
        assert f"imports/{HW}/replaced/b-2/{count}" in said
    assert instructor.submitted() == {
        "a-1": {"hw.ipynb": "repaired"},
        "b-2": {"hw-2.ipynb": "third"},
    }
    kept = sorted(instructor.root.glob(f"imports/{HW}/replaced/b-2/*/submitted/*"))
    assert [path.read_text() for path in kept] == ["first", "second"]


def test_times_come_only_from_a_worksheet_with_its_zone(instructor):
    files = {moodle("Ada", 1): "a", moodle("Ada", 1, "Timestamp.txt"): "2000-01-01"}
    late = "Submitted for grading - 2 hours late"
    roster = worksheet((1, "Ada", "a@b.c"), time="Friday, 4 January 2030, 3:10 PM", status=late)
    assert late in instructor.take(files, roster=roster)
    assert set(instructor.submitted()["a"]) == {"hw.ipynb", "_Timestamp.txt"}
    instructor.take(files, "--timezone", "Asia/Seoul", roster=roster)
    instructor.take(files)
    assert instructor.submitted()["a"]["timestamp.txt"] == "2030-01-04 06:10:00 UTC"
    unclear = worksheet((1, "Ada", "a@b.c"), time="04/01/2030 15:10")
    assert "Line 2" in instructor.take(files, "--timezone", "UTC", roster=unclear, status=1)
    assert "not a time zone" in instructor.take(files, "--timezone", "../x", status=1)


def test_names_without_the_utf8_flag(instructor):
    def unflagged(encoding, key):
        name = "김민수".encode(encoding)
        path = instructor.zip({f"{'q' * len(name)}_{key}_2_hw.py": "a"})
        return instructor.file(path.read_bytes().replace(b"q" * len(name), name), ".zip")

    instructor.take(unflagged("utf-8", 1))
    assert "--zip-encoding" in instructor.take(unflagged("cp949", 2), status=1)
    instructor.take(unflagged("cp949", 2), "--zip-encoding", "cp949")
    assert set(instructor.submitted()) == {"김민수-1", "김민수-2"}


def test_a_bad_upload_is_named_and_harms_no_other(instructor, monkeypatch):
    monkeypatch.setattr(limits, "SUBMISSION_BYTES", limits.MB)
    link, stored, bzip = (zipfile.ZipInfo(moodle(n, k)) for k, n in enumerate(["Li", "Da", "Bz"]))
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    bzip.compress_type = zipfile.ZIP_BZIP2
    path = instructor.zip(
        {
            link: "../../../solutions/hw4_adaboost.py",
            stored: "undamaged",
            bzip: "x",
            moodle("Up", 3, "../../../escaped.py"): "x",
            moodle("Up", 3): "x",
            moodle("Big", 4): "0" * (limits.MB + 1),
            moodle("One", 5): "x",
            moodle("Two", 5): "x",
            moodle("Ok", 6, "a"): "1",
            moodle("Ok", 6, "a/b"): "2",
            moodle("Ok", 6, "A/B"): "3",
            moodle("Ok", 6, "\x1b" + "가" * 200 + ".py"): "4",
        }
    )
    path.write_bytes(path.read_bytes().replace(b"undamaged", b"damaged!!"))
    said = instructor.take(path, status=1)
    assert "NOT IMPORTED (6)" in said
    for cause in ("is a link", "damaged", "not compressed", "leads out", "of 1 MB", "same id"):
        assert cause in said
    submitted = instructor.submitted()
    assert list(submitted) == ["ok"]
    assert sorted(submitted["ok"].values()) == ["1", "2", "3", "4"]
    assert not list(instructor.root.parent.rglob("escaped.py"))


def test_a_group_is_not_taken_for_the_participant_with_its_number(instructor):
    roster = worksheet((3, "Ada Lovelace", "a@b.c"))
    said = instructor.take({moodle("Team Oak", 3): "a"}, roster=roster, status=1)
    assert "Is this a group?" in said
    assert not instructor.submitted()


@pytest.fixture(scope="module")
def untouched(new_instructor):
    return new_instructor()


@pytest.mark.parametrize(
    ("entries", "roster", "message"),
    [
        ({"IMG_2030_01_x.jpg": ""}, None, "It holds IMG_2030_01_x.jpg"),
        ({}, None, "It is empty"),
        ({"a_1_2_hw.py": ""}, worksheet((1, "A", "")), "from Canvas, but the roster from Moodle"),
        ({moodle("A", 1): ""}, worksheet((2, "A", "")), "Nobody in the zip is in the roster"),
        ({"a_1_2_hw.py": "0" * 2_000_000}, None, "would unpack to 1 MB"),
    ],
)
def test_refusals(untouched, monkeypatch, entries, roster, message):
    monkeypatch.setattr(download, "UNPACKED_BYTES", 0)
    assert message in untouched.take(entries, roster=roster, status=1)
    assert not untouched.submitted()


def test_refuses_half_a_zip_and_a_course_being_graded(untouched):
    whole = untouched.zip({"a_1_2_hw.py": "x"})
    assert "cut short" in untouched.take(untouched.file(whole.read_bytes()[:50]), status=1)
    with FileLock(untouched.root / "grovelab-results" / HW / ".lock"):
        assert "being graded" in untouched.take(whole, status=1)
    assert not untouched.submitted()


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere file names are always Unicode")
def test_a_locale_that_cannot_write_a_name(instructor):
    command = "grovelab", "import", HW, instructor.zip({"김민수_1_2_hw.py": "a"})
    done = instructor.course.run(*command, check=False, env={"LC_ALL": "C", "PYTHONUTF8": "0"})
    assert done.returncode == 1
    assert "Set PYTHONUTF8=1" in done.stderr
    instructor.run(*command[1:])
    assert instructor.submitted() == {"김민수-1": {"hw.py": "a"}}
