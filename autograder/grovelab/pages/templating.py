"""Fills in the templates of all our pages, which share these filters and `base.css`."""

from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined

from grovelab.classroom.clock import duration, local_time
from grovelab.pages.prose import code, prose, sentence
from grovelab.text import printable


def render(template: str, **values: object) -> str:
    # Escaping leaves control characters and direction overrides, which would garble the page.
    return printable(environment().get_template(template).render(values))


@cache
def environment() -> Environment:
    made = Environment(
        loader=PackageLoader("grovelab.pages"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    made.filters |= {
        "points": _points,
        "percent": _percent,
        "counted": _counted,
        "duration": duration,
        "local_time": local_time,
        "prose": prose,
        "sentence": sentence,
        "code": code,
    }
    return made


def _points(score: float | None, decimals: int = 2) -> str:
    return "–" if score is None else f"{round(score, decimals):g}"


def _percent(part: int, whole: int) -> str:
    """Never rounds to 0% or 100%, so that one student in a large class still shows."""
    if not whole:
        return "–"
    percent = round(100 * part / whole)
    if 0 < part < whole:
        percent = min(max(percent, 1), 99)
    return f"{percent}%"


def _counted(number: int, noun: str) -> str:
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"
