"""Dates and lengths of time, as people read them."""

import math
from datetime import UTC, datetime


def local_time(utc: datetime) -> str:
    """In this machine's zone, and in UTC too, so that a date stored in the wrong zone shows."""
    local = utc.replace(tzinfo=UTC).astimezone()
    text = f"{local:%a %Y-%m-%d %H:%M %Z}"
    return f"{text} ({utc:%H:%M} UTC)" if local.utcoffset() else text


def duration(seconds: float) -> str:
    """Its two largest units, such as "1 min 20 s" or "2 d 3 h"."""
    minutes, rest = divmod(math.ceil(seconds), 60)
    counts = {"d": minutes // 1440, "h": minutes // 60 % 24, "min": minutes % 60, "s": rest}
    first = next((i for i, count in enumerate(counts.values()) if count), 3)
    shown = list(counts.items())[first : first + 2]
    return " ".join(f"{count} {unit}" for unit, count in shown if count) or "0 s"
