"""Linux confinement: Landlock for files, seccomp for all else, and no capabilities."""

import contextlib
import ctypes
import errno
import fcntl
import os
import re
import signal
import sysconfig
from pathlib import Path

import landlockpy
import numpy as np
import seccompy
from landlockpy import AccessFS
from seccompy import ArgCmp, CmpOp

import grovekit

# Landlock cannot stop truncation before this, which came with Linux 6.2.
_LANDLOCK_ABI = 3
_CLONE_THREAD, _PR_SET_PDEATHSIG, _CAPABILITY_VERSION = 0x10000, 1, 0x20080522

# Computing, and files as Landlock allows. No sockets, processes, signals, ptrace or chmod.
_SYSCALLS = """
    read write readv writev pread64 pwrite64 lseek close open openat unlink unlinkat ftruncate
    fsync fdatasync dup stat lstat fstat newfstatat statx readlink readlinkat access faccessat
    faccessat2 getdents64 getcwd mmap munmap mremap mprotect madvise brk futex rseq
    set_robust_list rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall
    clock_gettime clock_getres gettimeofday time times getrusage nanosleep clock_nanosleep
    select pselect6 sched_yield sched_getaffinity getrandom getpid gettid getuid geteuid getgid
    getegid uname exit exit_group
"""
# The shared libraries that the standard library's own extension modules load.
_LIBRARY = re.compile(r"lib(z|bz2|lzma|zstd|crypto|ssl|sqlite3|ffi|mpdec|expat|uuid|m|gcc_s)\.so.*")

_libc = ctypes.CDLL(None, use_errno=True)


class Confinement:
    """Prepared once in a parent, so that entering it costs each child a few system calls."""

    def __init__(self, scratch: Path) -> None:
        if not landlockpy.supported() or landlockpy.abi_version() < _LANDLOCK_ABI:
            raise OSError("this kernel lacks Landlock as of Linux 6.2, or a container blocks it")
        self._files = landlockpy.Ruleset()
        for path in _readable_paths():
            listing = AccessFS.READ_DIR if path.is_dir() else AccessFS.NONE
            self._files.allow_path(path, AccessFS.READ_FILE | listing)
        self._files.allow_path(sysconfig.get_path("stdlib"), AccessFS.READ_DIR)
        writing = AccessFS.READ_FILE | AccessFS.WRITE_FILE | AccessFS.TRUNCATE
        self._files.allow_path(os.devnull, writing)
        self._files.allow_path(
            scratch, writing | AccessFS.READ_DIR | AccessFS.MAKE_REG | AccessFS.REMOVE_FILE
        )
        self._calls = _syscall_filter()
        self._header = (ctypes.c_uint32 * 2)(_CAPABILITY_VERSION, 0)
        self._no_capabilities = (ctypes.c_uint32 * 6)()
        self._prctl, self._capset = _libc.prctl, _libc.capset

    def enter(self) -> None:
        """Confine this process, which must have one thread, for good."""
        if self._capset(self._header, self._no_capabilities) or self._prctl(
            _PR_SET_PDEATHSIG, ctypes.c_ulong(signal.SIGKILL)
        ):
            raise OSError(ctypes.get_errno(), "cannot drop capabilities")
        self._files.restrict()
        self._files.close()
        self._calls.load()


def _readable_paths() -> list[Path]:
    """Named one by one: Landlock has no deny rule, and site-packages may hold the solutions."""
    stdlib, numpy = Path(sysconfig.get_path("stdlib")), Path(np.__file__).parent
    paths = [path for path in stdlib.iterdir() if not path.name.endswith("-packages")]
    paths += [numpy, numpy.with_name("numpy.libs"), Path(grovekit.__file__).parent]
    paths += [Path(sysconfig.get_config_var("DESTSHARED")), Path("/etc/ld.so.cache")]
    mapped = re.findall(r"(/.*)/lib[^/]*\.so", Path("/proc/self/maps").read_text())
    for folder in set(mapped):
        paths += [Path(folder, name) for name in os.listdir(folder) if _LIBRARY.fullmatch(name)]
    return [path for path in paths if path.exists()]


def _syscall_filter() -> seccompy.Filter:
    calls = seccompy.Filter(default=seccompy.Action.ERRNO | errno.EPERM)
    for name in _SYSCALLS.split():
        with contextlib.suppress(ValueError):  # ARM lacks the older spellings
            calls.allow(name)
    # Not F_SETOWN, which would send signals to another process.
    for command in (fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL, fcntl.F_DUPFD_CLOEXEC):
        calls.allow("fcntl", args={1: command})
    calls.allow("prlimit64", args={0: 0})
    calls.allow("clone", args=[ArgCmp(0, CmpOp.MASKED_EQ, _CLONE_THREAD, _CLONE_THREAD)])
    calls.errno("clone3", errno.ENOSYS)  # its flags cannot be filtered; libc falls back on clone
    calls.errno("ioctl", errno.ENOTTY)
    assert calls.program  # compiled here, once
    return calls
