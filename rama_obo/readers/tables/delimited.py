"""Splitting text into cells, whether a spreadsheet quoted it or nobody did.

The csv module takes one convention for a whole file, and lets a stray quote swallow the rows after it. Here a cell is
quoted only if it is well formed from delimiter to delimiter; any other quote is part of the text.
"""

import re
from collections.abc import Iterator

from rama_obo.errors import warn
from rama_obo.readers.tables.row import Row

QUOTED = r'"([^"]*(?:""[^"]*)*)"'
QUOTED_WITH_ESCAPES = r'"([^"\\]*(?:(?:""|\\[\s\S])[^"\\]*)*)"'
ESCAPE = re.compile(r'\\(["\\,])|"(")|^\\(?=\s*[=+@-])')  # the last keeps a spreadsheet from seeing a formula
MARKDOWN_RULE = re.compile(r"^[ |:]*-[-: ]*\|[-:| ]*$", re.MULTILINE)


def split_rows(text: str, delimiter: str, name: str | None = None, *, escapes: bool = False) -> Iterator[Row]:
    """The rows of `text`, whose lines end in LF. Doubtful quoting is warned about if the file has a `name`.

    With `escapes`, a backslash makes text of a quote, a comma or a backslash, as for ROBOT. A lone one is text too.
    """
    mark = re.escape(delimiter)
    quoted, bare = (QUOTED_WITH_ESCAPES, rf"(?:\\[\\,]|[^{mark}\n])*") if escapes else (QUOTED, rf"[^{mark}\n]*")
    cell = re.compile(rf"(?: *{quoted} *|({bare}))({mark}|\n)")
    text += "\n"
    position, number, width = 0, 1, 0
    while position < len(text):
        end = text.index("\n", position) + 1
        if text.find('"', position, end) < 0 and not escapes:
            rows = [text[position : end - 1].split(delimiter)]
        else:
            cells, end = _quoted_row(cell, text, position, escapes)
            rows = [cells]
            if any("\n" in value and delimiter in value for value in cells):
                lines = [line.split(delimiter) for line in text[position : end - 1].split("\n")]
                like_rows = all(len(line) == width for line in lines if line != [""])
                if like_rows and delimiter == "\t":  # two stray quotes, in a file that quotes nothing
                    rows = lines
                elif name and (like_rows or delimiter == "\t"):
                    warn(f"{name}:{number}: a quoted cell runs over lines that look like rows; check its quotes")
        yield from (Row(number + offset, tuple(cells)) for offset, cells in enumerate(rows))
        width = max(width, len(rows[0]))
        number += text.count("\n", position, end)
        position = end


def _quoted_row(cell: re.Pattern[str], text: str, position: int, escapes: bool) -> tuple[list[str], int]:
    cells = []
    for match in cell.finditer(text, position):
        quoted, bare, after = match.groups()
        if escapes:
            cells.append(ESCAPE.sub(r"\1\2", bare if quoted is None else quoted))
        else:
            cells.append(bare if quoted is None else quoted.replace('""', '"'))
        if after == "\n":
            break
    return cells, match.end()


def markdown_rows(text: str, name: str | None = None) -> Iterator[Row]:
    """The rows of a table copied from a GitHub thread."""
    for number, line in enumerate(text.split("\n"), 1):
        if "|" not in line and line.strip():
            if name:
                warn(f"{name}:{number}: skipped text outside the table: {line[:60]!r}")
        elif not MARKDOWN_RULE.match(line):
            cells = re.split(r"(?<!\\)\|", line.strip().removeprefix("|"))
            yield Row(number, tuple(cell.strip().replace("\\|", "|") for cell in cells))
