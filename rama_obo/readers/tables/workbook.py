"""The sheets of an XLSX workbook, as rows of text."""

import datetime
import io
import warnings
import zipfile
from collections.abc import Iterator
from typing import Any

from rama_obo.errors import RamaError
from rama_obo.plumbing import limits
from rama_obo.readers.tables.row import Row, collect


def read_workbook(data: bytes, name: str) -> dict[str, list[Row]]:
    """Each visible sheet by its title. A formula gives its saved result or, having none, its own text."""
    try:
        _check_archive(data, name)
        sheets = _sheets(data, name, results=False)
        if any(cell.startswith("=") for rows in sheets.values() for row in rows for cell in row.cells):
            results = _sheets(data, name, results=True)
            return {title: _with_results(rows, results[title]) for title, rows in sheets.items()}
        return sheets
    except RamaError:
        raise
    except Exception as error:  # openpyxl passes on whatever a damaged archive or its XML raises
        raise RamaError(f"{name}: not a readable XLSX workbook; save the sheet as XLSX, TSV or CSV") from error


def _check_archive(data: bytes, name: str) -> None:
    """zipfile never unpacks more than a member declares, so the declared sizes are a true bound."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        size = sum(member.file_size for member in archive.infolist())
    limits.enforce(size, min(limits.MAX_TABLE_BYTES, limits.expansion_limit(len(data))), "bytes unzipped", name)


def _sheets(data: bytes, name: str, *, results: bool) -> dict[str, list[Row]]:
    import openpyxl

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about styles and validation rules, which are not read
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=results, keep_links=False)
        visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        return {sheet.title: collect(_rows(sheet), name) for sheet in visible}


def _rows(sheet: Any) -> Iterator[Row]:
    sheet.reset_dimensions()  # some programs declare too few rows
    for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
        yield Row(number, tuple("" if value is None else _text(value) for value in values))


def _text(value: object) -> str:
    if isinstance(value, datetime.datetime):
        return value.isoformat().removesuffix("T00:00:00")
    if isinstance(value, bool):
        return str(value).lower()
    return str(value).replace("_x000D_", "").replace("\r\n", "\n")  # Excel's escape for a carriage return


def _with_results(rows: list[Row], results: list[Row]) -> list[Row]:
    by_number = {row.number: row for row in results}
    return [by_number.get(row.number, row) for row in rows]
