"""Sorts the entries of a bulk download by who handed them in."""

import re
import stat
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from grovelab import limits
from grovelab.errors import GrovelabError, Unreadable
from grovelab.lms.names import safe_file_name
from grovelab.lms.people import Lms, Person
from grovelab.submission.files import NBGRADER_FILES
from grovelab.text import one_line

ENTRIES = 200_000
UNPACKED_BYTES, UNPACKED_RATIO = 1024 * limits.MB, 100
"""A download may unpack to this many bytes plus this many times its own size."""
_FOLDER_DEPTH = 10

# Both take the first ids in a name, so that a student cannot name a file into another's folder.
_MOODLE = re.compile(r"([^_]*)_([0-9]+)_assignsubmission_([a-z0-9]+)(?:_(.*))?", re.DOTALL)
_CANVAS_FILE = r"_(?:(?P<attachment>[0-9]+)_(?P<file>.+)|(?P<typed>(?:text|link)\.html))"
_CANVAS = re.compile(
    r"(?:(?P<hidden>(?:LATE_)?)(?P<anon>anon_[A-Za-z0-9]{5})"
    r"|(?P<name>[^A-Z]*?)_(?P<late>LATE_|late_)?(?P<id>[0-9]+))" + _CANVAS_FILE,
    re.DOTALL,
)
# Canvas takes _1_ out of a name, but not a closing _1. So team_1_52_907_hw.py is from the group
# team_1 through user 52, or else it is user 1's 907_hw.py.
_CANVAS_GROUP = re.compile(r"(?P<name>[^A-Z]*?_[0-9]+)_(?P<id>[0-9]+)" + _CANVAS_FILE, re.DOTALL)
_LITTER = {"__MACOSX", ".DS_Store", "Thumbs.db"}


class _Place(NamedTuple):
    person: Person
    parts: list[str]
    late: bool = False
    attachment: str | None = None


@dataclass
class Upload:
    """All that one person handed in."""

    person: Person
    late: bool
    entries: list[tuple[list[str], ZipInfo]] = field(default_factory=list)
    attachments: dict[str, str] = field(default_factory=dict)
    """The files' names, by Canvas's id for each."""
    shares_id: bool = False

    @property
    def size(self) -> int:
        return sum(entry.file_size for _, entry in self.entries)


class Download:
    def __init__(self, archive: ZipFile, size: int, roster: Iterable[Person]) -> None:
        self._archive = archive
        if len(archive.infolist()) > ENTRIES:
            raise GrovelabError(f"The zip has more files than the limit of {ENTRIES:,}.")
        entries = [
            (parts, entry)
            for entry in archive.infolist()
            if (parts := re.split(r"[/\\]", entry.filename))[-1] and _LITTER.isdisjoint(parts)
        ]
        is_moodle = any(_in_moodle(parts) for parts, _ in entries)
        self.lms = Lms.MOODLE if is_moodle else Lms.CANVAS
        self.uploads: dict[str, Upload] = {}
        self.strays: list[str] = []
        paths = [parts for parts, _ in entries]
        places = map(_in_moodle, paths) if is_moodle else _in_canvas(paths, roster)
        for place, (_, entry) in zip(places, entries, strict=True):
            if place:
                upload = self.uploads.setdefault(place.person.key, Upload(place.person, place.late))
                upload.entries.append((place.parts, entry))
                if place.attachment:
                    upload.attachments[place.attachment] = place.parts[-1]
                upload.shares_id |= not upload.person.may_be_called(place.person.name)
            else:
                self.strays.append(one_line(entry.filename))
        if not self.uploads:
            found = f"It holds {self.strays[0]}" if self.strays else "It is empty"
            raise GrovelabError(
                "The zip is not from Canvas's \"Download Submissions\" or Moodle's "
                f'"Download all submissions". {found}.'
            )
        total = sum(u.size for u in self.uploads.values() if u.size <= limits.SUBMISSION_BYTES)
        if total > UNPACKED_BYTES + UNPACKED_RATIO * size:
            raise GrovelabError(
                f"The zip would unpack to {total // limits.MB:,} MB. The limit is "
                f"{UNPACKED_BYTES // limits.MB:,} MB plus {UNPACKED_RATIO} times its own size."
            )

    def files(self, upload: Upload) -> dict[str, bytes]:
        """By safe relative path. All or none, since a part could earn a wrong mark."""
        if upload.shares_id:
            raise Unreadable("same_id", "Files under another name have the same id.")
        if upload.size > limits.SUBMISSION_BYTES:
            megabytes = limits.SUBMISSION_BYTES // limits.MB
            raise Unreadable("too_large", f"It is larger than the limit of {megabytes} MB.")
        if len(upload.entries) > limits.SUBMISSION_ENTRIES:
            raise Unreadable(
                "too_many_files",
                f"It has more files than the limit of {limits.SUBMISSION_ENTRIES:,}.",
            )
        entries = sorted(upload.entries, key=lambda pair: (pair[0], pair[1].filename))
        paths = _distinct_paths([parts for parts, _ in entries])
        return {path: self._read(*pair) for path, pair in zip(paths, entries, strict=True)}

    def _read(self, parts: list[str], entry: ZipInfo) -> bytes:
        name = one_line("/".join(parts))
        if ".." in parts or len(parts) > _FOLDER_DEPTH:
            raise Unreadable(
                "bad_path", f"{name} leads out of its folder, or over {_FOLDER_DEPTH} deep."
            )
        if stat.S_ISLNK(entry.external_attr >> 16):
            raise Unreadable("link", f"{name} is a link.")
        # Python unpacks the other methods with no bound on memory.
        if entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise Unreadable("damaged", f"{name} is not compressed as an LMS does it.")
        try:
            with self._archive.open(entry) as file:
                return file.read(entry.file_size + 1)
        except BadZipFile, zlib.error, RuntimeError, ValueError, EOFError, OSError:
            raise Unreadable("damaged", f"{name} is damaged or encrypted in the zip.") from None


@contextmanager
def open_download(path: Path, encoding: str, roster: Iterable[Person]) -> Iterator[Download]:
    """`encoding` is for names that the zip does not flag as UTF-8."""
    name = one_line(path.name)
    try:
        archive = ZipFile(path, metadata_encoding=encoding)
    except UnicodeError:
        raise GrovelabError(
            f"The names in {name} are not {encoding} text. Use the zip as it was downloaded, or "
            "name their encoding, such as --zip-encoding cp437 or cp949."
        ) from None
    except LookupError:
        raise GrovelabError(f"There is no encoding called {encoding!r}.") from None
    except BadZipFile, NotImplementedError, ValueError, OSError:
        raise GrovelabError(f"{name} is not a zip, or its download was cut short.") from None
    with archive:
        yield Download(archive, path.stat().st_size, roster)


def _in_moodle(parts: list[str]) -> _Place | None:
    for depth, part in enumerate(parts):
        if found := _MOODLE.fullmatch(part):
            name, key, plugin, flat = found.groups()
            inner = [part for part in (flat, *parts[depth + 1 :]) if part] or [plugin]
            person = Person(Lms.MOODLE, key, "" if name == "Participant" else name)
            return _Place(person, inner if plugin == "file" else [plugin, *inner])
    return None


def _in_canvas(paths: list[list[str]], roster: Iterable[Person]) -> Iterator[_Place | None]:
    listed = {person.key: person for person in roster}
    readings = [(_from_user(parts[-1]), _from_group(parts[-1])) for parts in paths]
    # Groups are numbered from 1, and a user id of one digit is rarely a student's.
    series = {
        user.person.name
        for user, group in readings
        if user and group and len(user.person.key.lstrip("0")) <= 1
    }
    surely_users = {user.person for user, group in readings if user and not group}
    for user, group in readings:
        is_group = False
        if user and group and user.person not in surely_users:
            known = listed.get(user.person.key)
            if not (known and known.may_be_called(user.person.name)):
                is_group = group.person.key in listed or user.person.name in series
        yield group if is_group else user


def _from_group(name: str) -> _Place | None:
    if not (found := _CANVAS_GROUP.fullmatch(name)):
        return None
    person = Person(Lms.CANVAS, found["id"], found["name"])
    return _Place(person, [found["file"] or found["typed"]], False, found["attachment"])


def _from_user(name: str) -> _Place | None:
    if not (found := _CANVAS.fullmatch(name)):
        return None
    person = Person(Lms.CANVAS, found["anon"] or found["id"], found["name"] or "")
    is_late = any(found.group("late", "hidden"))
    return _Place(person, [found["file"] or found["typed"]], is_late, found["attachment"])


def _distinct_paths(paths: list[list[str]]) -> Iterator[str]:
    """No file lands on another, on a folder, or on nbgrader's own, such as timestamp.txt."""
    safe = [[safe_file_name(part) for part in parts if part != "."] or ["_"] for parts in paths]
    for parts in safe:
        if parts[0].casefold() in NBGRADER_FILES:
            parts[0] = f"_{parts[0]}"
    used = {"/".join(parts[:end]).casefold() for parts in safe for end in range(1, len(parts))}
    for count, (*folders, name) in enumerate(safe):
        path = "/".join([*folders, name])
        while path.casefold() in used:
            name = f"{count}_{name}"
            path = "/".join([*folders, name])
        used.add(path.casefold())
        yield path
