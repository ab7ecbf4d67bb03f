"""Dates as people and spreadsheets write them, in ISO 8601."""

import re
from contextlib import suppress
from datetime import date, time

_MONTHS = "january february march april may june july august september october november december"
_TIME = r"(?:[T ] ?(?P<hour>\d\d?):(?P<minute>\d\d)(?P<second>:\d\d(?:\.\d+)?)? ?(?P<zone>Z|UTC|[+-][01]\d:[0-5]\d)?)?"
_DAY, _YEAR, _NAME = r"(?P<day>\d\d?)(?:st|nd|rd|th)?", r"(?P<year>\d{4})", r"(?P<month>[A-Za-z]{3,9})\.?"
_FORMS = [
    re.compile(form + _TIME)
    for form in (
        rf"{_YEAR}[-/.](?P<month>\d\d?)[-/.]{_DAY}",
        rf"{_DAY}[ -]{_NAME}[ -]{_YEAR}",
        rf"{_NAME} {_DAY},? {_YEAR}",
        rf"{_DAY}[-/.](?P<month>\d\d?)[-/.]{_YEAR}",
        rf"(?P<month>\d\d?)[-/]{_DAY}[-/]{_YEAR}",
    )
]


def iso_date(text: str) -> str:
    """With its time, if it has one. Empty for no date, and for one such as 01/02/2024 that can be read in two ways."""
    readings = set()
    for found in filter(None, (form.fullmatch(text) for form in _FORMS)):
        with suppress(ValueError):
            readings.add(date(int(found["year"]), _month(found["month"]), int(found["day"])).isoformat() + _time(found))
    return readings.pop() if len(readings) == 1 else ""


def _month(text: str) -> int:
    starts = [name.startswith(text.lower()) for name in _MONTHS.split()]
    return int(text) if text.isdigit() else starts.index(True) + 1


def _time(found: re.Match[str]) -> str:
    if not found["hour"]:
        return ""
    second = found["second"] or ":00"
    clock = time(int(found["hour"]), int(found["minute"]), int(second[1:3]))
    return f"T{clock.isoformat()}{second[3:]}{(found['zone'] or '').replace('UTC', 'Z')}"
