"""Keeps the scripts that a notebook has imported up to date with their files."""

import linecache
import sys
from contextlib import suppress
from pathlib import Path
from types import ModuleType
from typing import Any, NoReturn

from grovekit.desk.sources import folder_of, script_text
from grovekit.desk.trying import Namespace

_loaded: dict[Path, bytes] = {}


def refresh(namespace: Namespace) -> None:
    """Run each changed script again, and replace the functions that were imported from it."""
    scripts = {
        path: module
        for path in folder_of(namespace).glob("*.py")
        if (module := sys.modules.get(path.stem)) and vars(module).get("__file__") == str(path)
    }
    for path, module in scripts.items():
        with suppress(OSError):  # an editor may be replacing the file just now
            content = path.read_bytes()
            if _loaded.setdefault(path, content) != content:
                _loaded[path] = content
                _reload(path, module, [namespace, *map(vars, scripts.values())])


def _reload(path: Path, module: ModuleType, importers: list[Namespace]) -> None:
    names = vars(module)
    old = {
        name: value
        for name, value in names.items()
        if callable(value) and getattr(value, "__module__", None) == module.__name__
    }
    linecache.cache.pop(str(path), None)
    try:
        # Not `importlib.reload`, whose cache misses an edit of the same length within a second.
        exec(compile(script_text(path), path, "exec"), names)
    except Exception as error:
        names.update({name: _raising(error, name, module) for name in old})
    new = {id(value): names.get(name, value) for name, value in old.items()}
    for importer in importers:
        importer.update({name: new[id(v)] for name, v in importer.items() if id(v) in new})


def _raising(error: Exception, name: str, module: ModuleType) -> Any:
    """Stands for a function of a script that no longer loads, so that no old code is checked."""

    def function(*args: Any, **kwargs: Any) -> NoReturn:
        raise error

    function.__name__, function.__module__ = name, module.__name__
    return function
