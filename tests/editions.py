"""Courses of other editions than this checkout's."""

import hashlib
import json
from pathlib import Path

from grovelab.course.edition import Edition, digest
from grovelab.course.layout import Course, installed_edition
from grovelab.installing.archives import unpack
from grovelab.installing.base import read_base, write_base
from grovelab.installing.init import init
from grovelab.installing.origin import UNSTAMPED_COURSE
from grovelab.installing.writing import write_all
from tools import samples

RECORDED = Path(__file__).parent / "installing/first_edition/course.tar.xz"


def first_edition_course(root):
    """The course that installing/first_edition/record.py made with Grovelab 0.1.0."""
    contents = unpack(RECORDED.read_bytes())
    shipped = unpack((samples.COURSE.root / UNSTAMPED_COURSE).read_bytes())
    contents |= {hashlib.sha256(data).hexdigest(): data for data in shipped.values()}
    root.mkdir(0o700)
    for name, (content, mode) in json.loads(contents["listing.json"]).items():
        if content:
            (root / name).write_bytes(contents[content])
        else:
            (root / name).mkdir()
        (root / name).chmod(mode)
    return Course(root)


def earlier_course(root, change):
    """A course as an earlier edition made it. `change` turns today's files into that edition's."""
    init(root, "grovelab")
    course = Course(root)
    today = read_base(course)
    earlier = dict(today)
    change(earlier)
    for name in today.keys() - earlier.keys():
        (root / name).unlink()
    write_all(root, {name: data for name, data in earlier.items() if today.get(name) != data})
    write_base(course, earlier)
    course.stamp.write_bytes(Edition(installed_edition().version, digest(earlier)).encode())
    return course


def contents(root):
    """Every file but for Python's caches, Jupyter's own files and the empty locks."""
    return {
        path.relative_to(root).as_posix(): path.read_bytes()
        for path in root.rglob("*")
        if path.is_file() and not {"__pycache__", ".jupyter-home", ".lock"} & set(path.parts)
    }
