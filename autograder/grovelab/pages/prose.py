"""The one way in which our pages draw Markdown and code. What was typed never acts as HTML."""

import re
from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.renderer import RendererHTML
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markupsafe import Markup, escape
from pygments import token
from pygments.lexers.python import PythonLexer

from grovelab import limits
from grovelab.pages.formulas import formulas_plugin
from grovelab.text import printable

Attachments = Mapping[str, Mapping[str, str]]
"""As in a notebook's cell: by name, then by media type, in base64."""

_PICTURE = re.compile(r"data:image/(png|jpeg|gif|webp);base64,")
_PICTURE_DATA = re.compile(r"(?<=;base64,)[A-Za-z0-9+/=]+")
_WEB = re.compile(r"https?://", re.IGNORECASE)
_PRODUCT = re.compile(r"(?<=[\w)\]])\*{1,2}(?=[\w(\[])", re.ASCII)
_TOKEN_CLASSES = {
    token.Keyword: "keyword",
    token.Operator.Word: "keyword",
    token.String: "string",
    token.Number: "number",
    token.Comment: "comment",
}


def prose(text: str, attachments: Attachments | None = None) -> Markup:
    """Markdown, with its formulas and pictures. Put it in an element of class `prose`."""
    text = printable(text.replace("\r\n", "\n"))
    if len(text) - sum(map(len, _PICTURE_DATA.findall(text))) > limits.MARKDOWN_CHARACTERS:
        return Markup("<pre>{}</pre>").format(text)
    return Markup(_markdown.render(text, {"attachments": attachments or {}}))


@lru_cache(maxsize=64)
def lesson_prose(text: str) -> Markup:
    """A lesson's Markdown, whose lines end wherever its author's editor wrapped them."""
    return Markup(prose(text).replace(Markup("<br />"), ""))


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
        return bool(_WEB.match(url) or _PICTURE.match(url) or url.startswith("attachment:"))


def _product(state: StateInline, silent: bool) -> bool:
    """The stars in `n*gini + m*gini` or `x**2 + y**2` are not emphasis."""
    found = _PRODUCT.match(state.src, state.pos, state.posMax)
    if found:
        state.pos = found.end()
        if not silent:
            state.push("text", "", 0).content = found[0]
    return bool(found)


_markdown = _Markdown("commonmark", {"html": False, "breaks": True}, renderer_cls=_Renderer)
# As a reference, the line "[1]: Breiman" would vanish.
_markdown.enable(["table", "strikethrough"]).disable("reference").use(formulas_plugin)
_markdown.inline.ruler.before("emphasis", "product", _product)
