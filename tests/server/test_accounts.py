"""A term on a shared server, with a real account for each person. Needs root and a package index.

All four have the same primary group, as on many servers, so whatever is open to that group is open
to students. The tests are the steps of one story, and run in order.
"""

import csv
import io
import json
import os
import stat
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from pathlib import Path
from types import SimpleNamespace

import pytest

from classroom.test_cycle import secrets
from courses import run
from environments import copy_project
from grovelab.course.layout import Course
from server.accounts import Accounts
from server.formgrader import jupyter_server
from tools import samples

HW = "hw1_trees"
RIGHT = samples.answers(HW, "loops")
NO_IMPORTANCES = {task: code for task, code in RIGHT.items() if task != "feature_importances"}
COMMENT = "Say why the gain is zero."
CANVAS = """\
Student,ID,SIS Login ID,Section,hw1_trees (7)
Points Possible,,,,100
"Park, Ada",11,{},A,
"""


def python_for_everyone():
    """This Python may be in a home folder that other accounts cannot open."""
    for path in (Path(sys.executable).resolve(), Path("/usr/bin/python3")):
        if all(folder.stat().st_mode & stat.S_IXOTH for folder in path.parents):
            return path
    pytest.fail("No Python here can be run by other accounts.")


def install(top, downloads):
    """One environment for everyone, from a wheel that lies where only the instructor can read."""
    project, shared = copy_project(top / "root-only" / "project"), top / "env"
    (top / "root-only").chmod(0o700)
    run("python", "-m", "build", "--no-isolation", "--outdir", downloads, cwd=project)
    (wheel,) = downloads.glob("*.whl")
    subprocess.run([python_for_everyone(), "-m", "venv", "--without-pip", shared], check=True)
    pip = "python", "-m", "pip", "--python", shared / "bin" / "python", "install"
    run(*pip, wheel, cwd=project)


@pytest.fixture(scope="module")
def site():
    assert os.geteuid() == 0, "Making accounts needs root."
    umask = os.umask(0o022)
    with tempfile.TemporaryDirectory(prefix="grovelab-accounts-") as name, Accounts() as accounts:
        accounts.callback(os.umask, umask)
        top = Path(name)
        top.chmod(0o755)
        for folder, mode in (("home", 0o755), ("exchange", 0o1777), ("courses", 0o1777)):
            (top / folder).mkdir()
            (top / folder).chmod(mode)
        everyone, staff = accounts.group("everyone"), accounts.group("staff")

        def user(role, *groups):
            return accounts.user(role, top / "home", top / "env" / "bin", everyone, *groups)

        instructor = user("instructor", staff)
        instructor.run("mkdir", "downloads")
        install(top, instructor.home / "downloads")
        (top / "env/etc/jupyter/nbgrader_config.py").write_text(
            f"c.Exchange.root = {str(top / 'exchange')!r}\nc.CourseDirectory.course_id = 'trees'\n"
        )
        yield SimpleNamespace(
            top=top,
            course=top / "courses" / "trees",
            staff=staff,
            instructor=instructor,
            assistant=user("assistant", staff),
            students=[user("ada"), user("ben")],
        )


def work(site, member, *commands):
    """Runs commands in the course. Returns what the last one printed."""
    return [member.run(*command.split(), cwd=site.course) for command in commands][-1].stdout


def submit(student, code):
    path = student.home / HW / f"{HW}.ipynb"
    student.write(path, json.dumps(samples.notebook(HW, code, "Because.", path)))
    student.run("nbgrader", "submit", HW)


def exported(site, member):
    work(site, member, "nbgrader export")
    rows = csv.DictReader((site.course / "grades.csv").read_text().splitlines())
    scores = {row["student_id"]: row["raw_score"] for row in rows if row["assignment"] == HW}
    return [float(scores[student.name]) for student in site.students]


def writable_by_others(folder):
    return [path for path in [folder, *folder.rglob("*")] if path.stat().st_mode & 0o022]


def test_the_instructor_releases_and_students_submit(site):
    site.instructor.run(
        "grovelab", "init", site.course, "--course-id", "trees", "--group", site.staff
    )
    config = site.course / "nbgrader_config.py"
    own_exchange, servers = 'str(root / "exchange")', repr(str(site.top / "exchange"))
    site.instructor.write(config, config.read_text().replace(own_exchange, servers))
    work(
        site,
        site.instructor,
        f"nbgrader generate_assignment {HW}",
        f"nbgrader release_assignment {HW}",
    )
    for student, code in zip(site.students, (RIGHT, NO_IMPORTANCES), strict=True):
        student.run("nbgrader", "fetch_assignment", HW)
        assert writable_by_others(student.home / HW) == []
        submit(student, code)


def test_the_assistant_grades_and_marks(site):
    assistant, ben = site.assistant, site.students[1].name
    # These two leave Python's caches in the course, under the assistant's own umask.
    work(site, assistant, f"grovelab score {HW} solutions/{HW}.py")
    work(site, assistant, f"pytest autograder --assignment {HW}")
    said = work(site, assistant, f"nbgrader collect {HW}", f"grovelab grade {HW}")
    assert "graded 2 of 2" in said and "unconfined" not in said
    work(site, assistant, f"grovelab report {HW}")
    assert exported(site, assistant) == [80, 71]

    with jupyter_server(assistant.bin, assistant.home, assistant.home, **assistant.identity) as lab:
        lab.request("GET", "/formgrader", params={"path": str(site.course)})
        lab.press(f"submission/{HW}/{ben}/autograde")
        assert "For the marker only" in lab.marking_page(HW, ben)
        of_ben = {"submission_id": lab.submission_id(HW, ben)}
        for kind, change in (
            ("grade", {"manual_score": 3}),
            ("comment", {"manual_comment": COMMENT}),
        ):
            cells = lab.request("GET", f"/formgrader/api/{kind}s", params=of_ben).json()
            question = next(cell for cell in cells if cell["name"].startswith("question-"))
            lab.request("PUT", f"/formgrader/api/{kind}/{question['id']}", json=change)
        lab.press(f"assignment/{HW}/generate_feedback")
        lab.press(f"assignment/{HW}/release_feedback")
        text = {"type": "file", "format": "text", "content": "mine"}
        lab.request("PUT", "/api/contents/diary.txt", json=text)
    assert stat.S_IMODE((assistant.home / "diary.txt").stat().st_mode) == 0o600
    assert exported(site, site.instructor) == [80, 74]


def test_students_fetch_their_own_feedback(site):
    for student, score in zip(site.students, (80.0, 74.0), strict=True):
        student.run("nbgrader", "fetch_feedback", HW)
        (page,) = student.home.glob(f"{HW}/feedback/*/*.html")
        assert f"<b>{score:g}</b> of 100" in page.read_text()
        assert (COMMENT in page.read_text()) == (score == 74)
        assert writable_by_others(student.home / HW) == []


def test_each_member_can_redo_what_the_other_did(site):
    ada, ben = site.students
    lesson = site.course / "source" / f"{HW}.md"
    stamp = Course(site.course).stamp
    (sdist,) = (site.instructor.home / "downloads").glob("*.tar.gz")
    work(site, site.instructor, f"install -m 640 {sdist} source.tar.gz")
    members = site.instructor, site.assistant
    for number, (member, other) in enumerate([members, members[::-1]]):
        # As JupyterLab does when a notebook is opened.
        for folder in (
            f"release/{HW}",
            f"submitted/{ben.name}/{HW}",
            f"autograded/{ben.name}/{HW}",
        ):
            checkpoints = site.course / folder / ".ipynb_checkpoints"
            other.run("mkdir", checkpoints)
            other.write(checkpoints / "checkpoint.ipynb", "{}")
        submit(ben, RIGHT)
        member.write(lesson, lesson.read_text() + f"\nEdit {number}.\n")
        assert "Wrote" in work(site, member, "grovelab build")

        out_of_date = json.loads(stamp.read_text()) | {"digest": str(number) * 64}
        other.write(stamp, json.dumps(out_of_date))
        assert member.run("grovelab", "grade", HW, cwd=site.course, check=False).returncode == 1
        work(site, member, "grovelab upgrade --from source.tar.gz")

        roster, download = member.home / "canvas.csv", member.home / "canvas.zip"
        member.write(roster, CANVAS.format(ada.name))
        with zipfile.ZipFile(download, "w") as archive:
            script = f"# Attempt {number}\nimport numpy as np\n"
            archive.writestr("parkada_11_1_hw4_adaboost.py", script)
        work(
            site,
            member,
            "grovelab init .",
            f"nbgrader generate_assignment {HW} --force",
            f"nbgrader release_assignment {HW} --force",
            f"nbgrader collect {HW} --update",
            f"nbgrader autograde {HW} --force" if number else f"grovelab grade {HW} --force",
            f"grovelab grade {HW}",
            f"grovelab report {HW}",
            f"nbgrader generate_feedback {HW} --force",
            f"grovelab feedback {HW}",
            f"nbgrader release_feedback {HW}",
            "nbgrader generate_assignment hw4_adaboost --force",
            f"grovelab import hw4_adaboost {download} --roster {roster}",
            f"grovelab export {HW} {roster} --partial -o filled.csv",
            f"grovelab export {HW} {roster} --partial",
        )
        assert exported(site, member) == [80, 83]
        assert "80.00" in work(site, other, "cat filled.csv")
        assert stat.S_IMODE((member.home / f"canvas-{HW}.csv").stat().st_mode) == 0o600


def test_a_member_shares_a_file_made_by_hand(site):
    site.assistant.write(site.course / "notes.txt", "Check the second question.")
    again = "grovelab", "init", site.course, "--group", site.staff
    refused = site.instructor.run(*again, check=False)
    assert refused.returncode == 1 and "only its owner" in refused.stderr
    site.assistant.run(*again, check=False)
    assert "second question" in work(site, site.instructor, "cat notes.txt")


def texts_in(path):
    """A file's text, and that of the files inside it if it is an archive."""
    data = path.read_bytes()
    yield data
    if zipfile.is_zipfile(path) and path.suffix in (".zip", ".whl"):
        with zipfile.ZipFile(path) as archive:
            yield from map(archive.read, archive.namelist())
    elif ".tar" in path.suffixes:
        with tarfile.open(fileobj=io.BytesIO(data)) as archive:
            yield from (archive.extractfile(entry).read() for entry in archive if entry.isfile())


def files_with_answers(site, account):
    """Of those that it can read. Other projects' libraries are left out, for speed."""
    listed = account.run("find", site.top, "-type", "f", "-readable", check=False).stdout
    paths = [
        Path(line)
        for line in listed.splitlines()
        if "/env/lib" not in line or "/site-packages/grove" in line
    ]
    # The engine names its own markers, and the students' code is a right answer of their own.
    lines = {line for name in samples.COURSE.assignments for line in secrets(name)}
    own = "".join(RIGHT.values())
    wanted = [line.encode() for line in lines if len(line) > 44 and line not in own]
    return [p for p in paths if any(line in text for text in texts_in(p) for line in wanted)]


def test_staff_mark_together_and_a_students_server_shows_nothing(site):
    def server(account):
        folder = account.home / ".jupyter"
        account.run("mkdir", "-p", folder)
        account.write(folder / "nbgrader_config.py", f"c.CourseDirectory.root = '{site.course}'")
        return jupyter_server(account.bin, account.home, account.home, **account.identity)

    def ask(lab, action, **body):
        page = {"page": lab.process.pid}
        return lab.request("POST", f"/grovelab/mark/{HW}/{action}", params=page, json=body).json()

    with server(site.assistant) as one, server(site.instructor) as other:
        question = ask(one, "open")["questions"][-1]["name"]
        card, *_ = ask(one, "deal", question=question, want=9)["cards"]
        dealt = ask(other, "deal", question=question, want=9)
        assert (dealt["cards"], set(dealt["withOthers"].values())) == ([], {site.assistant.name})
        for lab, member, score in ((one, site.assistant, 1), (other, site.instructor, 2)):
            saved = ask(lab, "save", question=question, answers=[card["seen"]], score=score)
            card = ask(one, "look", question=question, id=card["seen"]["id"])
            assert (saved["refused"], card["mark"]["marker"]) == ({}, member.name)
    with server(site.students[0]) as lab, pytest.raises(AssertionError, match="no Grovelab course"):
        ask(lab, "open")


def test_a_student_finds_no_answer(site):
    student = site.students[0]
    notebook = student.home / HW / f"{HW}.ipynb"
    (sdist,) = (site.instructor.home / "downloads").glob("*.tar.gz")
    student.write(student.home / "any.csv", "")
    attempts = {
        "init": [
            ["mine"],
            ["mine", "--from", sdist],
            ["mine", "--from", site.course],
            [site.course],
        ],
        "score": [[HW, notebook], [HW, notebook, "--from", sdist]],
        "grade": [[HW]],
        "report": [[HW]],
        "feedback": [[HW]],
        "mark": [[HW], [HW, "--export", "sheet.csv"], [HW, "--import", "any.csv"]],
        "status": [[], ["--csv"]],
        "import": [[HW, "any.csv"]],
        "export": [[HW, "any.csv"]],
        "build": [[]],
        "audit": [[]],
        "upgrade": [[]],
    }
    commands = student.run("grovelab", "--help").stdout.partition("Commands:")[2]
    assert {line.split()[0] for line in commands.strip().splitlines()} == set(attempts)
    for command, ways in attempts.items():
        for arguments in ways:
            done = student.run("grovelab", command, *arguments, check=False)
            assert done.returncode and not done.stdout, (command, done.stdout)
            assert done.stderr.splitlines()[-1].startswith("Error: "), done.stderr

    inbound = site.top / "exchange/trees/inbound"
    for folder in (site.course, inbound, inbound.with_name("feedback")):
        assert "Permission denied" in student.run("ls", folder, check=False).stderr
    planted = inbound.with_name("outbound") / "planted"
    assert "Permission denied" in student.run("touch", planted, check=False).stderr
    assert files_with_answers(site, student) == []
    # The same search does find them where they are.
    found = files_with_answers(site, site.instructor)
    assert {sdist, site.course / "solutions" / f"{HW}.py"} <= set(found)
