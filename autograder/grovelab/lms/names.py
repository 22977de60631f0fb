"""Compares people's names in any script, and makes ids and file names that are safe anywhere."""

import re
import unicodedata

_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)
_NOT_IN_FILE_NAMES = re.compile(r'[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069<>:"|?*]')


def words(text: str) -> list[str]:
    """In lower case. Marks count as letters: Hindi and Thai write their vowels with them."""
    folded = unicodedata.normalize("NFKC", text).casefold()
    return "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in folded).split()


def squashed(text: str) -> str:
    """What is left of a name whichever LMS wrote it, and wherever."""
    return "".join(words(text))


def plain_name(text: str) -> str | None:
    """For the gradebook, whose pages do not all escape what they show."""
    return _NOT_IN_FILE_NAMES.sub("", unicodedata.normalize("NFC", text))[:128].strip() or None


def safe_id(text: str) -> str:
    """Harmless in a path, a glob, a URL and a command. Empty if `text` has no letter or digit."""
    is_login = re.fullmatch(r"[A-Za-z0-9]+([._-][A-Za-z0-9]+)*", text)
    made = (text if is_login else "_".join(words(text)))[:40].rstrip("._-")
    return f"x{made}" if _WINDOWS_DEVICE.fullmatch(made) else made


def safe_file_name(text: str) -> str:
    """One part of a path. A long one loses its middle, so that it keeps its suffix."""
    name = _NOT_IN_FILE_NAMES.sub("_", unicodedata.normalize("NFC", text)).rstrip(". ") or "_"
    if len(name.encode()) > 200:
        name = f"{name[:30]}~{name[-20:]}"
    return f"_{name}" if _WINDOWS_DEVICE.fullmatch(name) else name
