"""Splitting text into cells, whether a spreadsheet quoted it or nobody did.

The csv module takes one convention for a whole file, and lets a stray quote swallow the rows after it. Here a cell is
quoted only if it is well formed from delimiter to delimiter; any other quote is part of the text.
"""

import re
from collections.abc import Iterator

from rama_obo.errors import warn
from rama_obo.readers.tables.row import Row

QUOTED = r'"([^"]*(?:""[^"]*)*)"'
MARKDOWN_RULE = re.compile(r"^ *\|? *:?-+:? *\|[-:| ]*$", re.MULTILINE)


def split_rows(text: str, delimiter: str, name: str | None = None) -> Iterator[Row]:
    """The rows of `text`, whose lines end in LF. Doubtful quoting is warned about if the file has a `name`."""
    mark = re.escape(delimiter)
    cell = re.compile(rf"(?: *{QUOTED} *|([^{mark}\n]*))({mark}|\n|\Z)")
    position, number, width = 0, 1, 0
    while position < len(text):
        line_end = text.find("\n", position)
        line = text[position:line_end] if line_end >= 0 else text[position:]
        cells, end = line.split(delimiter), position + len(line) + 1
        if '"' in line:
            quoted_cells, quoted_end = _quoted_row(cell, text, position)
            spans_rows = any("\n" in value and delimiter in value for value in quoted_cells)
            lines = text[position:quoted_end].split("\n") if spans_rows else []
            rows_alike = spans_rows and all(each.count(delimiter) + 1 == width for each in lines if each)
            if not (rows_alike and delimiter == "\t"):  # else two stray quotes, in a file that quotes nothing
                cells, end = quoted_cells, quoted_end
                if name and (rows_alike or (spans_rows and delimiter == "\t")):
                    warn(f"{name}:{number}: a quoted cell runs over lines that look like rows; check its quotes")
        yield Row(number, tuple(cells))
        width = max(width, len(cells))
        number += text.count("\n", position, end)
        position = end


def _quoted_row(cell: re.Pattern[str], text: str, position: int) -> tuple[list[str], int]:
    cells = []
    for match in cell.finditer(text, position):
        quoted, bare, after = match.groups()
        cells.append(bare if quoted is None else quoted.replace('""', '"'))
        if after in ("\n", ""):
            break
    return cells, match.end()


def markdown_rows(text: str) -> Iterator[Row]:
    """The rows of a table copied from a GitHub thread."""
    for number, line in enumerate(text.split("\n"), 1):
        if not MARKDOWN_RULE.match(line):
            cells = re.split(r"(?<!\\)\|", line.strip().removeprefix("|"))
            yield Row(number, tuple(cell.strip().replace("\\|", "|") for cell in cells))
