"""From a request to new terms, by way of the table that says the same."""

from collections.abc import Iterable, Sequence

from rama_obo.errors import RamaError
from rama_obo.plumbing import limits
from rama_obo.readers.requests.answers import read_answers
from rama_obo.readers.requests.drafts import Draft, find_drafts
from rama_obo.readers.requests.fields import find_fields
from rama_obo.readers.requests.lines import Line, parse
from rama_obo.readers.requests.titles import read_title
from rama_obo.readers.requests.wording import plain
from rama_obo.readers.tables.columns import TEMPLATES, plain_columns
from rama_obo.readers.tables.headings import meaning_of
from rama_obo.readers.tables.row import Row, collect
from rama_obo.readers.tables.terms import row_terms, table_terms
from rama_obo.values.new_term import NewTerm

Record = dict[str, dict[str, None]]  # the distinct values under each heading

MAX_LENGTH = 2**22  # characters; an issue on GitHub has at most 65,536
MOST_NOTES = 30  # headings that are no column of a term table; what further ones say goes under "notes"
NO_TERM = (
    "found no term. Looked for a label under a heading or key such as 'Preferred term label' or 'name:', an OBO "
    "stanza, a table with a 'label' column, a list of labels, a label in quotes after 'add', and a title such as "
    "'NTR: tarn' (--title)"
)


def read_request(text: str, title: str, name: str) -> list[NewTerm]:
    limits.enforce(len(text), MAX_LENGTH, "characters in a request", name)
    lines, tables = parse(text, name)
    if lines and list(filter(_is_title, lines)) == lines[:1]:  # an issue that was saved with its title
        title = lines.pop(0).text
    fields = find_fields(lines)
    tables = [rows for rows in tables if len(rows) > 1 and "label" in map(meaning_of, rows[0].cells)]
    keyed = any(field.meaning == "label" and field.lines for field in fields)
    if tables and not keyed:
        terms = [term for rows in tables for term in table_terms(_with_plain_labels(rows), name)]
    else:
        terms = _draft_terms(find_drafts(fields, read_title(title), name), name)
    if not terms:
        raise RamaError(f"{name}: {NO_TERM}")
    return terms


def _is_title(line: Line) -> bool:
    return line.stressed == line.text and (title := read_title(line.text)).marked and bool(title.labels)


def _with_plain_labels(rows: Sequence[Row]) -> list[Row]:
    places = {place for place, heading in enumerate(rows[0].cells) if meaning_of(heading) in ("label", "definition")}
    return [row._replace(cells=tuple(plain(c) if p in places else c for p, c in enumerate(row.cells))) for row in rows]


def _draft_terms(drafts: Sequence[Draft], name: str) -> list[NewTerm]:
    headings = {"label": None}
    records = []
    for draft in drafts:
        record: Record = {"label": {draft.label: None}}
        for heading, value in read_answers(draft.fields, draft.label):
            if heading not in headings and heading not in (*TEMPLATES, "hold") and len(headings) > MOST_NOTES:
                heading, value = "notes", f"{heading}: {value}"
            headings[heading] = None
            record.setdefault(heading, {})[value] = None
        records.append(record)
    header = Row(0, tuple(heading for heading in headings if heading != "hold"))
    limits.enforce(len(headings) * len(drafts), limits.MAX_CELLS, "cells", name)
    rows = [_row(draft.number, record, header) for draft, record in zip(drafts, records, strict=True)]
    return row_terms(plain_columns(header, collect(rows, name)), rows, name)


def _row(number: int, record: Record, header: Row) -> Row:
    cells = (_cell(heading, record.get(heading, ())) for heading in header.cells)
    return Row(number, tuple(cells), holds=tuple(record.get("hold", ())))


def _cell(heading: str, values: Iterable[str]) -> str:
    """A closing bar keeps the table's reader from splitting one value further."""
    template = TEMPLATES.get(heading, "")
    if template == "SC %" or "SPLIT=" in template:
        return "".join(f"{value}|" for value in values)
    return (" " if template else "|").join(values)
