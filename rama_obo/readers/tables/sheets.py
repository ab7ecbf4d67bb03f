"""From a file to its rows: which delimiter it uses, or which sheet holds the table."""

import os
import re
import sys
from itertools import islice
from pathlib import Path

from rama_obo import limits
from rama_obo.errors import RamaError, warn
from rama_obo.readers.tables.delimited import MARKDOWN_RULE, markdown_rows, split_rows
from rama_obo.readers.tables.headings import HEADER_WITHIN, find_header
from rama_obo.readers.tables.row import Row, collect
from rama_obo.readers.tables.workbook import read_workbook

DECLARED_DELIMITER = re.compile(r'"?sep=([^\w"\n ])"?[,;\t]*(?=\n)', re.IGNORECASE)


def read_rows(path: str | os.PathLike[str]) -> list[Row]:
    """The rows of a TSV, CSV or XLSX file, or of standard input for "-", from its header on and without empty ones.

    A file with no header gives all its rows.
    """
    name = name_of(path)
    data = _read_bytes(path)
    rows = _best_sheet(read_workbook(data, name), name) if data.startswith(b"PK\3\4") else _text_rows(data, name)
    if not rows:
        raise RamaError(f"{name}: the table is empty")
    start = find_header(rows).index
    if start:
        warn(f"{name}:{rows[start].number}: skipped {start} row(s) above this header, from {rows[0].filled[0][:60]!r}")
    return rows[start:]


def name_of(path: str | os.PathLike[str]) -> str:
    return "standard input" if path == "-" else os.fspath(path)


def _read_bytes(path: str | os.PathLike[str]) -> bytes:
    if path != "-":
        return limits.read_bytes(Path(path), limits.MAX_TABLE_BYTES)
    data = sys.stdin.buffer.read(limits.MAX_TABLE_BYTES + 1)
    limits.enforce(len(data), limits.MAX_TABLE_BYTES, "bytes", name_of(path))
    return data


def _best_sheet(sheets: dict[str, list[Row]], name: str) -> list[Row]:
    filled = {title: rows for title, rows in sheets.items() if rows}
    if not filled:
        return []
    best = max(filled, key=lambda title: find_header(filled[title]).known)
    if others := [repr(title) for title in filled if title != best]:
        warn(f"{name}: read the sheet {best!r} and not {', '.join(others)}")
    return filled[best]


def _text_rows(data: bytes, name: str) -> list[Row]:
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise RamaError(f"{name}: not UTF-8 text; save the table as XLSX or as CSV UTF-8") from error
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if declared := DECLARED_DELIMITER.match(text):
        return collect(split_rows(text[declared.end() :], declared[1], name), name)
    if "\t" not in text and MARKDOWN_RULE.search(text):
        return collect(markdown_rows(text), name)
    return collect(split_rows(text, max("\t;,", key=lambda mark: _fit(text, mark)), name), name)


def _fit(text: str, delimiter: str) -> tuple[int, bool]:
    """How well a delimiter suits: by the headings that it uncovers, then by splitting every line."""
    rows = list(islice((row for row in split_rows(text, delimiter) if row.filled), HEADER_WITHIN))
    return find_header(rows).known, all(len(row.cells) > 1 and not row.cells[1].startswith(" ") for row in rows)
