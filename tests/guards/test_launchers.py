"""How workers start and end, and what is left when a process on either side is killed."""

import contextlib
import os
import signal
import subprocess
import sys
import tempfile
import time

import psutil
import pytest

from grovelab import frames
from grovelab.sandbox.launch import start_launcher
from guards.zygotes import KIT, RUN_SOURCE, patched, run_source, started

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="confinement needs Linux")

ONE_SECOND_OF_LIFE = "from grovelab import limits; limits.WALL_SECONDS = 1"


@pytest.fixture
def temporary(tmp_path, monkeypatch):
    """Where launchers make their folders. It must be empty afterwards."""
    folder = tmp_path / "temporary"
    folder.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    monkeypatch.setenv("TMPDIR", str(folder))
    yield folder
    assert not list(folder.iterdir())


@pytest.fixture
def launcher(temporary, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", patched(tmp_path, ONE_SECOND_OF_LIFE, RUN_SOURCE))
    with contextlib.closing(start_launcher(KIT, confined=True)) as launcher:
        yield launcher


def zygote_of(parent, temporary):
    for child in parent.children():
        with contextlib.suppress(psutil.NoSuchProcess):
            if str(temporary) in " ".join(child.cmdline()):
                return child


def soon(condition):
    deadline = time.monotonic() + 20
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.005)
    return found


def is_dead(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_only_a_kill_from_outside_looks_like_one(launcher):
    for source, status in {
        "import os; os._exit(9)": 9,
        "import os, time; os.closerange(3, 16); time.sleep(60)": 0,
        "while True: pass": -signal.SIGXCPU,
    }.items():
        with started(launcher) as worker:
            assert run_source(worker, source) is None
            assert worker.end() == status
    for _ in range(20):  # a dying process closes its pipes a moment before it can be waited for
        with started(launcher) as worker:
            os.kill(worker.pid, signal.SIGKILL)
            assert worker.replies.read() == b""
            assert worker.end() == -signal.SIGKILL


def test_what_ordinary_code_does_still_works(launcher):
    for source in (
        "import numpy as np; np.testing.assert_allclose(np.linalg.inv(np.eye(3)), np.eye(3))",
        "import resource as r; r.setrlimit(r.RLIMIT_STACK, r.getrlimit(r.RLIMIT_STACK))",
        "from concurrent.futures import ThreadPoolExecutor as T; T().submit(int).result()",
        "open('f', 'w').write('old'); open('f', 'w+').close(); assert not open('f').read()",
        "import bz2, decimal, hashlib, lzma, sqlite3, statistics, tempfile, uuid, zlib",
    ):
        with started(launcher) as worker:
            assert run_source(worker, source) == "done"
            worker.end()
        assert not os.listdir(worker.scratch)


def test_a_library_that_cannot_be_read_looks_absent(launcher):
    with started(launcher) as worker:
        assert run_source(worker, "import pytest").startswith("ModuleNotFoundError")


def test_a_worker_holds_only_its_pipes_and_the_null_device(launcher):
    with started(launcher) as worker:
        folder = f"/proc/{worker.pid}/fd"
        held = [os.readlink(f"{folder}/{name}").partition(":")[0] for name in os.listdir(folder)]
    assert sorted(held) == [os.devnull] * 3 + ["pipe"] * 2


@pytest.mark.parametrize("when", ["starting", "idle"])
def test_a_dead_zygote_starts_no_worker(launcher, temporary, when):
    if when == "idle":
        launcher.wait_until_ready()
    soon(lambda: zygote_of(psutil.Process(), temporary)).kill()
    descriptors = psutil.Process().num_fds()
    for _ in range(2):
        with pytest.raises(OSError):
            launcher.start()
    assert psutil.Process().num_fds() <= descriptors


def test_a_worker_dies_with_its_zygote(launcher, temporary):
    with started(launcher) as worker:
        frames.send(worker.requests, b"import time; open('left', 'w').close(); time.sleep(60)")
        soon(lambda: os.listdir(worker.scratch))
        zygote_of(psutil.Process(), temporary).kill()
        with pytest.raises(OSError):
            worker.end()
        soon(lambda: is_dead(worker.pid))


def test_a_zygote_clears_up_after_a_killed_judge(temporary):
    source = f"""
import pathlib
from grovelab.sandbox.launch import start_launcher
worker = start_launcher(pathlib.Path({str(KIT)!r}), confined=True).start()
print(worker.pid, flush=True)
input()
"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", source], **pipes) as judge:
        worker = int(judge.stdout.readline())
        zygote = zygote_of(psutil.Process(judge.pid), temporary).pid
        judge.kill()
    soon(lambda: is_dead(worker) and is_dead(zygote))


def use_as_python(script, folder, monkeypatch):
    (folder / "python").write_text(f"#!/bin/sh\n{script}\n")
    (folder / "python").chmod(0o755)
    monkeypatch.setattr(sys, "executable", str(folder / "python"))


def test_an_unconfined_worker_is_found_behind_a_redirector(temporary, tmp_path, monkeypatch):
    """A Windows venv's python.exe starts the real one as its child, like this script."""
    use_as_python(f'"{sys.executable}" "$@"; exit $?', tmp_path, monkeypatch)
    with started(start_launcher(KIT, confined=False)) as worker:
        process = psutil.Process(worker.pid)
        assert process.ppid() != os.getpid() and not process.children()
        worker.end()
        assert is_dead(worker.pid)


def test_an_unconfined_worker_that_does_not_start(temporary, tmp_path, monkeypatch):
    use_as_python("exit 1", tmp_path, monkeypatch)
    with pytest.raises(OSError, match="did not start"):
        start_launcher(KIT, confined=False).start()
