"""The extension in real Jupyter servers."""

import pytest
import requests

from benchmarks.servers import serving
from classroom.office import HW

PAGE = f"grovelab/mark/{HW}"
ACTIONS = ("open", "deal", "save", "look", "whole", "list", "names", "leave")
WITH_THE_EXTENSION = "--ServerApp.jpserver_extensions=grovelab.marking.extension=True"


def client(server=None):
    session = requests.Session()
    session.trust_env = False
    if server:
        session.headers["Authorization"] = f"token {server.token}"
    return session


@pytest.fixture(scope="module")
def server(graded):
    (graded.root / "submitted/cat" / HW / "cat.html").write_text("<script>1</script>")
    graded.grade("--student=cat")
    with serving(graded.root, "grovelab", "mark", "hw4", "--", "--ServerApp.base_url=/user/t") as s:
        yield s


@pytest.fixture(scope="module")
def file_of_cat(server):
    names = client(server).post(f"{server.url}{PAGE}/names?page=1", json={}).json()
    return f"{server.url}{PAGE}/file/{next(id for id in names if names[id] == 'cat')}/1"


def test_without_the_token_nothing_is_given(server, file_of_cat):
    stranger = client()
    for address in (f"{server.url}grovelab/mark", server.url + PAGE, file_of_cat):
        reply = stranger.get(address, params={"token": "wrong"}, allow_redirects=False)
        assert (reply.status_code, reply.text) == (302, "")
        assert reply.headers["Location"].startswith("/user/t/login")
    stranger.cookies["_xsrf"] = stranger.headers["X-XSRFToken"] = "abcd"
    for action in ACTIONS:
        reply = stranger.post(f"{server.url}{PAGE}/{action}?page=1", json={"question": "half"})
        assert (reply.status_code, reply.json()) == (403, {"message": "Forbidden"})


def test_a_cookie_needs_the_xsrf_token_beside_it(server):
    browser = client()
    page = browser.get(server.link(""))
    assert PAGE in page.url
    assert "frame-ancestors 'none'" in page.headers["Content-Security-Policy"]
    address = f"{server.url}{PAGE}/open?page=1"
    assert browser.post(address, json={}).status_code == 403
    assert browser.post(address, json={}, headers={"X-XSRFToken": browser.cookies["_xsrf"]}).ok


def test_a_students_file_is_only_a_download(server, file_of_cat):
    reply = client(server).get(file_of_cat)
    assert reply.text == "<script>1</script>"
    assert reply.headers["Content-Type"] == "application/octet-stream"
    assert reply.headers["Content-Disposition"] == "attachment; filename=file-1.html"
    assert client(server).get(f"{file_of_cat}0").status_code == 404


@pytest.mark.parametrize(
    ("path", "body", "status", "words"),
    [
        ("nothing/open", {}, 404, "no such assignment"),
        ("hw2_pruning/open", {}, 409, "not in the gradebook"),
        (f"{HW}/save", {"score": "many"}, 400, "malformed"),
    ],
)
def test_a_bad_request_gets_its_cause(server, path, body, status, words):
    reply = client(server).post(f"{server.url}grovelab/mark/{path}?page=1", json=body)
    assert reply.status_code == status and words in reply.json()["message"]


def test_a_server_elsewhere_has_a_course_only_once_the_formgrader_has(graded, tmp_path):
    settings = {"JUPYTER_CONFIG_DIR": str(tmp_path)}
    with serving(tmp_path, "jupyter-server", WITH_THE_EXTENSION, env=settings) as server:
        user = client(server)
        assert user.get(server.url + PAGE).status_code == 404
        assert user.post(f"{server.url}{PAGE}/open?page=1", json={}).status_code == 404
        config = f"c.CourseDirectory.root = {str(graded.root)!r}"
        (tmp_path / "nbgrader_config.py").write_text(config)
        assert "mirror" in user.post(f"{server.url}{PAGE}/open?page=1", json={}).text


def test_the_command_starts_no_server_on_a_hub_or_before_grading(graded, monkeypatch):
    monkeypatch.setenv("JUPYTERHUB_SERVICE_PREFIX", "/user/tess/")
    assert graded.grovelab("mark", HW).endswith(f" /user/tess/{PAGE}\n")
    assert "Nothing is graded yet" in graded.grovelab("mark", "hw1", status=1)
    assert "extra argument (hw1)" in graded.grovelab("mark", HW, "hw1", status=2)


def test_a_running_formgrader_shows_marks_that_were_given_since_it_looked(office):
    id = office.answer("ann").id
    with serving(office.root, "jupyter-server") as server:

        def shown(what, field):
            address = f"{server.url}formgrader/api/{what}?submission_id={id}"
            rows = client(server).get(address).json()
            return next(row[field] for row in rows if row["name"] == "question-half")

        assert client(server).get(f"{server.url}formgrader/submissions/{id}/").ok
        assert shown("grades", "manual_score") is shown("comments", "manual_comment") is None
        for more in (1, 2):
            office.tick("ann", "equal", adjustment=more, comment=f"And {more}.")
            assert shown("grades", "manual_score") == 2 + more
            assert shown("comments", "manual_comment") == f"And {more}."
