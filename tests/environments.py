"""Grovelab installed apart from the checkout, with no network."""

import shutil
import sys
import sysconfig
import venv
from pathlib import Path

from courses import run
from tools import samples

PACKAGED = ("assignments", "autograder", "solutions", "source")
BUILD_FILES = ("pyproject.toml", "hatch_build.py", "README.md", ".gitignore")


def copy_project(folder):
    root = samples.COURSE.root
    for name in PACKAGED:
        shutil.copytree(root / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in BUILD_FILES:
        shutil.copy(root / name, folder)
    return folder


def install(requirement, folder):
    """A new environment that borrows this one's libraries, but not its Grovelab. Gives its bin."""
    venv.create(folder, symlinks=True)
    python = folder / "bin" / "python"
    libraries = Path(sysconfig.get_path("purelib"))
    # A folder named in a .pth file is searched, but its own .pth files are not run.
    (folder / libraries.relative_to(sys.prefix) / "borrowed.pth").write_text(str(libraries))
    options = ["--no-deps", "--no-index", "--no-build-isolation", "--ignore-installed"]
    run(python, "-m", "pip", "install", *options, requirement, cwd=folder)
    for name in ("nbgrader", "pytest"):
        script = Path(sys.executable).with_name(name).read_text().partition("\n")[2]
        python.with_name(name).write_text(f"#!{python}\n{script}")
        python.with_name(name).chmod(0o755)
    return python.parent
