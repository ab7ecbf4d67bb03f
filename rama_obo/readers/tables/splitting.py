"""Several values in one cell, separated as a template declares or as people do."""

import re
from itertools import pairwise

from rama_obo.readers.tables.cells import BARE_IDENTIFIER, NOTHING

SEMICOLON = re.compile(r";(?![^()\[\]]{0,80}[)\]])")  # but not the one in "t(9;22)"
WITHIN_URL = re.compile(r"(://|\b10\.\d{4,}/)\S*$")
REFERENCE = re.compile(r"\s*([A-Za-z][\w.-]*: ?\S+|\d{5,}|10\.\d{4,}/\S+)\s*")  # PMID:1, a bare PMID or a DOI
INITIALS = re.compile(r"[a-z],? ([A-Z]\.? ?){1,3}$")


def split_values(text: str, separator: str | None, *, citations: bool = False) -> list[str]:
    """Split at `separator` or, for None, at bars and line breaks, else semicolons, else commas between IDs."""
    if separator is not None or not text:
        return list(filter(None, map(str.strip, text.split(separator) if separator else [text])))
    if "|" in text or "\n" in text:
        values = re.split(r"[|\n]", text)
    elif ";" in text:
        values = _split_at_semicolons(text, citations)
    else:
        words = text.replace(",", " ").split()
        values = words if all(map(BARE_IDENTIFIER.fullmatch, words)) else [text]
    return [value for value in map(str.strip, values) if value and not NOTHING.fullmatch(value)]


def _split_at_semicolons(text: str, citations: bool) -> list[str]:
    pieces = SEMICOLON.split(text)
    values = [[pieces[0]]]
    for before, after in pairwise(pieces):
        if _runs_on(before[-200:], after) or (citations and _citation_runs_on(before[-200:], after)):
            values[-1].append(after)
        else:
            values.append([after])
    return [";".join(value) for value in values]


def _runs_on(before: str, after: str) -> bool:
    """A URL or a DOI may hold semicolons."""
    return bool(WITHIN_URL.search(before)) and not re.match(r"\s|$|[A-Za-z][\w.-]*:", after)


def _citation_runs_on(before: str, after: str) -> bool:
    """So may a citation: between authors, as in "Roe J; Doe K", and before a volume or year, as in "2020;12:34"."""
    return not REFERENCE.fullmatch(after) and bool(
        INITIALS.search(before) or (re.match(r" ?\d", after) and not REFERENCE.fullmatch(before))
    )
