"""What each column of a term table is for, from a ROBOT template's second row or else from the headings."""

import re
from collections.abc import Sequence
from itertools import chain, count
from typing import NamedTuple

from rama_obo.errors import warn
from rama_obo.plumbing import limits
from rama_obo.readers.tables.cells import one_line
from rama_obo.readers.tables.headings import TEMPLATE_STRING, meaning_of
from rama_obo.readers.tables.row import Row

# How the columns of a plain table go into the patch.
TEMPLATES = {
    "id": "ID",
    "label": "LABEL",
    "definition": "A IAO:0000115",
    "parent id": "SC %",
    "parent label": "SC %",
    "parent": "SC %",
    "exact synonym": "A oboInOwl:hasExactSynonym SPLIT=|",
    "broad synonym": "A oboInOwl:hasBroadSynonym SPLIT=|",
    "narrow synonym": "A oboInOwl:hasNarrowSynonym SPLIT=|",
    "related synonym": "A oboInOwl:hasRelatedSynonym SPLIT=|",
    "definition source": ">A oboInOwl:hasDbXref SPLIT=|",
    "source": "A IAO:0000119 SPLIT=|",
    "xref": "A oboInOwl:hasDbXref SPLIT=|",
    "comment": "A rdfs:comment",
    "editor note": "A IAO:0000116",
    "example": "A IAO:0000112",
    "contributor": "A dc:contributor SPLIT=|",
}

# What the strings of a ROBOT template mean, once SPLIT is cut off.
ROLES = {
    "id": "ID",
    "label": r"LABEL|A[LT]? (rdfs:|\S*rdf-schema#)?label([@^].*)?",
    "definition": r"A[LT]? (\S*IAO[:_]0000115>?|'?(skos:)?definition'?)([@^].*)?",
    "synonym": r"A[LT]? .*([Ss]ynonym|IAO[:_]0000118|alternative (term|label)|altLabel)['>]?([@^].*)?",
    "parent": "SC %",
    "class": "CI|C .*",  # a parent or an equivalent, as the row's CLASS_TYPE says
    "class type": "CLASS_TYPE",
    "type": "TYPE",
    "pairs": "AP",
}
OWN_ROLES = ("parent id", "parent label", "definition source", "source", "xref")  # which only a heading tells


class Column(NamedTuple):
    place: int  # in the row, from 0
    header: str
    template: str
    role: str  # a key of ROLES, one of OWN_ROLES, or ""
    separator: str | None  # between values in one cell: "" for none, None for whichever people type
    from_template: bool = False


def template_columns(header: Row, strings: Row, body: Sequence[Row], name: str) -> list[Column]:
    places = range(max(len(header.cells), len(strings.cells)))
    limits.enforce(len(places) * len(body), limits.MAX_CELLS, "cells", name)
    templates = [strings.cell(place) for place in places]
    for place, template in enumerate(templates):
        if template and not TEMPLATE_STRING.fullmatch(template):
            warn(
                f"{name}:{strings.number}: {template[:60]!r} is no ROBOT template string; its column is kept as a note"
            )
            templates[place] = ""
    if "label" not in map(_role, templates):  # the labels stand in a column that ROBOT ignores
        for place in [p for p in places if not templates[p] and meaning_of(header.cell(p)) == "label"][:1]:
            templates[place] = "LABEL"
    return [template_column(place, _heading(header, place), template, body) for place, template in enumerate(templates)]


def template_column(place: int, header: str, template: str, body: Sequence[Row] = ()) -> Column:
    """Its SPLIT is restated as a mark to be taken literally, which is all that the patch's writers know."""
    if not template and meaning_of(header) in ("parent", "parent label"):  # a note on what the parents' IDs mean
        return Column(place, header, "", "parent label", None, from_template=True)
    string, _, separator = map(str.strip, template.partition("SPLIT="))
    mark = separator
    if separator in (r"\n", r"\\n"):
        used = {character for row in body for character in row.cell(place)}
        separator, mark = "\n", next(each for each in chain("|;¦", map(chr, count(0xE000))) if each not in used)
    return Column(
        place, header, f"{string} SPLIT={mark}" if mark else string, _role(string), separator, from_template=True
    )


def plain_columns(header: Row, body: Sequence[Row]) -> list[Column]:
    meanings = [meaning_of(cell) for cell in header.cells]
    if "definition" not in meanings and "description" in meanings:
        meanings[meanings.index("description")] = "definition"
    for meaning in ("label", "definition", "id"):
        _keep_best(meanings, meaning, header)
    _find_own_id(meanings, header, body)
    columns = [_plain_column(place, _heading(header, place), meaning) for place, meaning in enumerate(meanings)]
    return _sources_after_definition(columns, body)


def _role(template: str) -> str:
    string = template.partition("SPLIT=")[0].strip()
    return next((role for role, pattern in ROLES.items() if re.fullmatch(pattern, string)), "")


def _heading(header: Row, place: int) -> str:
    return one_line(header.cell(place)) or f"column {place + 1}"


def _plain_column(place: int, header: str, meaning: str) -> Column:
    template = TEMPLATES.get(meaning, "")
    role = meaning if meaning in OWN_ROLES else _role(template)
    return Column(place, header, template, role, None if "SPLIT=" in template or "parent" in role else "")


def _keep_best(meanings: list[str], meaning: str, header: Row) -> None:
    """Of several columns for a thing that a term has once, keep the first that says so ("Label" over "Class")."""
    places = [place for place, each in enumerate(meanings) if each == meaning]
    places.sort(key=lambda place: [word not in header.cell(place).lower() for word in (meaning, "name", "term")])
    for place in places[1:]:
        meanings[place] = ""


def _find_own_id(meanings: list[str], header: Row, body: Sequence[Row]) -> None:
    """Take "ENVO ID" for the ID if it comes first or the parents are ENVO terms. Otherwise it may be a mapping."""
    parents = " ".join(row.cell(p) for p, meaning in enumerate(meanings) if "parent" in meaning for row in body).lower()
    for place, heading in enumerate(header.cells):
        match = re.fullmatch(r"([a-z]+)[ _-]?(id|iri|curie)", heading.strip().lower())
        if match and not meanings[place] and "id" not in meanings:
            own = re.compile(rf"\b{match[1]}[:_]")
            if own.search(parents) or (place == 0 and any(own.search(row.cell(0).lower()) for row in body)):
                meanings[place] = "id"


def _sources_after_definition(columns: list[Column], body: Sequence[Row]) -> list[Column]:
    """`>A` annotates the column to its left, and is lost if that is empty: such rows get a source column instead."""
    sources = [column for column in columns if column.role == "definition source"]
    definition = next((column for column in columns if column.role == "definition"), None)
    undefined = [row for row in body if not (definition and row.cell(definition.place))]
    ordered = []
    for column in columns:
        if column not in sources:
            ordered += [column, *sources] if column is definition else [column]
        elif any(row.cell(column.place) for row in undefined):
            ordered.append(_plain_column(column.place, f"{column.header} (of the term)", "source"))
    return ordered
