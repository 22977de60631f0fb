"""Whom Moodle and Canvas give each file of an uploaded zip, by the rules in their source."""

import re
import zipfile
from dataclasses import dataclass, field


def _files(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist() if not name.endswith("/")}


def moodle_upload(path, participants, parts_needed):
    """`is_valid_filename_for_import`. Before 4.1 a name needed five parts, and since then four.

    `participants` has the user of each id. Returns each user's files by name.
    """
    received = {}
    for name, data in _files(path).items():
        folders = name.split("/")
        if folders[-1].startswith((".", "~")):
            continue
        for depth, folder in enumerate(folders):
            parts = folder.split("_", 4)
            if len(parts) < parts_needed or not parts[1].isdecimal():
                continue
            if int(parts[1]) in participants and parts[2:4] == ["assignsubmission", "file"]:
                shown = "/".join(filter(None, parts[4:] + folders[depth + 1 :]))
                received.setdefault(participants[int(parts[1])], {})[shown] = data
                break
    return received


@dataclass
class CanvasSubmission:
    attachments: dict[int, str]
    """Their display names, by id."""
    anonymous_id: str = ""
    partners: list[int] = field(default_factory=list)


def canvas_upload(path, submissions, group_names=()):
    """`infer_comment_context_from_filename`. `submissions` are by user id.

    Returns each user's files by name, and the names that were ignored.
    """
    received, ignored = {}, []
    for whole, data in _files(path).items():
        name = whole.rpartition("/")[2]
        group = next((group for group in group_names if name.startswith(f"{group}_")), None)
        name = name.removeprefix(f"{group}_") if group else name
        parts = [part for part in name.split("_") if part != "LATE"]
        if parts[0] == "anon":
            user = next((u for u, s in submissions.items() if s.anonymous_id == parts[1]), None)
            attachment = int(parts[2])
        else:
            numbers = [int(part) for part in parts if re.fullmatch("[0-9]+", part)]
            user, attachment, *_ = *numbers, None, None
        if parts[-1].startswith("link") or name.startswith("._"):
            attachment = None
        if user not in submissions or attachment not in submissions[user].attachments:
            ignored.append(whole)
            continue
        for member in user, *submissions[user].partners:
            received.setdefault(member, {})[submissions[user].attachments[attachment]] = data
    return received, ignored
