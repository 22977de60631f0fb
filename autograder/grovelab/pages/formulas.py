"""Finds TeX in Markdown where JupyterLab would, and draws it as MathML, which needs no script."""

import re
from collections.abc import Sequence

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markupsafe import escape
from math_core import LatexError, LatexToMathML

from grovelab import limits

# The bound keeps the cost linear however many formulas are left open.
_SOME = f"{{1,{limits.FORMULA_CHARACTERS}}}"
_DISPLAYED = rf"\$\$.{_SOME}?\$\$ | \\begin\{{(?P<kind>[a-z]+\*?)\}}.{_SOME}?\\end\{{(?P=kind)\}}"
_INLINE = rf"\$(?:\\.|[^$\\]){_SOME}+\$(?![0-9])"
_PRICE = r"\$[0-9][^$\\^_=]{0,200}+(?<=\s)\$"  # "$5 for each $x$"
_FORMULA = re.compile(rf"{_DISPLAYED} | (?!{_PRICE}){_INLINE}", re.VERBOSE | re.DOTALL)
_ON_ITS_OWN_LINES = re.compile(rf"(?>{_DISPLAYED})(?=[ \t]*(?:\n|\Z))", re.VERBOSE | re.DOTALL)

# A student's macros may not expand, so that a short formula cannot make a long page.
_converter = LatexToMathML(
    allow_unreliable_rendering=True, fancy_error=False, max_expansions=0, id_prefix="formula-"
)


def formulas_plugin(markdown: MarkdownIt) -> None:
    markdown.inline.ruler.before("escape", "formula", _within_a_line)
    markdown.block.ruler.before("fence", "formula", _on_its_own_lines, {"alt": ["paragraph"]})
    markdown.add_render_rule("formula", _draw)


def _within_a_line(state: StateInline, silent: bool) -> bool:
    found = _FORMULA.match(state.src, state.pos, state.posMax)
    if found:
        state.pos = found.end()
        if not silent:
            state.push("formula", "math", 0).content = found[0]
    return bool(found)


def _on_its_own_lines(state: StateBlock, line: int, end_line: int, silent: bool) -> bool:
    """Without this, a formula's line that starts with `+` would begin a list."""
    start = state.bMarks[line] + state.tShift[line]
    found = _ON_ITS_OWN_LINES.match(state.src, start, state.eMarks[end_line - 1])
    if found and not silent:
        state.line = line + found[0].count("\n") + 1
        lines = state.getLines(line, state.line, state.blkIndent, keepLastLF=False)
        state.push("formula", "math", 0).content = lines.strip()
    return bool(found)


def _draw(_: object, tokens: Sequence[Token], index: int, *__: object) -> str:
    typed = tokens[index].content
    is_displayed = typed.startswith(("$$", "\\begin"))
    # To TeX, % begins a comment, but "50% of rows" is meant to be read.
    tex = re.sub(r"(?<!\\)%", r"\\%", typed.strip("$"))
    try:
        drawn = _converter.convert_with_local_state(tex, displaystyle=is_displayed)
    except LatexError:
        return f"<code>{escape(typed)}</code>"
    return f'<span class="formula{" displayed" if is_displayed else ""}">{drawn}</span>'
