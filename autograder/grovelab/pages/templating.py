"""Fills in the templates of all our pages, which share these filters and `base.css`."""

import base64
import hashlib
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from grovelab.classroom.clock import duration, local_time
from grovelab.pages.prose import code, lesson_prose, numbered_code, prose, sentence
from grovelab.text import points, printable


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
        "points": points,
        "percent": _percent,
        "counted": _counted,
        "duration": duration,
        "local_time": local_time,
        "prose": prose,
        "sentence": sentence,
        "lesson_prose": lesson_prose,
        "code": code,
        "numbered_code": numbered_code,
        "script": _script,
        "script_hash": _script_hash,
    }
    return made


@cache
def _script(name: str) -> Markup:
    return Markup(environment().get_template(name).render())


def _script_hash(name: str) -> str:
    """What a page's content security policy lists, so that no other script can run."""
    return f"sha256-{base64.b64encode(hashlib.sha256(_script(name).encode()).digest()).decode()}"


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
