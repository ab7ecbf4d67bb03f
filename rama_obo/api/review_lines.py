"""The rows of a review file, however a spreadsheet saved it."""

import io
import os
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import webencodings

from rama_obo.errors import RamaError
from rama_obo.plumbing import limits
from rama_obo.readers.tables import read_rows
from rama_obo.writers.review import SEPARATOR, Row, typed

REQUIRED = ("id", "parent_id", "accept")
MARKS = {"decision", "stamp"}
YES = {"yes", "y", "true", "1", "x", "ok", "accept", "accepted", "✓", "✔"}
NO = {"", "no", "n", "false", "0", "-", "reject", "rejected"}


class Line(NamedTuple):
    where: str
    id: str = ""
    label: str = ""
    rank: str = ""
    parent_id: str = ""
    parent_label: str = ""
    confidence: str = ""
    accept: str = ""
    move_children: str = ""
    child_ids: str = ""
    note: str = ""
    decision: str = ""
    stamp: str = ""
    has_own_cells: bool = False  # in columns that the curator added

    @property
    def place(self) -> str:
        return f"{self.where}: {self.label or self.id}"

    def error(self, problem: str) -> RamaError:
        return RamaError(f"{self.place}: {problem}")

    def says_yes(self, column: str) -> bool:
        answer = getattr(self, column).casefold()
        if answer not in YES | NO:
            raise self.error(f"{column} must be yes or empty, not {getattr(self, column)!r}")
        return answer in YES


def read_lines(path: str | os.PathLike[str]) -> Iterator[Line]:
    header, *rows = read_rows(_as_unicode(Path(path)))
    names = [re.sub(r"[\s-]+", "_", heading.strip().casefold()) for heading in header.cells]
    if missing := [name for name in REQUIRED if name not in names]:
        raise RamaError(f"{path}:{header.number}: not a review file: it has no column {missing[0]!r}")
    # The marks count only together. Alone, `decision` may be a column of the curator's own, as may a second `note`.
    ignored = set() if MARKS.issubset(names) else MARKS
    ours = {name: names.index(name) for name in Row._fields if name in names and name not in ignored}
    places = {name: place for name, place in ours.items() if name in Line._fields}
    if repeated := [name for name in places if names.count(name) > 1 and name != "note"]:
        raise RamaError(f"{path}:{header.number}: there are two columns {repeated[0]!r}")
    for row in rows:
        cells = {name: typed(row.cell(place)) for name, place in places.items()}
        if cells["id"].lstrip("\ufeff") != header.cell(places["id"]):  # the header again, where two files were joined
            has_own_cells = any(text.strip() for place, text in enumerate(row.cells) if place not in ours.values())
            yield Line(f"{path}:{row.number}", **cells, has_own_cells=has_own_cells)


def split(text: str) -> list[str]:
    return [part.strip() for part in text.split(SEPARATOR) if part.strip()]


def _as_unicode(path: Path) -> io.BytesIO:
    """Excel saves text in Windows' code page. Lost letters do no harm, as no text of this file is patched."""
    content = limits.read_bytes(path, limits.MAX_TABLE_BYTES)
    if not zipfile.is_zipfile(io.BytesIO(content)):
        content = webencodings.decode(content, webencodings.UTF8, errors="replace")[0].encode()
    file = io.BytesIO(content)
    file.name = str(path)
    return file
