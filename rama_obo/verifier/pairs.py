"""Pairs and word lists, from files or from Python values."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from rama_obo.errors import RamaError, warn
from rama_obo.placement.duplicates import same_name as normal
from rama_obo.plumbing import limits
from rama_obo.readers.saved_text import decode
from rama_obo.readers.tables import Row, read_rows
from rama_obo.readers.tables.cells import one_line

PairSource = str | os.PathLike[str] | Iterable[Sequence[Any] | Mapping[str, Any]]

_HEADINGS = {
    "child": re.compile("(child|hyponym|subclass)(term|label|name)?"),
    "parent": re.compile("(parent|hypernym|superclass)(term|label|name)?"),
    "is_a": re.compile("isa"),
}
_ANSWERS = dict.fromkeys(["yes", "y", "true", "1", "是"], True) | dict.fromkeys(
    ["no", "n", "false", "0", "-1", "否"], False
)


class Pair(NamedTuple):
    child: str
    parent: str


Examples = Mapping[Pair, bool]  # whether each is an is-a pair; its texts are `normal`


def load_pairs(source: PairSource) -> list[Pair]:
    return [Pair(*values) for _, values in _records(source, ("child", "parent"))]


def load_labelled_pairs(source: PairSource) -> Examples:
    """A pair that is labelled both ways teaches nothing, and is left out."""
    examples: dict[Pair, bool] = {}
    disputed: dict[Pair, str] = {}
    for where, (child, parent, answer) in _records(source, ("child", "parent", "is_a")):
        pair, is_a = Pair(normal(child), normal(parent)), _ANSWERS.get(normal(answer))
        if is_a is None:
            raise RamaError(f"{where}: is_a must be yes or no, not {answer[:60]!r}")
        if examples.setdefault(pair, is_a) != is_a:
            disputed.setdefault(pair, where)
    if disputed:
        warn(
            f"{next(iter(disputed.values()))}: left out {len(disputed)} pair(s) labelled both yes and no, from here on"
        )
    examples = {pair: is_a for pair, is_a in examples.items() if pair not in disputed}
    if len(set(examples.values())) < 2:
        raise RamaError(f"{_name(source)}: training needs pairs labelled yes and pairs labelled no")
    return examples


def load_words(source: str | os.PathLike[str] | Iterable[str]) -> set[str]:
    """The words of a list, or of a file with one on each line."""
    if isinstance(source, str | os.PathLike):
        source = decode(limits.read_bytes(Path(source), limits.MAX_TABLE_BYTES), source).splitlines()
    return set(map(normal, source)) - {""}


def _records(source: PairSource, columns: Sequence[str]) -> Iterator[tuple[str, list[str]]]:
    """Each record's place, for messages, and its values in these columns."""
    records = _file_records if isinstance(source, str | os.PathLike) else _python_records
    for where, values in records(source, columns):
        values = [one_line(value) for value in values] + [""] * len(columns)
        for column, value in zip(columns, values, strict=False):
            if not value:
                raise RamaError(f"{where}: the {column} is missing")
        yield where, values[: len(columns)]


def _file_records(path: Any, columns: Sequence[str]) -> Iterator[tuple[str, list[str]]]:
    header, *rows = read_rows(path)
    indices = [_find_column(header, column, path) for column in columns]
    if not rows:
        raise RamaError(f"{path}: there are no pairs under the header")
    for row in rows:
        if any(map(str.strip, row.cells[len(header.cells) :])):
            raise RamaError(f"{path}:{row.number}: more cells than headings; quote a term that holds the delimiter")
        if row.filled != header.filled:  # files that were joined repeat it
            yield f"{path}:{row.number}", [row.cell(index) for index in indices]


def _python_records(items: Any, columns: Sequence[str]) -> Iterator[tuple[str, list[str]]]:
    if hasattr(items, "to_dict"):  # a DataFrame
        items = items.fillna("").to_dict("records")
    for number, item in enumerate(items, 1):
        if isinstance(item, str):
            raise RamaError(f"pair {number}: expected ({', '.join(columns)}), not the text {item[:60]!r}")
        values = [item.get(column) for column in columns] if isinstance(item, Mapping) else item
        yield f"pair {number}", ["" if value is None else str(value) for value in values]


def _find_column(header: Row, column: str, path: object) -> int:
    keys = [re.sub(r"[(\[].*|[\W_]", "", normal(cell)) for cell in header.cells]
    found = [index for index, key in enumerate(keys) if _HEADINGS[column].fullmatch(key)]
    if len(found) != 1:
        headings = ", ".join(header.filled)[:100]
        raise RamaError(f"{path}:{header.number}: needs one column headed {column}, and the headings are: {headings}")
    return found[0]


def _name(source: PairSource) -> str:
    return os.fspath(source) if isinstance(source, str | os.PathLike) else "train"
