"""Inside a worker: load a program, and answer calls to it."""

import builtins
import contextlib
import importlib
import marshal
import sys
import types
import warnings
from collections.abc import Mapping
from typing import IO, Any

import numpy as np

import grovekit
from grovelab import frames
from grovelab.sandbox import messages
from grovelab.sandbox.messages import SOURCE_PREFIX, Program, Raised, Returned, Step, Stopped
from grovelab.sandbox.wire import Refused, from_plain, to_plain

ALLOWED_IMPORTS = sys.stdlib_module_names | {"numpy", "grovekit"}
# Loaded once here rather than by every worker.
_COMMON = "bisect collections copy dataclasses functools heapq itertools math numpy.ma numpy.random"


class _NoMagic:
    """What IPython's magics are translated into calls on. They do nothing here."""

    def __getattr__(self, name: str) -> Any:
        return lambda *args, **kwargs: None


def _print(*args: Any, file: Any = None, **kwargs: Any) -> None:
    # Nobody reads a worker's output, and formatting arrays is slow enough to cost a mark.
    if file not in (None, sys.stdout, sys.stderr):
        print(*args, file=file, **kwargs)


def _import(
    name: str, globals: Any = None, locals: Any = None, names: Any = (), level: int = 0
) -> Any:
    """The same refusal whatever is installed, confined or not."""
    if level or name.partition(".")[0] not in ALLOWED_IMPORTS:
        raise ModuleNotFoundError(
            f"{name} cannot be imported: graded code may use NumPy and the standard library only"
        )
    return __import__(name, globals, locals, names, level)


_BUILTINS = vars(builtins) | {
    "print": _print,
    "display": _print,
    "get_ipython": _NoMagic,
}
# What the notebook's first cell imports, for answers that were pasted without it.
GIVEN = {"np": np} | {name: getattr(grovekit, name) for name in grovekit.__all__}


class _OwnModules:
    """Imports the scripts that a student handed in. They never hide a library."""

    def __init__(self, program: Program) -> None:
        self._program = program
        self._loaded: dict[str, types.ModuleType] = {}
        self.failures: dict[str, Raised] = {}

    def __call__(
        self, name: str, globals: Any = None, locals: Any = None, names: Any = (), level: int = 0
    ) -> Any:
        parts = name.split(".")
        if parts[0] in ALLOWED_IMPORTS or not self._program.modules.keys() >= set(parts):
            return _import(name, globals, locals, names, level)
        return self._module(parts[-1] if names else parts[0])

    def _module(self, name: str) -> types.ModuleType:
        if name not in self._program.modules:
            raise AttributeError(f"the module has no attribute {name!r}")
        if name not in self._loaded:
            module = self._loaded[name] = types.ModuleType(f"submission.{name}")
            vars(module)["__getattr__"] = self._module  # a folder's scripts
            self._program.modules[name].stand_ins = self._program.stand_ins
            Loaded(self._program.modules[name], module, self)
        return self._loaded[name]


class Loaded:
    """A program's functions, and why any of its names came to be missing."""

    def __init__(
        self,
        program: Program,
        module: types.ModuleType | None = None,
        importer: _OwnModules | None = None,
    ) -> None:
        module, importer = (
            module or types.ModuleType("submission"),
            importer or _OwnModules(program),
        )
        sys.modules[module.__name__] = module
        self.names = vars(module)
        self.names.update(GIVEN, __builtins__=_BUILTINS | {"__import__": importer})
        self.failures = importer.failures
        self.failures.update(program.broken)
        self._tasks = program.tasks
        self._stand_ins: dict[str, Any] = {}
        if program.stand_ins:
            reference: dict[str, Any] = {}
            exec(marshal.loads(program.stand_ins.code), reference)
            self._stand_ins = {name: reference[name] for name in program.stand_ins.binds}
        self.names.update(self._stand_ins)
        # A statement that needs a name from further down is tried again once that has run.
        pending = program.steps
        while len(waiting := [step for step in pending if not self._run(step)]) < len(pending):
            pending = waiting

    def _run(self, step: Step) -> bool:
        known = {n: self.names.get(n, _BUILTINS.get(n)) for n in step.binds if n in self._tasks}
        functions = {name: value for name, value in known.items() if callable(value)}
        try:
            exec(marshal.loads(step.code), self.names)
        except BaseException as error:
            self.failures.update(dict.fromkeys(step.binds, _describe(error, self.failures)))
            return not isinstance(error, NameError)
        finally:
            for name, function in functions.items():
                if not callable(self.names.get(name)):
                    self.names[name] = function
            self.names.update(self._stand_ins)
        return True


def invoke(
    names: Mapping[str, Any], failures: Mapping[str, Raised], task: str, call: bytes
) -> bytes:
    """Make one call, and encode what came of it."""
    plains, keywords = messages.decode_plain(call)
    for name in [task, *(p[1] for p in plains if type(p) is list and p[0] == "function")]:
        if not callable(names.get(name)):
            absent = Raised("NameError", f"there is no function named {name}")
            return messages.encode(failures.get(name, absent))
    try:
        values = [from_plain(plain, names) for plain in plains]
        args, kwargs = messages.split_arguments(values, keywords)
        result = to_plain(names[task](*args, **kwargs))
        return messages.encode(Returned(result, _first_changed(values, plains)))
    except Refused as refusal:
        return messages.encode(Stopped(f"gave a result that {refusal}"))
    except MemoryError:
        return messages.OUT_OF_MEMORY
    except BaseException as error:
        return messages.encode(_describe(error, failures))


def serve(requests: IO[bytes], replies: IO[bytes]) -> None:
    warnings.simplefilter("ignore")
    with contextlib.suppress(EOFError):
        while True:
            request = messages.decode_request(frames.receive(requests))
            if request.program is not None:
                loaded = Loaded(request.program)
            for call in request.calls:
                frames.send(replies, invoke(loaded.names, loaded.failures, request.task, call))


def warm_up() -> None:
    """Pay once for what NumPy and Python set up on first use."""
    for name in _COMMON.split():
        importlib.import_module(name)
    call = messages.encode_call([np.arange(3.0), np.random.default_rng(0)], {})
    functions = {"task": lambda y, rng: [np.unique(y), np.quantile(y, 0.5), y.mean(), 1]}
    for _ in range(20):
        invoke(functions, {}, "task", call)


def _first_changed(values: list[Any], plains: list[Any]) -> int | None:
    for position, (value, plain) in enumerate(zip(values, plains, strict=True)):
        if type(plain) is not list or plain[0] in ("function", "generator"):
            continue
        if plain[0] == "array":
            if value.tobytes() != plain[3] or list(value.shape) != plain[2]:
                return position
            continue
        try:
            if messages.encode(to_plain(value)) != messages.encode(plain):
                return position
        except Refused:
            return position
    return None


def _describe(error: BaseException, failures: Mapping[str, Raised]) -> Raised:
    if isinstance(error, NameError) and error.name in failures:
        return failures[str(error.name)]
    raised = Raised(type(error).__name__[:80], "")
    with contextlib.suppress(Exception):
        raised.message = str(error)[:500].encode(errors="replace").decode()
    trace = error.__traceback__
    while trace is not None:
        code = trace.tb_frame.f_code
        if code.co_filename.startswith(SOURCE_PREFIX):
            raised.file, raised.function = code.co_filename, code.co_name
            raised.line = trace.tb_lineno or 0
        trace = trace.tb_next
    return raised
