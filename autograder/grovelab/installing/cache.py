"""The course as shipped, kept privately in the user's cache for `grovelab score`."""

import contextlib
import shutil

from filelock import FileLock
from platformdirs import user_cache_path

from grovelab.course.edition import Edition, digest
from grovelab.course.layout import Course, installed_edition
from grovelab.installing.writing import write, write_all
lazy from grovelab.installing.origin import fetch


def shipped_course(source: str | None) -> Course:
    if source is None and (checkout := Course.editable()):
        return checkout
    edition, cache = installed_edition(), user_cache_path("grovelab")
    cache.mkdir(0o700, parents=True, exist_ok=True)
    cache.chmod(0o700)
    course = Course(cache / f"{edition.version}-{edition.digest[:16]}")
    with FileLock(cache / "lock"):
        if not _is_whole(course, edition):
            files = fetch(source).files
            shutil.rmtree(course.root, ignore_errors=True)
            write(course.stamp, edition.encode())
            write_all(course.root, files)
    return course


def _is_whole(course: Course, edition: Edition) -> bool:
    with contextlib.suppress(FileNotFoundError):
        return course.stamp.is_file() and digest(course.files()) == edition.digest
    return False
