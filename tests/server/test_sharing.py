"""What one account can check of a shared course. test_accounts.py does it with several."""

import grp
import os
import stat

import psutil
import pytest

from courses import BIN, run
from grovelab.errors import GrovelabError
from grovelab.installing.sharing import group_id, share
from server.formgrader import jupyter_server
from tools import samples

HW = "hw4_adaboost"
GROUP = grp.getgrgid(os.getegid()).gr_name
PRIVATE = 0o077


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def closed_to_the_group(root):
    """A folder must be writable and setgid. A file may be replaced through its folder."""
    return [
        str(path.relative_to(root))
        for path in root.rglob("*")
        if ~mode(path) & (0o2070 if path.is_dir() else 0o040) and ".jupyter-home" not in path.parts
    ]


@pytest.fixture
def shared(course, tmp_path):
    with (course.root / "nbgrader_config.py").open("a") as config:
        config.write(f"c.Exchange.root = {str(tmp_path / 'exchange')!r}\n")
    course.hand_in("s1", HW, samples.answers(HW), "Because.")
    share(course.root, GROUP)
    return course


def test_a_group_must_exist_and_be_the_users(monkeypatch):
    assert group_id(GROUP) == os.getegid()
    with pytest.raises(GrovelabError, match="no Unix group"):
        group_id("no such group")
    other = next(group for group in grp.getgrall() if group.gr_gid != os.getegid())
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    monkeypatch.setattr(os, "getgroups", list)
    with pytest.raises(GrovelabError, match="not in the group"):
        group_id(other.gr_name)


def test_sharing_opens_the_course_to_the_group_and_follows_no_link(course, tmp_path):
    personal = tmp_path / "personal.txt"
    personal.touch(0o600)
    (course.root / "link").symlink_to(personal)
    share(course.root, GROUP)
    assert closed_to_the_group(course.root) == ["link"] and mode(personal) == 0o600
    assert mode(course.root) == 0o2770 and mode(course.root / "gradebook.db") & 0o060 == 0o060


def test_a_course_whose_exchange_is_in_use_inside_it_is_not_closed(course):
    course.root.chmod(0o755)
    (course.root / "exchange" / "grovelab").mkdir()
    with pytest.raises(GrovelabError, match="Move the exchange"):
        share(course.root, GROUP)
    assert mode(course.root) == 0o755


def test_commands_open_what_they_write_in_the_course_and_nothing_else(shared, tmp_path):
    for command in (f"grovelab grade {HW}", f"grovelab report {HW}", "nbgrader export"):
        shared.run(*command.split(), umask=PRIVATE)
    assert closed_to_the_group(shared.root) == []
    assert mode(shared.root / "grades.csv") == 0o660

    home = tmp_path / "home"
    home.mkdir()
    (home / "nbgrader_config.py").write_text(
        f"load_subconfig('nbgrader_config.py', path={str(shared.root)!r})"
    )
    run("nbgrader", "export", "--to", "mine.csv", cwd=home, umask=PRIVATE)
    assert mode(home / "mine.csv") == 0o600


def test_a_formgrader_that_is_given_the_course_by_path(shared, tmp_path):
    with shared.gradebook() as gradebook:
        gradebook.add_student("s1", first_name="Sam", last_name="<i>Lee</i>")
    home = tmp_path / "home"
    home.mkdir()
    with jupyter_server(BIN, home, home, umask=PRIVATE) as server:
        server.request("GET", "/formgrader", params={"path": str(shared.root)})
        server.press(f"submission/{HW}/s1/autograde")
        assert psutil.Process(server.process.pid).children(recursive=True) == []
        for _ in range(2):
            page = server.marking_page(HW, "s1")
            assert page.count("For the marker only") == 3
            assert "&lt;i&gt;Lee" in page and "<i>Lee" not in page
        server.press(f"assignment/{HW}/generate_feedback")
        server.press(f"assignment/{HW}/release")
        text = {"type": "file", "format": "text", "content": "mine"}
        server.request("PUT", "/api/contents/personal.txt", json=text)

    assert mode(home / "personal.txt") == 0o600
    assert closed_to_the_group(shared.root) == []
    feedback = shared.root / "feedback/s1" / HW / f"{HW}.html"
    assert "For the marker only" not in feedback.read_text()
    # Students' copies get these modes.
    released = (tmp_path / "exchange/grovelab/outbound" / HW).rglob("*")
    assert {mode(path) for path in [feedback, *released]} == {0o644, 0o755}
