"""The sheets of an XLSX workbook, as rows of text that know whether they are hidden or struck through."""

import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Iterator, Sequence
from typing import Any

from rama_obo.errors import RamaError
from rama_obo.plumbing import limits
from rama_obo.readers.tables.row import STRUCK, UNSAVED, Row, collect

LOWEST_ROW = 2  # points; a lower row shows nothing
MAYBE_STRUCK = "may be struck through by conditional formatting"
SIMPLE_CONDITION = re.compile(r'\$(?P<column>[A-Z]{1,3})(?P<row>\d+)( ?= ?(?P<value>"[^"]*"|TRUE|FALSE|\d+))?')


def read_workbook(data: bytes, name: str) -> dict[str, list[Row]]:
    """Each visible sheet by its title. A formula gives its saved result or, having none, its own text."""
    import openpyxl

    try:
        _check_archive(data, name)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about styles and validation rules, which are not read
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, keep_links=False, rich_text=True)
            return {sheet.title: _read_sheet(sheet, name) for sheet in book if sheet.sheet_state == "visible"}
    except RamaError:
        raise
    except Exception as error:  # openpyxl passes on whatever a damaged archive or its XML raises
        raise RamaError(f"{name}: not a readable XLSX workbook; save the sheet as XLSX, TSV or CSV") from error


def _check_archive(data: bytes, name: str) -> None:
    """zipfile never unpacks more than a member declares, so the declared sizes are a true bound."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        size = sum(member.file_size for member in archive.infolist())
    limits.enforce(size, min(limits.MAX_TABLE_BYTES, limits.expansion_limit(len(data))), "bytes unzipped", name)


def _read_sheet(sheet: Any, name: str) -> list[Row]:
    """openpyxl's streaming sheets forget how rows look, and its others build every merged cell. So use its parser."""
    from openpyxl.worksheet._reader import WorkSheetParser

    class Parser(WorkSheetParser):
        def parse_cell(self, element: Any) -> dict[str, Any]:
            cell: dict[str, Any] = super().parse_cell(element)
            if cell["value"] is None and cell["data_type"] != "str":  # which is a result, although empty
                cell["formula"] = element.findtext("{*}f")
            return cell

    book = sheet.parent
    struck_styles = {number for number, style in enumerate(book._cell_styles) if book._fonts[style.fontId].strike}
    with sheet._get_source() as source:
        dates = book.epoch, book._date_formats, book._timedelta_formats
        parser = Parser(source, sheet._shared_strings, True, *dates, rich_text=True)
        rows = collect(_rows(parser, struck_styles), name)
    rules = [
        (rule, formatting.sqref.sorted())
        for formatting in parser.formatting
        for rule in formatting.rules
        if rule.dxfId is not None and (font := book._differential_styles[rule.dxfId].font) and font.strike
    ]
    cells = sum(len(row.cells) for row in rows)
    limits.enforce(sum(len(areas) for _, areas in rules) * cells, limits.MAX_CELLS, "formatted cells", name)
    for rule, areas in rules:
        rows = [row._replace(flaws=row.flaws + _struck_by_rule(row, rule, areas)) for row in rows]
    return rows


def _rows(parser: Any, struck_styles: set[int]) -> Iterator[Row]:
    for number, cells in parser.parse():
        texts, flaws = [""] * max((cell["column"] for cell in cells), default=0), []
        for cell in cells:
            place, value = cell["column"] - 1, cell["value"]
            if value is not None:
                texts[place] = _text(value)
                flaws += [(place, STRUCK)] if _is_struck(value, cell["style_id"] in struck_styles) else []
            elif cell.get("formula") is not None:
                texts[place] = f"={cell['formula']}"
                flaws.append((place, UNSAVED))
        look = parser.row_dimensions.pop(str(number), {})
        hidden = look.get("hidden") in ("1", "true") or float(look.get("ht", LOWEST_ROW)) < LOWEST_ROW
        yield Row(number, tuple(texts), (f"row {number} is hidden",) if hidden else (), tuple(flaws))


def _text(value: object) -> str:
    if isinstance(value, datetime.datetime):
        return value.isoformat().removesuffix("T00:00:00")
    if isinstance(value, bool):
        return str(value).lower()
    return str(value).replace("_x000D_", "").replace("_x005F_", "_").replace("\r\n", "\n")  # Excel's escapes


def _is_struck(value: object, by_cell: bool) -> bool:
    """Whether any of a cell's text is. A run of rich text has a font of its own, or else the cell's."""
    runs = value if isinstance(value, list) else [value]
    return any(run.font.strike if hasattr(run, "font") else by_cell for run in runs if str(run).strip())


def _struck_by_rule(row: Row, rule: Any, areas: Sequence[Any]) -> tuple[tuple[int, str], ...]:
    """The flaws that conditional formatting gives. A test of one cell in the row is worked out; any other may hold."""
    from openpyxl.utils import column_index_from_string

    flaw = MAYBE_STRUCK
    test = SIMPLE_CONDITION.fullmatch(rule.formula[0]) if rule.type == "expression" else None
    if test and int(test["row"]) == min(area.min_row for area in areas):
        wanted = "true" if test["value"] is None else test["value"].strip('"').lower()
        if row.cell(column_index_from_string(test["column"]) - 1).lower() != wanted:
            return ()
        flaw = STRUCK
    return tuple(
        (place, flaw)
        for area in areas
        if area.min_row <= row.number <= area.max_row
        for place in range(area.min_col - 1, min(area.max_col, len(row.cells)))
        if row.cell(place)
    )
