"""The report as one HTML page, which needs no script and no other file."""

from datetime import UTC, datetime

from jinja2 import Environment, PackageLoader, StrictUndefined

from grovelab.classroom.clock import duration, local_time
from grovelab.pages.summary import Summary
from grovelab.text import printable


def page(summary: Summary, course_id: str) -> bytes:
    environment = Environment(
        loader=PackageLoader("grovelab.pages"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "points": _points,
        "percent": _percent,
        "counted": _counted,
        "duration": duration,
        "local_time": local_time,
    }
    html = environment.get_template("report.html").render(
        summary=summary, course_id=course_id, now=datetime.now(UTC).replace(tzinfo=None)
    )
    # Escaping leaves control characters and direction overrides, which would garble the page.
    return printable(html).encode()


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
