"""A Jupyter server on loopback, driven through the requests that its pages make."""

import contextlib
import json
import secrets
import subprocess
import time

import requests

PATIENCE = 120


class Server:
    def __init__(self, process, port, token):
        self.process, self._address = process, f"http://127.0.0.1:{port}"
        self._session = requests.Session()
        self._session.trust_env = False
        self._session.headers["Authorization"] = f"token {token}"

    def request(self, method, path, **options):
        reply = self._session.request(method, self._address + path, timeout=PATIENCE, **options)
        assert reply.ok, reply.text
        return reply

    def press(self, button):
        """`button` is the end of the address to which one of the formgrader's buttons posts."""
        outcome = self.request("POST", f"/formgrader/api/{button}").json()
        assert outcome["success"], outcome

    def submission_id(self, assignment, student):
        path = f"/formgrader/api/student_notebook_submissions/{student}/{assignment}"
        (notebook,) = self.request("GET", path).json()
        return notebook["id"]

    def marking_page(self, assignment, student):
        path = f"/formgrader/submissions/{self.submission_id(assignment, student)}/"
        return self.request("GET", path).text


@contextlib.contextmanager
def jupyter_server(bin, folder, home, **options):
    token, log = secrets.token_hex(16), home / "jupyter.log"
    environment = {
        "HOME": str(home),
        "PATH": f"{bin}:/usr/bin:/bin",
        "JUPYTER_RUNTIME_DIR": str(home / "runtime"),
        "JUPYTER_TOKEN": token,
    }
    command = [bin / "jupyter-server", "--allow-root", "--ip=127.0.0.1", "--port=0"]
    with (
        log.open("w") as output,
        subprocess.Popen(
            command, cwd=folder, env=environment, stdout=output, stderr=output, **options
        ) as process,
    ):
        try:
            deadline = time.monotonic() + PATIENCE
            while "Control-C" not in log.read_text():
                assert process.poll() is None and time.monotonic() < deadline, log.read_text()
                time.sleep(0.2)
            described = home / "runtime" / f"jpserver-{process.pid}.json"
            yield Server(process, json.loads(described.read_text())["port"], token)
        finally:
            process.terminate()
