import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st

from grovelab import limits
from grovelab.autograded import inert
from grovelab.pages.prose import code, numbered_code, prose, sentence

PIXEL = "iVBORw0KGgo="


def parsed(html):
    return BeautifulSoup(f"<main>{html}</main>", "html.parser")


@pytest.mark.parametrize(
    "typed",
    [
        "x<threshold go left and gain>0",
        "<b>bold</b> <script>alert(1)</script> <!-- hidden -->",
        "n_left*gini_left + n_right*gini_right",
        "x**2 + (y - 1)**2",
        "가중치*오차 + 가중치*손실, η*h(x) + λ*g(x), η**2 + λ**2, __init__",
        "def f(x):\n    return x\n>>> f([[1,  2],\n       [3, 4]])",
        "> 0.5 goes right\n>= t does too",
        "| a | b |\n|--|--|\n| 1 | P(y|x) is lost |",
        "~~~ so that is all\nof it",
        "> " * 30 + "deep",
        "5$ or 6$ each",
        r"$\def\a#1{\a{#1#1}}\a x$",
        "rules[0](x) and [a](javascript:alert(1))",
        "[1]: Breiman",
        "It costs $5 or $6.",
        "지니 불순도는 0입니다 🌳",
        r"$\nosuchcommand{<b>}$",
        r"$\href{javascript:alert(1)}{x}$",
    ],
)
def test_text_reads_as_it_was_typed(typed):
    assert parsed(prose(typed)).text.strip() == typed


def test_code_in_an_answer_still_runs_after_the_autograded_notebook():
    stored = inert.markdown("```python\nif x[0]<t:\n    pass\n```")
    assert parsed(prose(inert.as_typed(stored))).pre.text == "if x[0]<t:\n    pass\n"


def test_tables_lists_and_emphasis_are_drawn():
    page = parsed(prose("# Title\n| a | b |\n|---|---|\n| 1 | 2 |\n\n- **중요**합니다"))
    assert [cell.text for cell in page.select("td")] == ["1", "2"]
    assert page.li.strong.text == "중요"
    assert page.select_one(".heading").text == "Title" and not page.h1


@pytest.mark.parametrize(
    ("typed", "formulas"),
    [
        ("$x<t$ and $ y $", ["x<t", "y"]),
        ("$5 for each $x$", ["x"]),
        ("$50% + a$", ["50%+a"]),
        ("So:\n$$\na\n+ b\n$$\nwhich", ["a+b"]),
        ("> $$a\n> + b$$", ["a+b"]),
        ("$$a$$ and $$b$$", ["a", "b"]),
        ("\\begin{align*}\na &= b\n\\end{align*}", ["a=b"]),
        ("So $$a\n- b$$.", ["a−b"]),
        ("As \\( a \\) is\n\\[\nb\n+ c\n\\]\nin \\[1\\]", ["a", "b+c"]),
        (r"$a \implies \text{n_left}$", ["a⟹n_left"]),
        (r"$$\begin{split} a &= \mbox{b} \end{split} \tag{1}$$", ["a=b(1)"]),
        ("`$a$` and \\$b$", []),
    ],
)
def test_formulas_become_mathml(typed, formulas):
    assert [formula.text for formula in parsed(prose(typed)).select("math")] == formulas


def test_a_formulas_lines_stay_apart():
    assert [row.text for row in parsed(prose(r"$$a \\ b$$")).select("mtr")] == ["a", "b"]


def test_a_tables_cell_holds_bars_and_line_breaks():
    page = parsed(prose("| $|T|$ | `a|b` |\n|--|--|\n| $5 | $6<br>each |"))
    assert [cell.text for cell in page.select("th, td")] == ["|T|", "a|b", "$5", "$6\neach"]


def test_a_list_keeps_its_numbers_and_signs():
    items = parsed(prose("1. a\n3. c\n\n+ 1 for effort\n- 2 for the sign")).select("li")
    assert [item.get("value") or item["data-sign"] for item in items] == ["1", "3", "+", "-"]


def test_a_picture_in_a_tag_is_drawn_and_takes_nothing_else_from_it():
    page = parsed(prose(f'<img width=9 src="data:image/png;base64,{PIXEL}" onload="a()"> b'))
    assert page.img.attrs == {"src": f"data:image/png;base64,{PIXEL}", "alt": "A picture"}
    assert page.text.strip() == "b"


def test_pictures_are_in_the_page_or_are_links():
    typed = f"![](attachment:a) ![](data:image/png;base64,{PIXEL}) ![b](https://example.org/b.png)"
    page = parsed(prose(typed, {"a": {"image/png": PIXEL}}))
    assert [image["src"] for image in page.select("img")] == [f"data:image/png;base64,{PIXEL}"] * 2
    assert page.a["href"] == "https://example.org/b.png"


def test_a_huge_answer_is_whole_and_a_pasted_picture_does_not_make_one():
    typed = "*a* <b> " * limits.MARKDOWN_CHARACTERS
    assert parsed(prose(typed)).pre.text == typed
    assert parsed(prose(f"![](data:image/png;base64,{'A' * limits.MARKDOWN_CHARACTERS})")).img


PIECES = [
    *"$`*[]()!<>\"'{}\\\n|-& ",
    "$$",
    "<img src=x onerror=a>",
    "\\text{",
    "\\color{",
    "http://a",
]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_nothing_typed_becomes_active(typed):
    for html in prose(typed), sentence(typed), code(typed):
        assert not parsed(html).select("img, [onerror]")


def test_backticks_in_our_sentences_become_code():
    assert sentence("if `a<b` & so") == "if <code>a&lt;b</code> &amp; so"


def test_code_keeps_its_lines_and_picks_one_out():
    source = 'def f(x):\n    """a\n\n    <b>"""\n\treturn x<1'
    page = parsed(numbered_code(dict(enumerate(source.split("\n"), 7)), [11]))
    assert page.pre.text == source + "\n"
    assert (page.mark["data-number"], page.mark.text) == ("11", "\treturn x<1\n")
