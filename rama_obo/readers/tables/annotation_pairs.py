"""A template's `AP` columns, whose cells name their own properties, restated as a column for each property."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import takewhile

from rama_obo.errors import RamaError
from rama_obo.plumbing import limits
from rama_obo.readers.tables.columns import Column, template_column
from rama_obo.readers.tables.row import Row
from rama_obo.readers.tables.splitting import split_values

PAIR = re.compile(
    r"""(?P<name>.*\S)\s+(?:(?:'(?P<single>[^']+)'|"(?P<double>[^"]+)")(?P<tag>@[\w-]+|\^\^\S+)?"""
    r"""|<(?P<iri>[^\s<>]+)>|(?P<id>[A-Za-z][\w.-]*:[^\s'"]+))"""
)
KINDS = {"": "A", "@": "AL", "^": "AT"}


def spread_pairs(columns: Sequence[Column], rows: Sequence[Row], name: str) -> tuple[list[Column], list[Row]]:
    """The new columns stand where the `AP` column stood, each with the `>A` columns that annotated it."""
    spread: list[Column] = []
    width = max((column.place for column in columns), default=0) + 1
    added: list[tuple[int, list[str]]] = []  # for each new column, the place that it came from and its cells
    for index, column in enumerate(columns):
        values = [_pairs(row, column, name) for row in rows] if column.role == "pairs" else []
        keys = dict.fromkeys(key for each in values for key in each)
        if not keys:
            spread.append(column)
            continue
        following = takewhile(lambda other: other.template[:1] in ("", ">"), columns[index + 1 :])
        annotations = [other for other in following if other.template]
        limits.enforce((len(spread) + len(keys) * (1 + len(annotations))) * len(rows), limits.MAX_CELLS, "cells", name)
        for number, key in enumerate(keys):
            spread += [*(annotations if number else []), template_column(width + len(added), column.header, key[0])]
            added.append((column.place, [each.get(key, "") for each in values]))
    return spread, [_extended(row, index, width, added) for index, row in enumerate(rows)] if added else list(rows)


def _pairs(row: Row, column: Column, name: str) -> dict[tuple[str, int], str]:
    """A cell's values, each under its template string and how often the cell has used that."""
    pairs, seen = {}, Counter[str]()
    for value in split_values(row.cell(column.place), column.separator):
        pair = PAIR.fullmatch(value)
        if not pair:
            raise RamaError(f"{name}:{row.number}: AP takes pairs such as rdfs:comment 'text', not {value[:60]!r}")
        tag, entity = pair["tag"] or "", pair["iri"] or pair["id"]
        template = f"{'AI' if entity else KINDS[tag[:1]]} {pair['name']}{tag}"
        seen[template] += 1
        pairs[template, seen[template]] = entity or pair["single"] or pair["double"]
    return pairs


def _extended(row: Row, index: int, width: int, added: Sequence[tuple[int, list[str]]]) -> Row:
    flaws = dict(row.flaws)
    return row._replace(
        cells=(*map(row.cell, range(width)), *(cells[index] for _, cells in added)),
        flaws=(*row.flaws, *((place, flaws[old]) for place, (old, _) in enumerate(added, width) if old in flaws)),
    )
