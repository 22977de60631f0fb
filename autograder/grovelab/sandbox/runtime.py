"""Inside a worker: a namespace that runs statements and answers calls, as a kernel would."""

import builtins
import contextlib
import importlib
import marshal
import random
import sys
import warnings
from collections.abc import Mapping
from types import ModuleType
from typing import IO, Any

import numpy as np

import grovekit
from grovekit import allowed
from grovelab import frames
from grovelab.sandbox import messages
from grovelab.sandbox.messages import (
    MAIN,
    SOURCE_PREFIX,
    TOKEN_BYTES,
    Begin,
    CallTask,
    Execute,
    Raised,
    Returned,
    Stopped,
)
from grovelab.sandbox.wire import Refused, from_plain, to_plain

ALLOWED_IMPORTS = allowed.LIBRARIES | {"grovekit", MAIN}
# What the notebook's first cell imports, for answers that were pasted without it.
GIVEN = allowed.given()
_COMMON = "bisect collections copy dataclasses functools heapq itertools math numpy.ma numpy.random"


class _NoMagic:
    """IPython turns its magics into calls on `get_ipython()`. Here they do nothing."""

    def __getattr__(self, name: str) -> Any:
        return lambda *args, **kwargs: None


def _print(*args: Any, file: Any = None, **kwargs: Any) -> None:
    # Nobody reads a worker's output, and formatting arrays is slow enough to cost a mark.
    if file not in (None, sys.stdout, sys.stderr):
        print(*args, file=file, **kwargs)


class Namespace:
    """A student's notebook and scripts, as far as they have been run."""

    def __init__(self, begin: Begin) -> None:
        self._kept_functions, self._is_repaired = set(begin.kept_functions), begin.is_repaired
        self._why_missing = dict(begin.broken)
        reference: dict[str, Any] = {}
        if begin.stand_ins:
            exec(marshal.loads(begin.reference), reference)
        self._stand_ins = {name: reference[name] for name in begin.stand_ins}
        self._builtins = ModuleType("builtins")
        vars(self._builtins).update(vars(builtins), __import__=self._import)
        vars(self._builtins).update(print=_print, display=_print, get_ipython=_NoMagic)
        self._modules = {name: self._new_module(name) for name in (MAIN, *begin.modules)}
        _fix_randomness()

    def execute(self, statement: Execute) -> bytes:
        names = vars(self._modules[statement.module])
        functions = {
            name: function
            for name in self._kept_functions.intersection(statement.binds)
            if callable(function := names.get(name, getattr(builtins, name, None)))
        }
        before = {name: names[name] for name in statement.binds if name in names}
        try:
            exec(marshal.loads(statement.code), names)
        except MemoryError:
            return messages.OUT_OF_MEMORY
        except BaseException as error:
            raised = _describe(error, self._why_missing)
            self._why_missing.update(dict.fromkeys(statement.binds, raised))
            if self._is_repaired:
                names.update(before)
            return messages.encode(raised)
        finally:
            names.update({n: f for n, f in functions.items() if not callable(names.get(n))})
            names.update(self._stand_ins)
        return messages.DONE

    def call(self, task: str, call: bytes) -> bytes:
        return invoke(vars(self._modules[MAIN]), self._why_missing, task, call)

    def _new_module(self, name: str) -> ModuleType:
        hides_a_library = name in ALLOWED_IMPORTS and name != MAIN
        module = ModuleType(f"submission.{name}" if hides_a_library else name)
        sys.modules[module.__name__] = module
        vars(module).update(GIVEN | self._stand_ins, __builtins__=vars(self._builtins))
        vars(module)["__getattr__"] = self._own_module  # so that `folder.script` is found
        return module

    def _own_module(self, name: str) -> ModuleType:
        if name not in self._modules:
            raise AttributeError(f"the module has no attribute {name!r}")
        return self._modules[name]

    def _import(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> Any:
        """The same imports whatever is installed. A student's script never hides a library."""
        parts = name.split(".")
        if name == "builtins":
            return self._builtins
        if parts[0] == "grovekit" and not level:
            return allowed.import_kit(name, fromlist)
        if parts[0] in ALLOWED_IMPORTS and not level:
            return __import__(name, globals, locals, fromlist)
        if self._modules.keys() >= set(parts):
            return self._modules[parts[-1] if fromlist else parts[0]]
        raise ModuleNotFoundError(f"No module named {name!r}")


def serve(requests: IO[bytes], replies: IO[bytes]) -> None:
    warnings.simplefilter("ignore")
    grovekit.__path__.clear()  # so that `importlib` cannot get round the import rule
    with contextlib.suppress(EOFError):
        while True:
            frame = frames.receive(requests)
            token = frame[:TOKEN_BYTES]
            match request := messages.decode_request(memoryview(frame)[TOKEN_BYTES:]):
                case Begin():
                    namespace = Namespace(request)
                    frames.send(replies, token, messages.DONE)
                case Execute():
                    frames.send(replies, token, namespace.execute(request))
                case CallTask(task, calls):
                    for call in calls:
                        frames.send(replies, token, namespace.call(task, call))


def invoke(
    names: Mapping[str, Any], why_missing: Mapping[str, Raised], task: str, call: bytes
) -> bytes:
    """Make one call, and encode what came of it."""
    plains, keywords, counts_draws = messages.decode_plain(call)
    for name in [task, *(p[1] for p in plains if type(p) is list and p[0] == "function")]:
        if not callable(names.get(name)):
            absent = Raised("NameError", f"there is no function named {name}")
            return messages.encode(why_missing.get(name, absent))
    try:
        values = [from_plain(plain, names) for plain in plains]
        args, kwargs = messages.split_arguments(values, keywords)
        result = to_plain(names[task](*args, **kwargs))
        states = (v.bit_generator.state for v in values if type(v) is np.random.Generator)
        draws = "".join(map(str, states)) if counts_draws else ""
        return messages.encode(Returned(result, *_first_changed(values, plains), draws))
    except Refused as refusal:
        return messages.encode(Stopped(refusal.cause))
    except MemoryError:
        return messages.OUT_OF_MEMORY
    except BaseException as error:
        return messages.encode(_describe(error, why_missing))


def warm_up() -> None:
    """Pay once, before forking, for what NumPy and Python set up on first use."""
    for name in _COMMON.split():
        importlib.import_module(name)
    call = messages.encode_call([np.arange(3.0), np.random.default_rng(0)], {})
    functions = {"task": lambda y, rng: [np.unique(y), np.quantile(y, 0.5), y.mean(), 1]}
    for _ in range(20):
        invoke(functions, {}, "task", call)


def _fix_randomness() -> None:
    """Code that draws numbers without a seed must still get the same mark in every run."""
    random.seed(0)
    np.random.seed(0)
    # Where `np.random.default_rng()` gets its seed from when it is given none.
    vars(np.random.bit_generator)["randbits"] = random.getrandbits


def _first_changed(values: list[Any], plains: list[Any]) -> tuple[int | None, Any]:
    """The position of an argument that is no longer as it was given, and what it is now."""
    for position, (value, plain) in enumerate(zip(values, plains, strict=True)):
        if type(plain) is not list or plain[0] in ("function", "generator"):
            continue
        if plain[0] == "array" and value.tobytes() == plain[3] and list(value.shape) == plain[2]:
            continue
        try:
            now = to_plain(value)
        except Refused:
            return position, None
        if messages.encode(now) != messages.encode(plain):
            return position, now
    return None, None


def _describe(error: BaseException, why_missing: Mapping[str, Raised]) -> Raised:
    """The error and the student's last line in it. A missing name is traced to its cause."""
    if isinstance(error, NameError) and error.name:
        cause = why_missing.get(error.name) or why_missing.get("*")  # `from helpers import *`
        if cause:
            return cause
    raised = Raised(type(error).__name__[:80], "")
    raised.is_from_confinement = isinstance(error, ImportError | OSError | EOFError)
    with contextlib.suppress(Exception):
        if isinstance(error, NameError):
            raised.missing_name = str(error.name)[:80].encode(errors="replace").decode()
        raised.message = str(error)[:500].encode(errors="replace").decode()
    trace = error.__traceback__
    while trace is not None:
        code = trace.tb_frame.f_code
        if code.co_filename.startswith(SOURCE_PREFIX):
            raised.file, raised.function = code.co_filename, code.co_name
            raised.line = trace.tb_lineno or 0
        trace = trace.tb_next
    return raised
