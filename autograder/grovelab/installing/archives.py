"""Archives, read into memory so that no entry can choose where it is written."""

import io
import lzma
import tarfile
import zipfile
import zlib
from pathlib import PureWindowsPath

from grovelab.course.edition import Files


class BadArchive(Exception):
    pass


def pack(files: Files) -> bytes:
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        for name, data in sorted(files.items()):
            entry = tarfile.TarInfo(name)
            entry.size = len(data)
            archive.addfile(entry, io.BytesIO(data))
    return packed.getvalue()


def unpack(packed: bytes) -> Files:
    """The ordinary files of a zip, or of a tar however it is compressed."""
    try:
        files = _unzip(packed) if packed.startswith(b"PK\3\4") else _untar(packed)
    except tarfile.TarError, zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError:
        raise BadArchive("it is not a whole tar or zip archive") from None
    for name in files:
        path = PureWindowsPath(name)  # which knows both kinds of slash, and drives
        if path.anchor or ".." in path.parts:
            raise BadArchive(f"its entry {name!r} points outside it")
    return files


def _unzip(packed: bytes) -> Files:
    with zipfile.ZipFile(io.BytesIO(packed)) as archive:
        return {e.filename: archive.read(e) for e in archive.infolist() if not e.is_dir()}


def _untar(packed: bytes) -> Files:
    with tarfile.open(fileobj=io.BytesIO(packed)) as archive:
        return {e.name: f.read() for e in archive if e.isfile() and (f := archive.extractfile(e))}
