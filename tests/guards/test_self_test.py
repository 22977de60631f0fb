"""Whichever layer of confinement is missing, the self-test names what got through."""

import contextlib
import os
import sys

import pytest

from grovelab.errors import NoConfinement
from grovelab.sandbox.launch import start_launcher
from guards.zygotes import KIT, on_landlock_abi, patched

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="confinement needs Linux")

NO_LANDLOCK = """
import landlock
landlock.Ruleset.apply = lambda self: None
"""
NO_SECCOMP = """
import pyseccomp
pyseccomp.SyscallFilter.load = lambda self: None
"""
ANY_OPEN = """
import pyseccomp
add_rule = pyseccomp.SyscallFilter.add_rule
pyseccomp.SyscallFilter.add_rule = lambda self, action, name, *conditions: add_rule(
    self, action, name, *(() if name.startswith("open") else conditions)
)
"""
CAPABILITIES_KEPT = """
from grovelab.sandbox import confine
confine._libc.capset = lambda *_: 0
"""
TRUNCATING_OPENS = {"truncate a file opened to read", "truncate a file opened in mode 3"}


@pytest.fixture
def refusal(tmp_path, monkeypatch):
    def refusal(*patches):
        monkeypatch.setenv("PYTHONPATH", patched(tmp_path, *patches))
        launcher = start_launcher(KIT, confined=True)
        with contextlib.closing(launcher), pytest.raises(NoConfinement) as refused:
            launcher.start()
        return str(refused.value)

    return refusal


def got_through(message):
    return set(message.partition("could still ")[2].partition(")")[0].split(", "))


def test_without_landlock(refusal):
    verbs = ("read a file", "list a folder", "write to a file", "create a file", "delete a file")
    assert got_through(refusal(NO_LANDLOCK)) == {f"{verb} outside" for verb in verbs}


def test_without_seccomp(refusal):
    assert got_through(refusal(on_landlock_abi(1), NO_SECCOMP)) == TRUNCATING_OPENS | {
        "truncate a file by name",
        "change a file's mode",
        "link to a file",
        "open a socket",
        "send a signal",
        "have a file send signals",
        "reach another process's limits",
        "set its own time limit",
        "start a process",
        "run a program",
    }


def test_without_either(refusal):
    assert "make a folder" in got_through(refusal(NO_LANDLOCK, NO_SECCOMP))


@pytest.mark.parametrize("abi", [1, 2])
def test_an_older_landlock_without_the_rule_on_truncation(refusal, abi):
    assert got_through(refusal(on_landlock_abi(abi), ANY_OPEN)) == TRUNCATING_OPENS


def test_with_roots_capabilities(refusal):
    if os.geteuid():
        pytest.skip("an ordinary user has none")
    assert got_through(refusal(CAPABILITIES_KEPT)) == {"override a file's mode as root"}


def test_without_libseccomp(refusal):
    message = refusal("import ctypes.util; ctypes.util.find_library = lambda name: None")
    assert "(Unable to find libseccomp)" in message
