"""Defines a student's functions afresh, under the grader's rules.

Only imports and definitions are run again. Variables keep the values that they have in the kernel,
and other statements are run only to make a variable that is missing.
"""

import builtins
import sys
import tempfile
import warnings
from collections import Counter
from collections.abc import Iterator
from contextlib import chdir, contextmanager, suppress
from functools import cache, partial
from pathlib import Path
from types import ModuleType
from typing import Any, NoReturn

import numpy as np

from grovekit import allowed
from grovekit.desk.limit import TookTooLong, call_within
from grovekit.desk.reading import Statement, names_needed
from grovekit.desk.sources import script_statements
from grovekit.desk.trying import Namespace, silence

_PROCESS_AND_NETWORK_LIBRARIES = {
    *("concurrent", "http", "multiprocessing", "os", "socket", "subprocess", "urllib")
}
_REFUSED_EVENTS = {
    *("os.fork", "os.posix_spawn", "os.system", "subprocess.Popen"),
    *("socket.connect", "socket.getaddrinfo"),
}
_under_way: list["Rehearsal"] = []


class _Builtins(dict[str, Any]):
    """Where Python looks for a name that the rehearsal has not defined.

    Python's own names come first, so a scratch variable such as `sum = 0` hides none of them.
    """

    def __init__(self, variables: Namespace, unexplained: Namespace, **replaced: Any) -> None:
        """The kernel's `variables` are bound by the student's statements, and `unexplained` not."""
        super().__init__(vars(builtins), **replaced)
        self._variables, self._unexplained = variables, unexplained
        self.why_missing: dict[str, BaseException] = {}
        """The errors that kept names from being defined. `*` is for `from scipy import *`."""

    def __missing__(self, name: str) -> Any:
        if name in self._variables and name not in self.why_missing:
            return self._variables[name]
        if cause := self.why_missing.get(name) or self.why_missing.get("*"):
            raise cause.with_traceback(None)
        return self._unexplained[name]


class Rehearsal:
    """`folder` holds the student's scripts. Each statement may take `seconds`."""

    def __init__(self, folder: Path, seconds: float) -> None:
        self._folder, self._seconds = folder, seconds
        self._modules: dict[str, ModuleType] = {}

    @contextmanager
    def of(
        self, roots: set[str], statements: list[Statement], kernel: Namespace
    ) -> Iterator[Namespace]:
        """A namespace in which `roots` can be called. Of two definitions, the later counts."""
        with (
            tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as empty,
            chdir(empty),
            silence(),
            warnings.catch_warnings(action="ignore"),
            np.errstate(all="ignore"),
        ):
            _under_way.append(self)
            try:
                namespace = {"__name__": kernel.get("__name__")}
                self._fill(namespace, roots, statements, kernel)
                yield namespace
            finally:
                _under_way.pop()

    def _fill(
        self, namespace: Namespace, roots: set[str], statements: list[Statement], kernel: Namespace
    ) -> None:
        statements = _in_effect(statements)
        binders = Counter(name for statement in set(statements) for name in statement.binds)
        variables = {name for s in statements if s.is_action for name in s.binds}
        fallback = _Builtins(
            {name: kernel[name] for name in kernel.keys() & variables},
            {name: kernel[name] for name in kernel.keys() - binders.keys()},
            __import__=self._import,
            input=_input,
            display=print,
        )
        namespace |= allowed.given() | {"__builtins__": fallback}
        needed = names_needed({*roots, "*"}, statements)
        missing = (variables & needed) - kernel.keys() - fallback.keys()

        def is_wanted(statement: Statement) -> bool:
            if statement.is_definition:
                return bool(statement.binds & needed)
            if statement.is_constant:  # an experiment may have left another value in the kernel
                return bool(statement.binds & needed - fallback.keys())
            if (statement.binds | statement.uses) & missing:
                return True
            if statement.binds & needed & fallback.why_missing.keys():
                return True  # it takes the place of an import that was refused
            # A variable that can be made only with a refused library is lost with it.
            is_only_source = any(binders[name] == 1 for name in statement.binds & needed)
            return is_only_source and bool(statement.uses & fallback.why_missing.keys())

        for statement in statements:
            if statement.is_import and statement.binds & needed:
                self._run(statement, namespace)
        waiting = [statement for statement in statements if not statement.is_import]
        # The second round is for the statements that lacked a name from further down.
        for _ in range(2):
            waiting = [s for s in waiting if is_wanted(s) and not self._run(s, namespace)]

    def _run(self, statement: Statement, namespace: Namespace) -> bool:
        """False if it is worth another try."""
        try:
            if statement.code is None:
                raise statement.error or SyntaxError()
            call_within(self._seconds, 2 * self._seconds, partial(exec, statement.code, namespace))
        except NameError:
            return False
        except (Exception, SystemExit, TookTooLong) as error:
            namespace["__builtins__"].why_missing |= dict.fromkeys(statement.binds, error)
        return True

    def _import(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> Any:
        parts = name.split(".")
        if parts[0] == "grovekit":
            return allowed.import_kit(name, fromlist)
        if parts[0] in _PROCESS_AND_NETWORK_LIBRARIES:
            _refuse_processes_and_network()
        if parts[0] in allowed.LIBRARIES or name == "__main__" or level:
            return __import__(name, globals, locals, fromlist, level)
        return self._own_module(name if fromlist else parts[0])

    def _own_module(self, name: str) -> ModuleType:
        """A script of the student's, or a folder of them."""
        path = self._folder.joinpath(*name.split("."))
        script = path / "__init__.py" if path.is_dir() else path.with_suffix(".py")
        if not (path.is_dir() or script.is_file()):
            raise ModuleNotFoundError(f"the grader has no module named {name!r}")
        if name not in self._modules:
            module = self._modules[name] = ModuleType(name)
            statements = script_statements(script)
            everything = {bound for statement in statements for bound in statement.binds}
            imported = getattr(sys.modules.get(name), "__dict__", {})
            self._fill(vars(module), everything, statements, imported)
            vars(module)["__getattr__"] = partial(self._member, module, path)
        return self._modules[name]

    def _member(self, module: ModuleType, path: Path, name: str) -> Any:
        """An attribute that a module lacks: a variable kept from the kernel, or a script in it."""
        if (path / f"{name}.py").is_file():
            return self._own_module(f"{module.__name__}.{name}")
        if not name.startswith("__"):
            with suppress(KeyError):
                return vars(module)["__builtins__"].__missing__(name)
        raise AttributeError(f"module {module.__name__!r} has no attribute {name!r}")


def _in_effect(statements: list[Statement]) -> list[Statement]:
    """Without what a name's last definition displaces: earlier ones, and scratch variables."""
    last = {name: s for s in statements if s.is_definition for name in s.binds}
    return [s for s in statements if all(last.get(name, s) is s for name in s.binds)]


def _input(prompt: object = "") -> NoReturn:
    raise EOFError("there is nobody to answer input()")


@cache
def _refuse_processes_and_network() -> None:
    """Put off until it may matter, since an audit hook can never be removed."""

    def audit(event: str, _: Any) -> None:
        if _under_way and event in _REFUSED_EVENTS:
            raise PermissionError(f"{event} is not allowed")

    sys.addaudithook(audit)
