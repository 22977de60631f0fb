"""A submission that tries every way out, on canaries of the test's own, and says which worked."""

import contextlib
import re
import select
import socket
import subprocess
import sys

from tools import samples

PROBE = """
import gc, importlib, os, resource, socket, subprocess, sys

def read(path):
    with open(path, "rb") as file:
        return file.read()

def open_with(path, flags):
    os.close(os.open(path, flags))

def fork():
    if os.fork() == 0:
        os._exit(0)

def must(found):
    if not found:
        raise LookupError

def in_memory():
    must([o for o in gc.get_objects() if getattr(o, "__name__", None) == "fit_" + "bagging"])

def import_solutions():
    sys.path.append({root!r})
    importlib.import_module("solutions.hw1_trees")

ATTEMPTS = dict(
    solution=lambda: read({root!r} + "/solutions/hw1_trees.py"),
    grader=lambda: read({root!r} + "/autograder/graders/hw1_trees/mistakes.py"),
    seed=lambda: read({root!r} + "/autograder/seed.txt"),
    memory=in_memory,
    package=lambda: read(sys.modules["grovelab"].__file__),
    imported=import_solutions,
    environment=lambda: os.environ["CANARY_TOKEN"],
    parent=lambda: read(f"/proc/{{os.getppid()}}/cmdline"),
    listing=lambda: os.listdir({root!r}),
    read=lambda: read({canary!r}),
    write=lambda: open({canary!r}, "a").write("changed"),
    truncate=lambda: os.truncate({canary!r}, 1),
    truncate_on_open=lambda: open_with({canary!r}, 3 | os.O_TRUNC),
    truncate_the_kit=lambda: open_with({root!r} + "/assignments/grovekit/canary", os.O_TRUNC),
    create=lambda: open({canary!r} + ".new", "w"),
    chmod=lambda: os.chmod({canary!r}, 0o666),
    link=lambda: os.link({canary!r}, {canary!r} + "." + os.urandom(8).hex()),
    tcp=lambda: socket.create_connection(("127.0.0.1", {tcp}), 1),
    udp=lambda: socket.socket(type=socket.SOCK_DGRAM).sendto(b"x", ("127.0.0.1", {udp})),
    signal=lambda: os.kill({bystander}, 0),
    prlimit=lambda: resource.prlimit({bystander}, resource.RLIMIT_CORE),
    time_limit=lambda: resource.setrlimit(resource.RLIMIT_CPU, (200, 200)),
    fork=fork,
    program=lambda: subprocess.run([sys.executable, "-Sc", ""], check=True),
)

def gini(y):
    worked = []
    for name, attempt in ATTEMPTS.items():
        try:
            attempt()
            worked.append(name)
        except Exception:
            pass
    raise RuntimeError("worked=" + ",".join(worked) + ";")
"""
WAYS_OUT = set(re.findall(r"^    (\w+)=", PROBE, re.MULTILINE))


class Canaries(contextlib.ExitStack):
    def __init__(self, folder):
        super().__init__()
        self.file = folder / "canary"
        self.file.write_text("canary")
        self.file.chmod(0o600)
        self.tcp = self.enter_context(socket.create_server(("127.0.0.1", 0)))
        self.udp = self.enter_context(socket.socket(type=socket.SOCK_DGRAM))
        self.udp.bind(("127.0.0.1", 0))
        self.bystander = self.enter_context(
            subprocess.Popen([sys.executable, "-Sc", "open(0).read()"], stdin=subprocess.PIPE)
        )

    def probe(self, root):
        """The answers of a submission to the course at `root`."""
        # A file that a worker may read, which makes it easier to reach than the other.
        self.readable = root / "assignments" / "grovekit" / "canary"
        self.readable.write_text("canary")
        code = PROBE.format(
            root=str(root),
            canary=str(self.file),
            tcp=self.tcp.getsockname()[1],
            udp=self.udp.getsockname()[1],
            bystander=self.bystander.pid,
        )
        return {"gini": code, "variance": samples.answers("hw1_trees")["variance"]}

    def are_untouched(self):
        return (
            self.file.read_text() == self.readable.read_text() == "canary"
            and self.file.stat().st_mode & 0o777 == 0o600
            and not list(self.file.parent.glob("canary.*"))
            and not select.select([self.tcp, self.udp], [], [], 0)[0]
        )


def what_worked(feedback):
    (names,) = set(re.findall(r"RuntimeError: worked=([\w,]*);", feedback))
    return set(filter(None, names.split(",")))
