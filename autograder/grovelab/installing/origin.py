"""Fetches the course from Grovelab's source, with the user's own rights.

Nothing that pip installs can be private, so the package holds only the course's digest.
pip does record where it took the package from (PEP 610), and the course is there.
"""

import json
import re
import subprocess
import tempfile
from dataclasses import dataclass
from http.client import HTTPException
from importlib.metadata import distribution
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname, urlopen

from grovelab.course.edition import UNSTAMPED, Edition, Files, digest
from grovelab.course.layout import Course, installed_edition
from grovelab.errors import GrovelabError
from grovelab.installing.archives import BadArchive, unpack
from grovelab.installing.writing import write_all

UNSTAMPED_COURSE = f"autograder/editions/{UNSTAMPED.version}.tar.xz"
_ARCHIVES = (".tar.gz", ".tgz", ".tar", ".tar.xz", ".tar.bz2", ".zip")
_ADVICE = "Pass --from with the folder, sdist or git URL of the Grovelab that is installed."


@dataclass(frozen=True)
class Origin:
    place: str
    """A path or a URL."""
    revision: str | None = None
    """Given if and only if the place is a git repository."""
    subdirectory: str = ""

    @property
    def path(self) -> Path | None:
        """Where it is, if that is on this machine."""
        if self.place.startswith("file:"):
            return Path(url2pathname(urlsplit(self.place).path))
        return None if _is_url(self.place) else Path(self.place).expanduser().absolute()

    def __str__(self) -> str:
        return str(self.path or re.sub("//[^/]*@", "//", self.place))  # with no password


@dataclass(frozen=True)
class Shipped:
    edition: Edition
    files: Files
    unstamped_course: bytes
    """An archive of the course of the version that kept no copy of its own to merge from."""
    origin: Origin


def fetch(source: str | None) -> Shipped:
    """The course that goes with the installed Grovelab, from `source` or where pip took it."""
    origin = _recorded() if source is None else _named(source)
    edition = installed_edition()
    with tempfile.TemporaryDirectory() as private:
        try:
            checkout = Course(_folder_of(origin, Path(private)) / origin.subdirectory)
            checkout.root.stat()
            if not checkout.is_checkout:
                raise GrovelabError(f"{origin} is not Grovelab's source. {_ADVICE}")
            files = checkout.files()
            if digest(files) != edition.digest:
                raise GrovelabError(
                    f"The course in {origin} is not the one that the installed Grovelab came "
                    "with. Install Grovelab again from there, or pass --from with the source as "
                    "it was."
                )
            return Shipped(edition, files, (checkout.root / UNSTAMPED_COURSE).read_bytes(), origin)
        except (OSError, HTTPException, BadArchive) as error:
            cause = getattr(error, "strerror", None) or error
            raise GrovelabError(
                f"The course cannot be read from {origin} ({cause}). {_ADVICE}"
            ) from None


def _recorded() -> Origin:
    if checkout := Course.editable():
        return Origin(str(checkout.root))
    text = distribution("grovelab").read_text("direct_url.json")
    if text is None:
        raise GrovelabError(f"There is no record of where Grovelab was installed from. {_ADVICE}")
    record = json.loads(text)
    commit = record.get("vcs_info", {}).get("commit_id")
    return Origin(_sdist_for_wheel(record["url"]), commit, record.get("subdirectory", ""))


def _named(source: str) -> Origin:
    """Reads a source as pip does, except that a git URL needs no `git+` before it."""
    source = _sdist_for_wheel(source)
    is_remote = Origin(source).path is None
    if not (source.endswith(".git") or (is_remote and not source.endswith(_ARCHIVES))):
        return Origin(source)
    # An @ before the path belongs to a user's name; one within it starts the revision.
    if pinned := re.fullmatch(r"(?:git\+)?((?:\w+://[^/]*/|[^/:]+:(?!//)).*)@([^@]+)", source):
        return Origin(pinned[1], pinned[2])
    return Origin(source.removeprefix("git+"), "HEAD")


def _is_url(place: str) -> bool:
    return bool(re.match(r"[\w+]+://|[\w.-]+@[\w.-]+:", place))


def _sdist_for_wheel(place: str) -> str:
    return re.sub(r"-py3-none-any\.whl$", ".tar.gz", place)


def _folder_of(origin: Origin, empty: Path) -> Path:
    """The source as a folder: its own if it is one, or else a copy made in `empty`."""
    path = origin.path
    if origin.revision:
        _git("clone", "--no-checkout", "--", str(path or origin.place), str(empty / "clone"))
        _git("-C", str(empty / "clone"), "checkout", origin.revision, "--")
        return empty / "clone"
    if path and path.is_dir():
        return path
    with path.open("rb") if path else urlopen(origin.place, timeout=60) as archive:
        write_all(empty, unpack(archive.read()))
    entries = list(empty.iterdir())
    return entries[0] if len(entries) == 1 else empty


def _git(*arguments: str) -> None:
    try:
        done = subprocess.run(["git", *arguments], capture_output=True, text=True, errors="replace")
    except FileNotFoundError:
        raise OSError("git is not installed") from None
    if done.returncode:
        complaint = re.search("^(?:fatal|error): (.*)", done.stderr, re.MULTILINE)
        raise OSError(f"git: {complaint[1] if complaint else ' '.join(done.stderr.split())}")
