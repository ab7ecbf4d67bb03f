"""Which kind of table the rows make: a ROBOT template, a table with headings, or a list of labels."""

import re
from collections.abc import Sequence

from rama_obo.errors import RamaError, warn
from rama_obo.readers.tables.columns import Column, plain_columns, template_columns
from rama_obo.readers.tables.headings import find_header, is_template_row
from rama_obo.readers.tables.row import Row

BULLET = re.compile(r"([-*•]|\d+[.)]) +(\[[ x]\] +)?")


def find_layout(rows: list[Row], name: str) -> tuple[list[Column], list[Row]]:
    """The columns, and the rows of terms."""
    header = rows[0]
    for index in (1, 0):
        if index < len(rows) and is_template_row(rows[index]):
            body = _without_remarks(rows[index + 1 :], rows[: index + 1], name)
            _warn_of_headings(body, name)
            return template_columns(header, rows[index], body, name), body
    if "defined_class" in header.filled:
        raise RamaError(
            f"{name}: this is a DOSDP pattern table, whose labels and parents come from its pattern; "
            "give a table with a 'label' column and one row a new term"
        )
    if find_header(rows).known or any(len(row.filled) > 1 for row in rows):
        body = _without_remarks(rows[1:], [header], name)
        return plain_columns(header, body), body
    labels = _list_items(_without_remarks(rows, [], name))
    return plain_columns(Row(0, ("label",)), labels), labels


def _without_remarks(rows: Sequence[Row], headers: Sequence[Row], name: str) -> list[Row]:
    """Leave out `# comments`, and the header where tables were joined."""
    repeats = [header.filled for header in headers]
    kept = []
    for row in rows:
        if row.filled in repeats or (len(row.filled) == 1 and row.cell(0).startswith(("# ", "##"))):
            warn(f"{name}:{row.number}: skipped a comment or repeated header: {row.filled[0][:60]!r}")
        else:
            kept.append(row)
    return kept


def _warn_of_headings(rows: Sequence[Row], name: str) -> None:
    """ROBOT skips rows without an ID, so templates use them as section headings. They may be requests as well."""
    bare = [row for row in rows if len(row.filled) == 1]
    if 0 < len(bare) < len(rows) / 4:
        listed = ", ".join(f"{row.number} ({row.filled[0][:30]!r})" for row in bare[:10])
        warn(f"{name}: {len(bare)} row(s) hold a single value; delete any that are section headings: {listed}")


def _list_items(rows: Sequence[Row]) -> list[Row]:
    bulleted = all(BULLET.match(row.filled[0]) for row in rows)
    labels = (BULLET.sub("", row.filled[0], count=1) if bulleted else row.filled[0] for row in rows)
    return [
        row._replace(cells=(label,), flaws=tuple((0, flaw) for _, flaw in row.flaws))
        for row, label in zip(rows, labels, strict=True)
    ]
