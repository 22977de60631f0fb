"""Finds TeX in Markdown, and draws it as MathML, which needs no script."""

import re
from collections.abc import Callable, Sequence

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markupsafe import escape
from math_core import LatexError, LatexToMathML

from grovelab import limits

# The bound keeps the cost linear however many formulas are left open.
_SOME = f"{{1,{limits.FORMULA_CHARACTERS}}}"
_FORMULA = re.compile(
    rf"""
    (?P<displayed>
        \$\$ (?P<a>[^`]{_SOME}?) \$\$
      | (?!\\\[[\w,]*+\\\])  # an escaped "[1]"
        \\\[ (?P<b>(?:\\[^][]|[^`\\]){_SOME}+) \\\]
      | \\begin\{{(?P<kind>[a-z]+\*?)\}} [^`]{_SOME}? \\end\{{(?P=kind)\}}
    )
    | \\\( (?P<c>(?:\\[^()]|[^`\\]){_SOME}+) \\\)
    | (?! \$[0-9][^$\\^_=]{{0,200}}+(?<=\s)\$ | (?<=[0-9])\$\s )  # "$5 for $x$", "5$ or 6$"
      \$ (?P<d>(?:\\.|[^$`\\]){_SOME}+) \$(?![0-9])
    """,
    re.VERBOSE | re.DOTALL,
)
_CODE_OR_FORMULA = re.compile(rf"`[^`\n]++` | \\\$ | {_FORMULA.pattern}", _FORMULA.flags)
_QUOTE_MARKS = re.compile(r"\n(?: *>)+")
# Control characters, of which `printable` has left none.
_PIPE, _NEWLINE = "\x01", "\x02"

# What MathJax takes, or people mean, in the converter's spelling.
_RESPELLINGS: dict[str, str | Callable[[re.Match[str]], str]] = {
    r"(?<!\\)[%#]": r"\\\g<0>",
    r"\\mbox\b": r"\\text",
    r"\\text\w{0,2}\{[^{}]*": lambda text: re.sub(r"(?<!\\)_", r"\\_", text[0]),
    r"\\tag\{([^{}]*)\}": r"\\qquad\\text{(\1)}",
    r"(?<=begin|.\\end)\{(?:split|eqnarray\*?)\}": "{aligned}",
}
# A student's macros may not expand, so that a short formula cannot make a long page.
_DEFINITION = re.compile(r"\\[A-Za-z]{0,9}(?:def|command|Declare)")
_converter = LatexToMathML(allow_unreliable_rendering=True, fancy_error=False, id_prefix="formula-")


def formulas_plugin(markdown: MarkdownIt) -> None:
    markdown.inline.ruler.before("escape", "formula", _find)
    markdown.add_render_rule("formula", _draw)


def shielded(text: str) -> str:
    """So that `$|T|$` ends no table's cell, and a formula's line `+ b` begins no list."""

    def shield(found: re.Match[str]) -> str:
        typed = found[0]
        if not found["displayed"]:
            return typed if "\n" in typed else typed.replace("|", _PIPE)
        if "\n>" in typed and text.startswith(">", text.rfind("\n", 0, found.start()) + 1):
            typed = _QUOTE_MARKS.sub("\n", typed)
        return typed.replace("|", _PIPE).replace("\n", _NEWLINE)

    return _CODE_OR_FORMULA.sub(shield, text)


def unshielded(text: str) -> str:
    return text.replace(_PIPE, "|").replace(_NEWLINE, "\n")


def _find(state: StateInline, silent: bool) -> bool:
    found = _FORMULA.match(state.src, state.pos, state.posMax)
    if found:
        # One that is displayed ends its line anyway.
        state.pos = found.end() + bool(
            found["displayed"] and state.src.startswith("\n", found.end())
        )
        if not silent:
            state.push("formula", "math", 0).meta["found"] = found
    return bool(found)


def _draw(_: object, tokens: Sequence[Token], index: int, *__: object) -> str:
    found = tokens[index].meta["found"]
    tex = unshielded(found["a"] or found["b"] or found["c"] or found["d"] or found[0])
    drawn = _mathml(tex, bool(found["displayed"])) or f"<code>{escape(found[0])}</code>"
    return f'<span class="formula{" displayed" if found["displayed"] else ""}">{drawn}</span>'


def _mathml(tex: str, is_displayed: bool) -> str:
    """Empty if it cannot be drawn."""
    if _DEFINITION.search(tex):
        return ""
    if "\\\\" in tex and "\\begin" not in tex:  # or its lines would run together
        tex = rf"\begin{{gathered}}{tex}\end{{gathered}}"
    for pattern, spelling in _RESPELLINGS.items():
        tex = re.sub(pattern, spelling, tex)
    try:
        return _converter.convert_with_local_state(tex, displaystyle=is_displayed)
    except LatexError:
        return ""
