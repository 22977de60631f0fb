"""When work was handed in, by a Moodle worksheet. The times in a zip are the download's."""

from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from grovelab.errors import GrovelabError
from grovelab.lms.gradefile import GradeFile
from grovelab.text import one_line

_TITLE = "Last modified (submission)"
_FORMATS = [
    f"%A, {date}, {time}" for date in ("%d %B %Y", "%B %d, %Y") for time in ("%I:%M %p", "%H:%M")
]


def submission_times(sheet: GradeFile | None, timezone: str) -> dict[str, datetime]:
    """In UTC, by participant. An hour that the clocks repeat is read as the earlier one."""
    try:
        zone = ZoneInfo(timezone)
    except KeyError, ValueError, OSError:
        raise GrovelabError(f"{timezone!r} is not a time zone such as Asia/Seoul.") from None
    if sheet is None or (column := sheet.column(_TITLE)) is None:
        raise GrovelabError(
            f'--timezone needs a --roster with the column "{_TITLE}": a Moodle grading worksheet '
            "downloaded in English. Canvas gives no times."
        )
    return {
        person.key: _parse(row[column], row.line).replace(tzinfo=zone).astimezone(UTC)
        for person, row in sheet.people
        if row[column] not in ("", "-")
    }


def _parse(text: str, line: int) -> datetime:
    for format in _FORMATS:
        try:
            return datetime.strptime(text, format)
        except ValueError:
            continue
    raise GrovelabError(
        f"Line {line} of the roster: {one_line(text)!r} is not a time as Moodle writes it in "
        'English, such as "Friday, 4 January 2030, 3:10 PM".'
    )
