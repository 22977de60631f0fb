"""Changes a zygote from outside, so that the product needs no switch that could weaken it."""

import contextlib
from pathlib import Path

import grovekit
from grovelab import frames

KIT = Path(grovekit.__file__).parent

# Workers run the source that they are sent, in place of the grader's protocol.
RUN_SOURCE = """
from grovelab import frames
from grovelab.sandbox import runtime

def serve(requests, replies):
    try:
        exec(frames.receive(requests), {})
        frames.send(replies, b"done")
    except Exception as error:
        frames.send(replies, repr(error).encode())
    frames.receive(requests)

runtime.serve = serve
"""


def on_landlock_abi(version):
    """The kernel enforces only the rights that a rule set names, so this acts as an older one."""
    return f"""
import landlock.plumbing
landlock.plumbing.landlock_abi_version = lambda: {version}
"""


def patched(folder, *patches):
    """A value for PYTHONPATH under which a zygote runs `patches` first, or dies."""
    source = "\n".join(patches)
    (folder / "patch").mkdir()
    (folder / "patch" / "sitecustomize.py").write_text(f"""
import os, sys, traceback
if "grovelab.sandbox.zygote" in sys.orig_argv:
    try:
        exec({source!r}, {{}})
    except Exception:
        traceback.print_exc()
        os._exit(1)
""")
    return str(folder / "patch")


@contextlib.contextmanager
def started(launcher):
    """A worker that has sent its greeting."""
    worker = launcher.start()
    with worker.requests, worker.replies:
        assert frames.receive(worker.replies) == b""
        yield worker


def run_source(worker, source):
    """What a RUN_SOURCE worker made of `source`: "done", an exception, or None for no reply."""
    frames.send(worker.requests, source.encode())
    with contextlib.suppress(EOFError):
        return frames.receive(worker.replies).decode()
