"""A student's Markdown, outputs and pictures, in forms that a browser only shows."""

import re
from collections.abc import Iterable
from typing import Any
from urllib.parse import unquote

from grovelab import limits
from grovelab.submission.documents import Cell, as_dict, as_text
from grovelab.text import printable

_PICTURES = ("image/png", "image/jpeg", "image/gif")
_BASE64 = re.compile(r"[A-Za-z0-9+/=\n]*")
_COLOURS = re.compile(r"\x1b\[[0-9;]*m")
_ACTIVE_MARKDOWN = re.compile(
    r"""
    <(?=[A-Za-z/!?]|[^\s<>:@]*+[:@][^\s<>]*+>)              # a tag or an automatic link
    | \](?=:|\((?!https?://|data:image/(?:png|jpeg|gif);base64,))   # any other link
    | &(?=\#|bsol)                                           # an entity that could spell one
    | \\(?=href|require|style|class|cssId|unicode|mmlToken)  # MathJax's ways to make HTML
    | (?:`{3}|~{3})[ \t]*(?=mermaid)
    """,
    re.VERBOSE,
)
_WORD_JOINER = "\u2060"
_ATTACHED = re.compile(rf"\]{_WORD_JOINER}\(attachment:([^()\n]*)\)")


def markdown(text: str) -> str:
    """Prose, lists and formulas render as usual; HTML and scripted links show as typed.

    An invisible character breaks them up, since an escape would show inside code and formulas.
    """
    return _ACTIVE_MARKDOWN.sub(rf"\g<0>{_WORD_JOINER}", printable(text))


def as_typed(text: str) -> str:
    """Undoes `markdown`, for pages that draw no HTML in the first place."""
    return text.replace(_WORD_JOINER, "")


def prose(parts: Iterable[Cell]) -> dict[str, Any]:
    """One Markdown cell's source and attachments.

    Pictures are renamed, and each is shown once: a link to a missing one stops nbconvert.
    """
    texts: list[str] = []
    attachments: dict[str, dict[str, str]] = {}
    for part in parts:
        unshown = {}
        for name, bundle in as_dict(part.saved.get("attachments")).items():
            if pictures := _pictures(bundle):
                unshown[name] = f"picture-{len(attachments) + 1}"
                attachments[unshown[name]] = pictures
        pieces = _ATTACHED.split(markdown(part.source))
        for i in range(1, len(pieces), 2):
            name = unshown.pop(pieces[i], "") or unshown.pop(unquote(pieces[i]), "")
            pieces[i] = f"](attachment:{name})" if name else "] (a picture that was not saved)"
        texts += ["".join(pieces), *(f"![](attachment:{name})" for name in unshown.values())]
    return {"source": "\n\n".join(texts), "attachments": attachments}


def outputs(saved: Any) -> list[dict[str, Any]]:
    """Saved text and pictures. HTML, SVG and scripts give way to their plain text."""
    kept: list[dict[str, Any]] = []
    room = limits.OUTPUT_CHARACTERS
    for output in map(as_dict, saved if isinstance(saved, list) else ()):
        data = as_dict(output.get("data"))
        if pictures := _pictures(data):
            kept.append({"output_type": "display_data", "metadata": {}, "data": pictures})
        elif room > 0 and (text := _plain_text(output, data)):
            shown = printable(_COLOURS.sub("", text[:room]))
            room -= len(text) + 20
            kept.append(stream(shown + ("\n... (cut short)" if room <= 0 else "")))
    return kept


def stream(text: str) -> dict[str, Any]:
    return {"output_type": "stream", "name": "stdout", "text": text.rstrip("\n") + "\n"}


def _plain_text(output: dict[str, Any], data: dict[str, Any]) -> str:
    if "ename" in output:
        return f"{as_text(output['ename'])}: {as_text(output.get('evalue'))}"
    text = output.get("text", data.get("text/plain"))
    if isinstance(text, list):
        text = "".join(part for part in text if isinstance(part, str))
    if not isinstance(text, str):
        return ""
    # As a terminal would: a progress bar leaves only its last state.
    lines = text[: 10 * limits.OUTPUT_CHARACTERS].replace("\r\n", "\n").split("\n")
    return as_text("\n".join(line.rpartition("\r")[2] for line in lines))


def _pictures(bundle: Any) -> dict[str, str]:
    found = {kind: as_text(as_dict(bundle).get(kind)) for kind in _PICTURES}
    return {kind: data for kind, data in found.items() if data and _BASE64.fullmatch(data)}
