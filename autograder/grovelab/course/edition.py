"""Which edition of the course this is: Grovelab's version, and a digest of the files it shipped."""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path

from packaging.version import Version

from grovelab.errors import GrovelabError

Files = dict[str, bytes]
"""Contents by path, which is relative to the course and written with `/`."""


@dataclass(frozen=True)
class Edition:
    version: str
    digest: str

    @classmethod
    def read(cls, path: Path) -> Edition:
        try:
            stored = json.loads(path.read_bytes())
            return cls(str(Version(stored["version"])), stored["digest"])
        except FileNotFoundError:
            return UNSTAMPED
        except ValueError, KeyError, TypeError:
            raise GrovelabError(
                f"{path} is damaged. Delete it and run `grovelab upgrade`."
            ) from None

    def encode(self) -> bytes:
        return json.dumps(asdict(self)).encode() + b"\n"

    def require_not_older(self, course: Edition, root: Path) -> None:
        if Version(self.version) < Version(course.version):
            raise GrovelabError(
                f"The course in {root} is too new for Grovelab {self.version}. "
                f"Install Grovelab {course.version} or later."
            )

    def require_same(self, course: Edition, root: Path) -> None:
        self.require_not_older(course, root)
        if course.digest != self.digest:
            state = "half upgraded" if course.digest == UNFINISHED else "out of date"
            raise GrovelabError(f"The course in {root} is {state}. Run `grovelab upgrade` in it.")


UNSTAMPED = Edition("0.1.0", "")  # the one version whose courses do not name their edition
UNFINISHED = "unfinished"  # stands for the digest while an upgrade is under way


def read_files(root: Path, paths: Iterable[Path]) -> Files:
    return {path.relative_to(root).as_posix(): normalised(path.read_bytes()) for path in paths}


def normalised(data: bytes) -> bytes:
    """Text without what Windows adds to it on saving or checking out, which is not an edit."""
    if b"\0" in data:
        return data
    return data.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n")


def digest(files: Files) -> str:
    total = hashlib.sha256()
    for name, data in sorted(files.items()):
        total.update(f"{name!a} {len(data)}\n".encode() + data)
    return total.hexdigest()
