"""A request's Markdown as lines of plain text, each with what its markup said, and as tables."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from rama_obo.plumbing import limits
from rama_obo.readers.tables.cells import INVISIBLE, one_line
from rama_obo.readers.tables.delimited import split_rows
from rama_obo.readers.tables.headings import is_turned, meaning_of
from rama_obo.readers.tables.row import Row

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

LONGEST_MARKED = 5_000  # characters; a longer line is taken as it stands, which bounds the parser's work
MOST_MISSING = 10_000
COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
FENCE = re.compile(r"^ *(?:```+|~~~+)[\w -]*$", re.MULTILINE)
BULLET = re.compile(r"(?P<dashes>-{2,} ?|[│├└─ ]{2,}|[-•◦] ?(?=[^\W\d])|\+(?=[a-z_]+:|\[Term))?(?P<box>\[[ xX]?\] )?")
BOLD_START = re.compile(r"\*\*(?!\*)([^*]*[^*\w](?=\*\*)|[^*]+$)(?:\*\*)?")  # as people type it, and Markdown refuses
TAG = re.compile(r"</?(?:[abipu]|br|em|strong|su[bp]|span|div|img|details|summary|code|pre|h\d)\b[^>]*>", re.IGNORECASE)


class Line(NamedTuple):
    number: int
    text: str  # with no markup but `code`, [links](url) and ~~struck text~~
    stressed: str = ""  # the bold text that it begins with, or all of a heading
    item: bool = False  # of a list
    indent: int = 0
    parted: bool = False  # from the line before, by an empty one


def parse(text: str, name: str) -> tuple[list[Line], list[list[Row]]]:
    """Code blocks hold stanzas and lists here, so their fences only part them from the rest."""
    text = FENCE.sub("", COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), text))
    source = INVISIBLE.sub("", text).split("\n")
    tables = list(_cut_pasted_tables(source))
    limits.enforce(_missing_cells(source), MOST_MISSING, "cells missing from the rows of its tables", name)
    lines: list[Line] = []
    tokens = _markdown().parse("\n".join(source))
    for index, token in enumerate(tokens):
        if token.type == "table_open":
            rows = [row for row in _table_rows(tokens, index) if "|" in source[row.number - 1]]
            if is_turned(rows):
                lines += _turned_lines(rows)
            else:
                tables.append(rows)
        elif token.type == "inline" and tokens[index - 1].tag not in ("th", "td"):
            item = index > 1 and tokens[index - 2].type == "list_item_open"
            lines += _lines(token, source, heading=tokens[index - 1].type == "heading_open", item=item)
    return lines, tables


@cache
def _markdown() -> MarkdownIt:
    """Blocks only. People indent and underline freely, so that makes neither code nor a heading."""
    from markdown_it import MarkdownIt

    blocks = MarkdownIt("js-default")
    return blocks.disable(["inline", "code", "fence", "lheading", "reference"])


@cache
def _inline_markdown() -> MarkdownIt:
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark").enable("strikethrough")


def _cut_pasted_tables(source: list[str]) -> Iterator[list[Row]]:
    """Tables with tabs or commas, each from its header to an empty line. Their lines are emptied."""
    for start, line in enumerate(source):
        delimiter = "\t" if "\t" in line else ","
        meanings = {meaning_of(cell) for cell in line.split(delimiter, 20) if cell[:1] != " "} - {""}
        if "label" in meanings and len(meanings) > 1:
            end = next((n for n in range(start, len(source)) if delimiter not in source[n]), len(source))
            rows = split_rows("\n".join(source[start:end]), delimiter)
            yield [row._replace(number=row.number + start) for row in rows if row.filled]
            source[start:end] = [""] * (end - start)


def _missing_cells(source: Sequence[str]) -> int:
    """The parser fills short rows up, so a little text could stand for very many cells."""
    missing = width = 0
    for line in source:
        if not line.strip():
            width = 0
        elif not line.strip(" \t>|:-"):
            width = max(width, line.count("|"))
        missing += max(0, width - line.count("|") - 2)
    return missing


def _table_rows(tokens: Sequence[Token], start: int) -> Iterator[Row]:
    cells: list[str] = []
    for index in range(start, len(tokens)):
        token = tokens[index]
        if token.type == "table_close":
            return
        if token.type == "inline" and token.map:
            number = token.map[0] + 1
            cells.append(_rendered(token.content)[0].replace("`", ""))
        elif token.type == "tr_close":
            yield from [Row(number, tuple(cells))] if any(cells) else []
            cells = []


def _turned_lines(rows: Sequence[Row]) -> Iterator[Line]:
    """A table with a row for each field and a column for each term, as the form that it is."""
    captioned = rows[0].cell(1).lower() in ("value", "values", "answer", "content", "entry")
    for place in range(1, len(rows[0].cells)):
        for row in rows[captioned:]:
            answer = row.cell(place).replace("\n", " " if meaning_of(row.cell(0)) == "definition" else "; ")
            yield Line(row.number, f"{row.cell(0)}: {one_line(answer)}", stressed=f"{row.cell(0)}:")


def _lines(token: Token, source: Sequence[str], *, heading: bool, item: bool) -> Iterator[Line]:
    first = token.map[0] if token.map else 0
    for index, content in enumerate(token.content.split("\n"), first):
        key, tab, value = content.strip().partition("\t")
        content = one_line(f"{key}: {value}" if tab and meaning_of(key) else content).removesuffix("\\")
        bullet = BULLET.match(content)
        assert bullet  # all of it is optional
        text, stressed = _rendered(content[bullet.end() :])
        if re.search(r"[^\W_]", text := one_line(text)):
            raw = source[index].expandtabs(4)
            indent = len(raw) - len(raw.lstrip(" >")) + len(bullet["dashes"] or "")
            is_item = (item and index == first) or bool(bullet[0])
            parted = index > 0 and not re.search(r"[^\W_]", source[index - 1])
            yield Line(index + 1, text, text if heading else one_line(stressed), is_item, indent, parted)


def _rendered(content: str) -> tuple[str, str]:
    """The text, and the bold text that it begins with."""
    if len(content) > LONGEST_MARKED or not re.search(r"[*_<&\\]", content):
        return content, ""
    if bold := BOLD_START.match(content):
        content = f"**{bold[1].strip()}** {content[bold.end() :]}"
    pieces: list[str] = []
    target, stressed = "", ""
    tokens = [t for t in _inline_markdown().parseInline(content)[0].children or () if t.type != "text" or t.content]
    for index, token in enumerate(tokens):
        if token.type == "link_open":
            target = "" if token.markup == "autolink" else f"]({token.attrs['href']})"
            pieces.append(target and "[")
        elif token.type == "link_close":
            pieces.append(target)
        elif token.type == "html_inline":
            pieces.append("\n" if token.content.startswith("<br") else TAG.sub("", token.content))
        elif token.type == "strong_close" and tokens[0].type in ("strong_open", "em_open") and not stressed:
            stressed = "".join(pieces)
        elif token.type in ("text", "text_special", "code_inline", "s_open", "s_close"):
            mark = {"code_inline": "`", "s_open": "~", "s_close": "~"}.get(token.type, "")
            pieces.append(f"{mark}{token.content}{mark}")
        elif token.markup == "*" and _within_word(tokens, index):  # HLA-A*02
            pieces.append("*")
    return "".join(pieces), stressed


def _within_word(tokens: Sequence[Token], index: int) -> bool:
    around = [token.content for token in tokens[max(index - 1, 0) : index + 2 : 2]]
    return index > 0 and len(around) == 2 and around[0][-1:].isalnum() and around[1][:1].isalnum()
