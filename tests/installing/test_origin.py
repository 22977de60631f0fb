"""What `--from` takes."""

import functools
import http.server
import shutil
import threading

import pytest

from courses import run
from environments import copy_project
from grovelab.errors import GrovelabError
from grovelab.installing.archives import pack
from grovelab.installing.origin import fetch
from tools import samples


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sources")
    project = copy_project(folder / "a project")
    for kind in ("zip", "gztar"):
        shutil.make_archive(folder / "grovelab-1", kind, folder, project.name)
    commit = "-c user.name=test -c user.email=test commit -m test"
    for command in ("init", "add .", commit, "tag v1", "clone --bare . ../bare.git"):
        run("git", *command.split(), cwd=project)
    (folder / "cut.tar.gz").write_bytes((folder / "grovelab-1.tar.gz").read_bytes()[:99_999])
    (folder / "escaping.tar").write_bytes(pack({"../escaped": b""}))

    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=folder)
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever).start()
        yield {
            "path": folder,
            "url": folder.as_uri(),
            "web": f"http://127.0.0.1:{server.server_port}",
        }
        server.shutdown()


@pytest.mark.parametrize(
    "source",
    [
        "{path}/a project",
        "{url}/a%20project",
        "{path}/grovelab-1.zip",
        "{path}/grovelab-1-py3-none-any.whl",
        "{web}/grovelab-1.tar.gz",
        "{path}/bare.git",
        "git+{url}/a%20project@v1",
    ],
)
def test_the_course_is_found(source, sources, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    assert fetch(source.format(**sources)).files == samples.COURSE.files()


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("{path}", "not Grovelab's source"),
        ("{path}/cut.tar.gz", "not a whole"),
        ("{path}/a project/README.md", "not a whole"),
        ("{path}/escaping.tar", "points outside"),
        ("{web}/missing.tar.gz", "404"),
        ("git+{url}/missing", "git: "),
        ("git+{url}/bare.git@v2", "git: .*v2"),
    ],
)
def test_a_bad_source_gets_one_line(source, cause, sources, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with pytest.raises(GrovelabError, match=f"^.*{cause}.*Pass --from.*$"):
        fetch(source.format(**sources))
