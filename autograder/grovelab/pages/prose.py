"""The one way in which our pages draw Markdown and code. What was typed never acts as HTML."""

import re
from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.renderer import RendererHTML
from markdown_it.rules_block import StateBlock, blockquote
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markupsafe import Markup, escape
from pygments import token
from pygments.lexers.python import PythonLexer

from grovelab import limits
from grovelab.pages.formulas import formulas_plugin, shielded, unshielded
from grovelab.text import printable

Attachments = Mapping[str, Mapping[str, str]]
"""As in a notebook's cell: by name, then by media type, in base64."""

_PICTURE = re.compile(r"data:image/(png|jpeg|gif|webp);base64,")
_PASTED_PICTURE = re.compile(
    r"""(?: \]\( | (?P<tag><img\s[^<>]{0,200}?src=["']) )
    data:(?P<kind>image/(?:png|jpeg|gif|webp));base64,(?P<data>[A-Za-z0-9+/=]++)
    (?(tag)[^<>]*+>|\))""",
    re.VERBOSE,
)
_WEB = re.compile(r"https?://", re.IGNORECASE)
_NOT_EMPHASIS = re.compile(
    r"""(?<=[\w)\]]) \* (?=[\w(\[])  # n*gini
    | (?a: (?<=[\w)\]]) \*\* (?=[\w(\[]) )  # x**n, but not bold type before a Korean particle
    | (?<=\w) \*\* (?=[0-9])
    | __[a-z]++__""",
    re.VERBOSE,
)
_LINE_BREAK = re.compile(r"</?br ?/?>(?: *\n)?", re.IGNORECASE)
_QUOTATION = re.compile(r">(?!=|>>| ?-?[0-9])")  # not "> 0.5", ">= t" or ">>> gini(y)"
_LANGUAGE = re.compile(r" *+[A-Za-z0-9]*+ *+")
_TYPED = '<span class="typed">'
_TOKEN_CLASSES = {
    token.Keyword: "keyword",
    token.Operator.Word: "keyword",
    token.String: "string",
    token.Number: "number",
    token.Comment: "code-comment",
}


def prose(text: str, attachments: Attachments | None = None) -> Markup:
    """Markdown, with its formulas and pictures. Put it in an element of class `prose`."""
    text, pasted = without_pictures(printable(text.replace("\r\n", "\n")))
    if len(text) > limits.MARKDOWN_CHARACTERS:
        return Markup("<pre>{}</pre>").format(text)
    text, env = shielded(text), {"attachments": {**(attachments or {}), **pasted}}
    blocks = _markdown.parse(text, env)
    if _is_whole(text, blocks):
        return Markup(unshielded(_markdown.renderer.render(blocks, _markdown.options, env)))
    return Markup(f"<p>{unshielded(_markdown.renderInline(text, env))}</p>")


def without_pictures(text: str) -> tuple[str, Attachments]:
    """Makes attachments of the pictures that are in the text itself, where Colab pastes them."""
    pasted: dict[str, dict[str, str]] = {}

    def attach(found: re.Match[str]) -> str:
        name = f"pasted-{len(pasted) + 1}"
        pasted[name] = {found["kind"]: found["data"]}
        return f"{'![' if found['tag'] else ''}](attachment:{name})"

    return _PASTED_PICTURE.sub(attach, text), pasted


def _is_whole(text: str, blocks: list[Token]) -> bool:
    """Markdown drops a row's extra cells, words after an opening fence, and what is nested deep."""
    kept = "".join(b.content + (b.info if _LANGUAGE.fullmatch(b.info) else "") for b in blocks)
    return sum(map(str.isalnum, kept)) >= sum(map(str.isalnum, text))


@lru_cache(maxsize=64)
def lesson_prose(text: str) -> Markup:
    """A lesson's Markdown, whose lines end wherever its author's editor wrapped them."""
    return Markup(str(prose(text)).replace(_TYPED, "<span>"))


@lru_cache(maxsize=1024)
def sentence(text: str) -> Markup:
    """One of our own sentences, in which only `backticks` mean anything."""
    html = str(escape(printable(text)))  # as Markup, it would escape the tags that are put in
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", html))


def code(text: str) -> Markup:
    """Python, in colour."""
    return numbered_code(dict(enumerate(text.split("\n"), 1)))


def numbered_code(lines: Mapping[int, str], marked: Collection[int] = ()) -> Markup:
    """Some lines of a cell by their numbers, with those that are `marked` picked out."""
    drawn: list[str] = []
    for number, line in zip(
        lines, _coloured_lines(printable("\n".join(lines.values()))), strict=False
    ):
        tag = "mark" if number in marked else "span"
        gap = " after-gap" if drawn and number - 1 not in lines else ""
        indent = len(line) - len(line.lstrip(" "))
        attributes = f'class="line{gap}" data-number="{number}" style="--indent:{indent}"'
        drawn.append(f"<{tag} {attributes}>{line}\n</{tag}>")
    return Markup(f'<pre class="code">{"".join(drawn)}</pre>')


@lru_cache(maxsize=256)
def _coloured_lines(text: str) -> list[str]:
    if len(text) > limits.COLOURED_CHARACTERS:
        return [escape(line) for line in text.split("\n")]
    pieces = []
    for _, kind, value in PythonLexer().get_tokens_unprocessed(text):
        html = str(escape(value))
        if name := _TOKEN_CLASSES.get(kind) or _TOKEN_CLASSES.get(kind.parent or kind):
            html = "\n".join(f'<span class="{name}">{line}</span>' for line in html.split("\n"))
        pieces.append(html)
    return "".join(pieces).split("\n")


class _Renderer(RendererHTML):
    def renderInline(self, tokens: Sequence[Token], options: Any, env: Any) -> str:
        """Keeps lines and spaces, for the output and the code that are pasted with no fence."""
        return f"{_TYPED}{super().renderInline(tokens, options, env)}</span>"

    def list_item_open(self, tokens: Sequence[Token], idx: int, options: Any, env: Any) -> str:
        """Keeps its number or sign: "3." may be a question's, and "- 1" a deduction."""
        item = tokens[idx]
        return f'<li value="{item.info}">' if item.info else f'<li data-sign="{item.markup}">'

    def image(self, tokens: Sequence[Token], idx: int, options: Any, env: Any) -> str:
        """A picture elsewhere becomes a link, so that opening a page tells nobody."""
        source, text = str(tokens[idx].attrs["src"]), tokens[idx].content
        for kind, data in env["attachments"].get(source.removeprefix("attachment:"), {}).items():
            source = f"data:{kind};base64,{data}"
        if _PICTURE.match(source):
            return f'<img src="{escape(source)}" alt="{escape(text or "A picture")}">'
        if _WEB.match(source):
            return f'<a href="{escape(source)}">{escape(text or source)}</a>'
        return f"{escape(text)} (a picture that was not saved)"

    def heading_open(self, tokens: Sequence[Token], idx: int, options: Any, env: Any) -> str:
        """An answer's headings stay out of the page's own outline."""
        return '<p class="heading">'

    def heading_close(self, tokens: Sequence[Token], idx: int, options: Any, env: Any) -> str:
        return "</p>\n"


class _Markdown(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        """Anything else, such as `rules[0](x)`, is left as text."""
        return bool(_WEB.match(url) or url.startswith("attachment:"))


def _not_emphasis(state: StateInline, silent: bool) -> bool:
    found = _NOT_EMPHASIS.match(state.src, state.pos, state.posMax)
    if found:
        state.pos = found.end()
        if not silent:
            state.push("text", "", 0).content = found[0]
    return bool(found)


def _line_break(state: StateInline, silent: bool) -> bool:
    """`<br>` is how people end a line in a notebook, and the only way in a table."""
    found = _LINE_BREAK.match(state.src, state.pos, state.posMax)
    if found:
        state.pos = found.end()
        if not silent:
            state.push("text", "", 0).content = "\n"
    return bool(found)


def _quotation(state: StateBlock, line: int, end_line: int, silent: bool) -> bool:
    is_one = _QUOTATION.match(state.src, state.bMarks[line] + state.tShift[line])
    return bool(is_one) and blockquote(state, line, end_line, silent)


_markdown = _Markdown("commonmark", {"html": False}, renderer_cls=_Renderer)
_markdown.enable(["table", "strikethrough"]).use(formulas_plugin)
# These would drop the line "[1]: Breiman", the rule under pasted output, and indentation.
_markdown.disable(["reference", "lheading", "newline"])
_markdown.inline.ruler.before("emphasis", "not_emphasis", _not_emphasis)
_markdown.inline.ruler.before("autolink", "line_break", _line_break)
_markdown.block.ruler.at("blockquote", _quotation, {"alt": ["paragraph", "blockquote", "list"]})
