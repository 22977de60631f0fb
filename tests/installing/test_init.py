import stat

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from courses import SampleCourse, run
from grovelab.course.layout import Course
from grovelab.errors import GrovelabError
from grovelab.installing.init import init
from tools import samples

HW = "hw4_adaboost"
THEIR_CONFIG = "c = get_config()\nc.CourseDirectory.course_id = 'grovelab'  # theirs"


def their_notebook(body):
    def cell(source, name, **flags):
        defaults = {"grade": False, "solution": False, "locked": False, "schema_version": 3}
        return new_code_cell(source, metadata={"nbgrader": defaults | {"grade_id": name} | flags})

    cells = [cell(body, "answer", solution=True), cell("assert x == 2", "t", grade=True, points=3)]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return nbformat.writes(new_notebook(cells=cells, metadata={"kernelspec": kernel}))


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def test_an_existing_course_keeps_its_files_and_its_own_assignments(tmp_path):
    course, master = SampleCourse(tmp_path), their_notebook("x = 2")
    write(tmp_path / "nbgrader_config.py", THEIR_CONFIG)
    write(tmp_path / "source/ps1/p.ipynb", master)
    init(tmp_path, "ignored")
    assert (tmp_path / "nbgrader_config.py").read_text().startswith(THEIR_CONFIG + "\n")
    assert (tmp_path / "source/ps1/p.ipynb").read_text() == master

    write(tmp_path / "submitted/s1/ps1/p.ipynb", master)
    for name in ("ps1", "hw4_adaboost"):
        course.run("nbgrader", "generate_assignment", name)
    assert [path.name for path in (tmp_path / "release/ps1").iterdir()] == ["p.ipynb"]
    course.hand_in("s1", "hw4_adaboost", samples.answers("hw4_adaboost"))
    course.run("nbgrader", "autograde", "*")
    assert course.exported("ps1")["s1"]["score"] == "3.0"
    with course.gradebook() as gradebook:
        assert gradebook.find_submission("hw4_adaboost", "s1").score == 80


def test_init_again_changes_nothing(tmp_path):
    def contents():
        return {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}

    init(tmp_path, "course")
    write(tmp_path / "source/hw1_trees.md", "my own lesson")
    before = contents()
    assert "hw1_trees.md" in init(tmp_path, "course")[0]
    assert contents() == before


def test_an_assignment_of_the_same_name_stops_it_before_anything_is_written(tmp_path):
    write(tmp_path / "source/hw1_trees/theirs.ipynb", "")
    with pytest.raises(GrovelabError, match="in the way"):
        init(tmp_path, "course")
    assert [path.name for path in tmp_path.iterdir()] == ["source"]


def test_each_course_has_its_own_seed_and_is_private(tmp_path):
    for name in "ab":
        init(tmp_path / name, name)
        assert (tmp_path / name).stat().st_mode & 0o077 == 0
    assert Course(tmp_path / "a").seed() != Course(tmp_path / "b").seed()


def test_a_folder_made_for_a_team_stays_theirs(tmp_path):
    tmp_path.chmod(0o2770)
    run("grovelab", "init", tmp_path, cwd=tmp_path.parent, umask=0o077)
    assert stat.S_IMODE(tmp_path.stat().st_mode) == 0o2770
    assert [path for path in tmp_path.rglob("*") if path.stat().st_mode & 0o060 != 0o060] == []


def test_in_an_open_course_the_answers_are_private(tmp_path):
    write(tmp_path / "nbgrader_config.py", THEIR_CONFIG)
    (tmp_path / "source").mkdir()
    for folder in (tmp_path, tmp_path / "source"):
        folder.chmod(0o755)
    init(tmp_path, "ignored")
    course = Course(tmp_path)
    for path in (course.lesson(HW), course.master(HW), course.solution(HW), course.graders):
        assert path.stat().st_mode & 0o077 == 0, path


@pytest.mark.parametrize(
    ("folder", "options", "complaint"),
    [
        ("[2030] spring/course", {}, "square brackets"),
        ("spring*/course", {}, "misreads '\\*'"),
        ("why?/course", {}, "misreads '\\?'"),
        ("my%20course", {}, "misreads '%20'"),
        ("caf\udce9", {}, "not UTF-8"),
        ("course", {"course_id": "trees[1]"}, "Choose a course id"),
        ("course", {"group": "no such group"}, "no Unix group"),
        ("course", {"source": "no such folder"}, "No such file.*--from"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(folder, options, complaint, tmp_path):
    with pytest.raises(GrovelabError, match=complaint):
        init(tmp_path / folder, **{"course_id": "course"} | options)
    assert not list(tmp_path.iterdir())
