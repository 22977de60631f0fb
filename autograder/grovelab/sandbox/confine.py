"""Linux confinement: Landlock for files, seccomp for all else, and no capabilities."""

import ctypes
import errno
import fcntl
import os
import re
import resource
import signal
import sys
import sysconfig
from collections.abc import Sequence
from importlib.machinery import BuiltinImporter, FrozenImporter, ModuleSpec, PathFinder
from pathlib import Path
from types import ModuleType

import landlock
import numpy as np
import pyseccomp
from landlock import FSAccess
from pyseccomp import ALLOW, EQ, ERRNO, MASKED_EQ, Arg

import grovekit

_CLONE_VFORK, _CLONE_THREAD = 0x4000, 0x10000
_PR_SET_PDEATHSIG, _CAPABILITY_VERSION = 1, 0x20080522

# Computing, and files as Landlock allows. No sockets, processes, signals, ptrace or chmod.
_SYSCALLS = """
    read write readv writev pread64 pwrite64 lseek close unlink unlinkat ftruncate
    fsync fdatasync dup stat lstat fstat newfstatat statx readlink readlinkat access faccessat
    faccessat2 getdents64 getcwd mmap munmap mremap mprotect madvise brk futex rseq
    set_robust_list rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall
    clock_gettime clock_getres gettimeofday time times getrusage nanosleep clock_nanosleep
    select pselect6 sched_yield sched_getaffinity getrandom getpid gettid getuid geteuid getgid
    getegid uname exit exit_group
"""
# The shared libraries that the standard library's own extension modules load.
_LIBRARY = re.compile(
    r"lib(z|bz2|lzma|zstd|crypto|ssl|sqlite3|ffi|mpdec|expat|uuid|m|rt|gcc_s)\.so.*"
)

_libc = ctypes.CDLL(None, use_errno=True)


class Confinement:
    """Prepared once in a parent, so that entering it costs each child a few system calls."""

    def __init__(self, scratch: Path, readable: Sequence[Path]) -> None:
        self._files = _file_rules(scratch, readable)
        self._calls = _syscall_filter()
        self._parent = os.getpid()
        self._parents_descriptors = _open_descriptors() - {0, 1, 2}
        self._header = (ctypes.c_uint32 * 2)(_CAPABILITY_VERSION, 0)
        self._no_capabilities = (ctypes.c_uint32 * 6)()
        self._prctl, self._capset = _libc.prctl, _libc.capset

    def enter(self) -> None:
        """Confine this child, which must have one thread, for good. It dies with its parent."""
        if self._capset(self._header, self._no_capabilities):
            raise OSError(ctypes.get_errno(), "cannot drop capabilities")
        self._prctl(_PR_SET_PDEATHSIG, ctypes.c_ulong(signal.SIGKILL))
        if os.getppid() != self._parent:
            raise OSError(errno.ESRCH, "its parent has died")
        self._files.apply()
        # Landlock does not restrict what is open already, such as its own rule set.
        for descriptor in self._parents_descriptors:
            os.close(descriptor)
        self._calls.load()
        sys.meta_path[:] = [BuiltinImporter, FrozenImporter, _ReadableModules]


class _ReadableModules(PathFinder):
    """Makes a module that cannot be read look absent, which libraries know how to do without."""

    @classmethod
    def find_spec(
        cls, fullname: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        try:
            spec = super().find_spec(fullname, path, target)
            if spec and spec.origin:
                os.close(os.open(spec.origin, os.O_RDONLY))
        except OSError:
            return None
        return spec


def library_paths() -> list[Path]:
    """Named one by one: Landlock has no deny rule, and site-packages may hold anything."""
    stdlib, numpy = Path(sysconfig.get_path("stdlib")), Path(np.__file__).parent
    paths = [path for path in stdlib.iterdir() if not path.name.endswith("-packages")]
    paths += [numpy, numpy.with_name("numpy.libs"), Path(grovekit.__file__).parent]
    paths += [Path(sysconfig.get_config_var("DESTSHARED")), Path("/etc/ld.so.cache")]
    mapped = re.findall(r"(/.*)/lib[^/]*\.so", Path("/proc/self/maps").read_text())
    for folder in set(mapped):
        paths += [Path(folder, name) for name in os.listdir(folder) if _LIBRARY.fullmatch(name)]
    return [path for path in paths if path.exists()]


def _file_rules(scratch: Path, readable: Sequence[Path]) -> landlock.Ruleset:
    try:
        rules = landlock.Ruleset()  # denies every kind of access that this kernel can
    except OSError, ValueError:  # ValueError: its own message fails on some kernels' names
        raise OSError("this kernel has no Landlock enabled, or a container blocks it") from None
    for path in readable:
        listing = FSAccess.READ_DIR if path.is_dir() else 0
        rules.allow(path, rules=FSAccess.READ_FILE | listing)
    rules.allow(sysconfig.get_path("stdlib"), rules=FSAccess.READ_DIR)
    # A kernel refuses a rule that names a right it does not know, as TRUNCATE before Linux 6.2.
    writing = (FSAccess.READ_FILE | FSAccess.WRITE_FILE | FSAccess.TRUNCATE) & FSAccess.all()
    rules.allow(os.devnull, rules=writing)
    managing = FSAccess.READ_DIR | FSAccess.MAKE_REG | FSAccess.REMOVE_FILE
    rules.allow(scratch, rules=writing | managing)
    return rules


def _syscall_filter() -> pyseccomp.SyscallFilter:
    calls = pyseccomp.SyscallFilter(ERRNO(errno.EPERM))
    calls.set_attr(pyseccomp.Attr.ACT_BADARCH, pyseccomp.KILL_PROCESS)
    for name in _SYSCALLS.split():
        calls.add_rule(ALLOW, name)
    # Before Linux 6.2 Landlock checks an open for reading and writing, but not for O_TRUNC. So
    # O_TRUNC must come with writing. Access mode 3, which asks for neither, is never allowed.
    for name, flags in (("open", 1), ("openat", 2)):
        calls.add_rule(ALLOW, name, Arg(flags, MASKED_EQ, os.O_ACCMODE | os.O_TRUNC, os.O_RDONLY))
        for mode in (os.O_WRONLY, os.O_RDWR):
            calls.add_rule(ALLOW, name, Arg(flags, MASKED_EQ, os.O_ACCMODE, mode))
    # Not F_SETOWN, which would send signals to another process.
    for command in (fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL, fcntl.F_DUPFD_CLOEXEC):
        calls.add_rule(ALLOW, "fcntl", Arg(1, EQ, command))
    # It may read its own limits, and set only the stack's, as recipes for deep recursion do.
    # With a lower time limit it could have the kernel kill it, as if from outside.
    itself = Arg(0, EQ, 0)
    calls.add_rule(ALLOW, "prlimit64", itself, Arg(2, EQ, 0))
    calls.add_rule(ALLOW, "prlimit64", itself, Arg(1, EQ, resource.RLIMIT_STACK))
    # Threads only. One that waits in a vfork could not be paused, and the zygote needs to.
    calls.add_rule(ALLOW, "clone", Arg(0, MASKED_EQ, _CLONE_THREAD | _CLONE_VFORK, _CLONE_THREAD))
    # clone3's flags cannot be filtered. On this error libc falls back on clone.
    calls.add_rule(ERRNO(errno.ENOSYS), "clone3")
    calls.add_rule(ERRNO(errno.ENOTTY), "ioctl")
    return calls


def _open_descriptors() -> set[int]:
    # The listing includes its own descriptor, which is closed by the time that it is looked up.
    return {int(n) for n in os.listdir("/proc/self/fd") if os.path.lexists(f"/proc/self/fd/{n}")}
