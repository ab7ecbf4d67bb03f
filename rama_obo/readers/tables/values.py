"""Plain Python values as the rows of a table."""

from collections.abc import Iterable, Mapping
from typing import Any

from rama_obo.errors import RamaError
from rama_obo.readers.tables.headings import meaning_of
from rama_obo.readers.tables.row import Row


def as_items(source: Any) -> list[Any]:
    """One value a term, also from a DataFrame, one record, a dict of columns, or a dict of definitions by label."""
    if hasattr(source, "columns"):
        source = {column: list(source[column]) for column in source.columns}
    if not isinstance(source, Mapping):
        return list(source) if isinstance(source, Iterable) else [source]
    if all(isinstance(value, list) for value in source.values()):
        if len({len(value) for value in source.values()}) > 1:
            raise RamaError("terms: the columns differ in length")
        return [dict(zip(source, values, strict=True)) for values in zip(*source.values(), strict=True)]
    return [source] if any(meaning_of(str(key)) == "label" for key in source) else list(source.items())


def value_rows(items: Mapping[int, Any]) -> list[Row]:
    """A header, and a row for each numbered label, (label, definition) pair or dict."""
    records = {number: _record(item, number) for number, item in items.items()}
    keys = list(dict.fromkeys(key for record in records.values() for key in record))
    rows = [Row(number, tuple(_text(record.get(key)) for key in keys)) for number, record in records.items()]
    return [Row(0, tuple(keys)), *rows]


def _record(item: Any, number: int) -> dict[str, Any]:
    if isinstance(item, str):
        return {"label": item}
    if isinstance(item, Mapping):
        return {_key(str(key)): value for key, value in item.items()}
    if isinstance(item, tuple | list) and len(item) == 2:
        return {"label": item[0], "definition": item[1]}
    raise RamaError(f"terms:{number}: expected a label, a (label, definition) pair, a dict or a NewTerm: {item!r:.60}")


def _key(key: str) -> str:
    return key.lower() if key.lower() in ("label", "definition") else key


def _text(value: Any) -> str:
    if isinstance(value, Iterable) and not isinstance(value, str):
        return "".join(f"{_text(each)}|" for each in value)
    missing = not isinstance(value, str) and str(value) in ("None", "nan", "<NA>", "NaT")
    return "" if missing else str(value)
