"""From the rows of a table to new terms. Whatever is left out is warned about."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from rama_obo.errors import RamaError, warn
from rama_obo.plumbing import limits
from rama_obo.readers.tables.annotation_pairs import spread_pairs
from rama_obo.readers.tables.columns import Column, plain_columns
from rama_obo.readers.tables.layout import find_layout
from rama_obo.readers.tables.row import Row, collect, filled_places
from rama_obo.readers.tables.term_row import TermRow
from rama_obo.readers.tables.values import as_items, value_rows
from rama_obo.values.new_term import NewTerm

CLASS_TYPES = ("", "class", "owl:class", "http://www.w3.org/2002/07/owl#class")


def table_terms(rows: list[Row], name: str) -> list[NewTerm]:
    """`rows` begin with the header, if there is one."""
    return _some(row_terms(*find_layout(rows, name), name), name)


def value_terms(values: Any) -> list[NewTerm]:
    return _some(_from_values(dict(enumerate(as_items(values), 1)), "terms"), "terms")


def _some(terms: list[NewTerm], name: str) -> list[NewTerm]:
    if not terms:
        raise RamaError(f"{name}: no row has a label, so there are no terms to place")
    return terms


def _from_values(items: dict[int, Any], name: str) -> list[NewTerm]:
    plain = {number: item for number, item in items.items() if not isinstance(item, NewTerm)}
    if not plain:
        return list(items.values())
    header, *rows = value_rows(plain)
    collect(rows, name)  # for its limits
    made = {term.origin: term for term in row_terms(plain_columns(header, rows), rows, name)}
    terms = (made.get(f"{name}:{number}") if number in plain else item for number, item in items.items())
    return [term for term in terms if term]


def row_terms(columns: Sequence[Column], rows: Sequence[Row], name: str) -> list[NewTerm]:
    _check_width(rows, max((column.place for column in columns), default=0) + 1, name)
    columns, rows = spread_pairs(columns, rows, name)
    if not any(column.role == "label" for column in columns):
        headers = ", ".join(repr(column.header[:30]) for column in columns[:8])
        raise RamaError(f"{name}: no column holds the terms' labels; head one 'label' (found {headers})")
    limits.enforce(len(columns) * len(rows), limits.MAX_CELLS, "cells", name)
    filled = filled_places(rows)
    columns = [column for column in columns if column.template or column.place in filled]
    terms = list(_read(columns, rows, name))
    kept = _patch_columns(columns, terms)
    return _merge([replace(term, cells=tuple(term.cells[index] for index in kept)) for term in terms])


def _check_width(rows: Sequence[Row], width: int, name: str) -> None:
    """An unquoted comma shifts the rest of its row, and leaves a cell that starts with a space."""
    for row in rows:
        if len(row.cells) > width and ("".join(row.cells[width:]).strip() or any(c[:1] == " " for c in row.cells[1:])):
            raise RamaError(f"{name}:{row.number}: more cells than the header has; quote text that holds a delimiter")


def _read(columns: Sequence[Column], rows: Sequence[Row], name: str) -> Iterator[NewTerm]:
    for row in rows:
        origin, entry = f"{name}:{row.number}", TermRow(row, columns)
        if not entry.label:
            warn(f"{origin}: skipped a row with no label: {', '.join(row.filled)[:80]!r}")
        elif entry.first("type").lower() not in CLASS_TYPES:
            warn(f"{origin}: skipped {entry.label!r}, whose TYPE is not a class")
        else:
            yield entry.term(origin)


def _patch_columns(columns: Sequence[Column], terms: Sequence[NewTerm]) -> list[int]:
    """Which cells travel on: all but the ID, and parent columns that hold no expression, with their `>A` columns."""
    kept, keep = [], True
    for index, column in enumerate(columns):
        if column.template and not column.template.startswith(">"):
            names_only = re.match(r"ID$|S?C %($| SPLIT=)|CI\b", column.template)
            keep = not names_only or any(term.cells[index].value for term in terms)
        if keep or not column.template:
            kept.append(index)
    return kept


def _merge(terms: Sequence[NewTerm]) -> list[NewTerm]:
    """Join rows that differ in nothing but the parent."""
    groups: dict[object, list[NewTerm]] = {}
    for term in terms:
        groups.setdefault((term.id, term.cells), []).append(term)
    return [group[0] if len(group) == 1 else _joined(group) for group in groups.values()]


def _joined(group: Sequence[NewTerm]) -> NewTerm:
    return replace(
        group[0],
        parents=tuple(dict.fromkeys(parent for term in group for parent in term.parents)),
        parent_cells=tuple(dict.fromkeys(pair for term in group for pair in term.parent_cells)),
        holds=tuple(hold for term in group for hold in term.holds),
        parent_labels=tuple(dict.fromkeys(pair for term in group for pair in term.parent_labels)),
    )
