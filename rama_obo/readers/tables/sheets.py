"""From a file to its rows: which delimiter it uses, or which sheet holds the table."""

import os
import re
import sys
from itertools import islice
from pathlib import Path
from typing import IO, Any

from rama_obo.errors import RamaError, warn
from rama_obo.plumbing import limits
from rama_obo.readers.saved_text import NOT_UNICODE, decode
from rama_obo.readers.tables.delimited import MARKDOWN_RULE, markdown_rows, split_rows
from rama_obo.readers.tables.headings import HEADER_WITHIN, find_header, is_template_row
from rama_obo.readers.tables.row import Row, collect
from rama_obo.readers.tables.workbook import read_workbook

File = str | os.PathLike[str] | IO[Any]

DECLARED_DELIMITER = re.compile(r'"?sep=([^\w"\n ])"?[,;\t]*(?=\n)', re.IGNORECASE)
CODE_FENCE = re.compile(r"(\n*)```\w* *(\n.*\n)```\s*", re.DOTALL)  # around a table copied from a thread or a chat
OTHER_FORMAT = re.compile(
    r"""\s*(format-version:|(Prefix|Ontology)(\(|: .*<)|@prefix\s|<(\?xml|!doctype|html|rdf:)"""
    r"""|(\[\s*)?[{\[]\s*"|%PDF|\{\\rtf|version https://git-lfs)""",
    re.IGNORECASE,
)
SAMPLE_LENGTH, SAMPLE_LINES = 2**20, 2_000  # the most from which the delimiter is chosen


def read_rows(file: File) -> list[Row]:
    """The rows of a TSV, CSV or XLSX file, or of standard input for "-", from its header on and without empty ones.

    A file with no header gives all its rows.
    """
    return content_rows(content_of(file), name_of(file))


def content_of(file: File) -> bytes | str:
    """A workbook's bytes, or the text of anything else that may hold terms."""
    data, name = _read_bytes(file), name_of(file)
    if data.startswith(b"PK\3\4"):
        return data
    text = decode(data, name)
    if text[:8].count("\0") > 2:
        raise RamaError(f"{name}: {NOT_UNICODE}")
    if fenced := CODE_FENCE.fullmatch(text):
        text = fenced[1] + fenced[2]
    if OTHER_FORMAT.match(text):
        start = text.strip()[:30]
        raise RamaError(f"{name}: expected a table (TSV, CSV or XLSX), a list or a request, but it begins {start!r}")
    limits.enforce(text.count("\n"), limits.MAX_LINES, "lines", name)
    return text


def content_rows(content: bytes | str, name: str) -> list[Row]:
    rows = _text_rows(content, name) if isinstance(content, str) else _best_sheet(read_workbook(content, name), name)
    if not rows:
        raise RamaError(f"{name}: the table is empty")
    start = find_header(rows).start
    header = rows[start]
    if start:
        warn(f"{name}:{header.number}: skipped {start} row(s) above this header, from {rows[0].filled[0][:60]!r}")
    if isinstance(content, bytes):  # which stores no empty cells at a row's end
        header = Row(header.number, header.cells + ("",) * (max(len(row.cells) for row in rows) - len(header.cells)))
    return [header, *rows[start + 1 :]]


def name_of(file: File) -> str:
    if isinstance(file, str | os.PathLike):
        return "standard input" if os.fspath(file) == "-" else os.fspath(file)
    return str(getattr(file, "name", "terms"))


def _read_bytes(file: File) -> bytes:
    if isinstance(file, str | os.PathLike):
        if os.fspath(file) != "-":
            return limits.read_bytes(Path(file), limits.MAX_TABLE_BYTES)
        content = sys.stdin.buffer.read(limits.MAX_TABLE_BYTES + 1)
    else:
        content = file.read(limits.MAX_TABLE_BYTES + 1)
    limits.enforce(len(content), limits.MAX_TABLE_BYTES, "bytes", name_of(file))
    return content.encode(errors="ignore") if isinstance(content, str) else content


def _best_sheet(sheets: dict[str, list[Row]], name: str) -> list[Row]:
    filled = {title: rows for title, rows in sheets.items() if rows}
    if not filled:
        return []
    best = max(filled, key=lambda title: find_header(filled[title]).known)
    if others := [repr(title) for title in filled if title != best]:
        warn(f"{name}: read the sheet {best!r} and not {', '.join(others)}")
    return filled[best]


def opening_rows(text: str) -> list[Row]:
    """The first rows that hold anything, if the text were a table."""
    return _first_rows(*_delimited(text[:SAMPLE_LENGTH]))


def _text_rows(text: str, name: str) -> list[Row]:
    text, delimiter = _delimited(text)
    limits.enforce(text.count(delimiter or "|"), limits.MAX_CELLS, "cells", name)
    if not delimiter:
        return collect(markdown_rows(text, name), name)
    escapes = "\\" in text and any(map(is_template_row, _first_rows(text[:SAMPLE_LENGTH], delimiter)[1:]))
    return collect(split_rows(text, delimiter, name, escapes=escapes), name)


def _delimited(text: str) -> tuple[str, str]:
    """The text without a line that declares its delimiter, and the delimiter, which is "" for Markdown."""
    sample = text[:SAMPLE_LENGTH]
    if declared := DECLARED_DELIMITER.match(sample):
        return text[declared.end() :], declared[1]
    if "\t" not in sample and MARKDOWN_RULE.search(sample):
        return text, ""
    return text, max("\t;,", key=lambda mark: _fit(sample, mark))


def _first_rows(text: str, delimiter: str) -> list[Row]:
    rows = split_rows(text, delimiter) if delimiter else markdown_rows(text)
    return list(islice((row for row in islice(rows, SAMPLE_LINES) if row.filled), HEADER_WITHIN))


def _fit(text: str, delimiter: str) -> tuple[int, bool]:
    """How well a delimiter suits: by the headings that it uncovers, then by splitting every line."""
    rows = _first_rows(text, delimiter)
    return find_header(rows).known, all(map(_is_split, rows))


def _is_split(row: Row) -> bool:
    """Whether a row has several cells, unlike the labels "pond, lined" and "1,2-dichloroethane"."""
    return len(row.cells) > 1 and not re.match(r" |\d+['′]?-", row.cells[1])
