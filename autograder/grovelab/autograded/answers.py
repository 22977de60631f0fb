"""A digest of each answer as a marker would read it, by which a manual mark is tied to it.

The digests are stored, so a change to what goes into one sends finished marking back. They are of
the student's own text, and depend neither on its place nor on how it is drawn.
"""

import hashlib
from collections.abc import Iterable, Mapping

import msgspec

from grovelab.course.cells import CHECK_PREFIX
from grovelab.submission.documents import Cell, as_dict, as_text
from grovelab.submission.submission import Submission
from grovelab.submission.written import WrittenAnswers

# An answer shorter than this may only say where the real one is.
POINTER_CHARACTERS = 80
DIGEST_LENGTH = 16


def answer_digests(
    submission: Submission | None,
    written: WrittenAnswers,
    tasks: Iterable[str],
    file_digests: Mapping[str, str],
) -> dict[str, str]:
    """By graded cell. `file_digests` stand for the files that are not code, such as a PDF."""
    if submission is None:
        return {}
    added = [cell for _, cells in sorted(written.placement.added.items()) for cell in cells]
    added += [cell for document in written.strays for cell in document.cells]
    scripts = [cell for document in submission.scripts for cell in document.cells]
    files = sorted(_file_digest(name, file_digests) for name in submission.other_files)
    code = _texts(cell for cell in added + scripts if cell.kind == "code")
    loose_prose = _texts(cell for cell in added if cell.kind != "code") + files

    digests = {}
    for task in tasks:
        own = loose_prose + code
        if task in submission.answers:
            own = [statement.source.strip() for statement in submission.with_helpers(task)]
        digests[CHECK_PREFIX + task] = _digest(own)
    cited = {name: _file_digest(name, file_digests) for name in written.cited_files()}
    for question, cells in written.found.items():
        if cells:
            own = _texts(cells + [c for c in written.below[question] if c.kind == "code"])
            text = "\n".join(own)
            own += [found for name, found in cited.items() if name.rpartition("/")[2] in text]
            digests[question] = _digest(own)
            # It is appended, so that a mark stands if such text comes only later.
            if len(text) < POINTER_CHARACTERS and loose_prose and not written.misplaced:
                digests[question] += _digest(loose_prose)
        elif loose_prose or code:
            digests[question] = _digest(loose_prose + code)
        else:  # it can only be inside another answer, or in a comment
            others = [cell for cells in written.found.values() for cell in cells]
            holders = [found[0].cell for found in submission.answers.values()]
            digests[question] = _digest(["blank", *_texts(others + holders)])
    return digests


def _file_digest(name: str, file_digests: Mapping[str, str]) -> str:
    """A file in a zip goes by the zip."""
    archive = name[: name.lower().find(".zip") + len(".zip")]
    return file_digests.get(name) or file_digests.get(archive, "")


def _texts(cells: Iterable[Cell]) -> list[str]:
    texts = []
    for cell in cells:
        bundles = as_dict(cell.saved.get("attachments")).values()
        pictures = (as_text(data) for bundle in bundles for data in as_dict(bundle).values())
        texts += [cell.source.strip(), *sorted("".join(data.split()) for data in pictures)]
    return texts


def _digest(texts: list[str]) -> str:
    return hashlib.sha256(msgspec.json.encode(texts)).hexdigest()[:DIGEST_LENGTH]
