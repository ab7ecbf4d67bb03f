"""Whether a text is a request, and not a table or a plain list of labels. It is told without parsing the Markdown."""

import re
from collections.abc import Sequence

from rama_obo.readers.requests.keys import split_key
from rama_obo.readers.requests.lists import DASH
from rama_obo.readers.requests.wording import ARTICLE, is_courtesy, is_sentence
from rama_obo.readers.tables.delimited import MARKDOWN_RULE
from rama_obo.readers.tables.headings import find_header, is_turned, meaning_of
from rama_obo.readers.tables.layout import BULLET
from rama_obo.readers.tables.row import Row
from rama_obo.readers.tables.sheets import SAMPLE_LENGTH, SAMPLE_LINES, opening_rows

MARKUP = re.compile(r"\*\*\S|<!--|\]\(http|`|~~|^\[Term\]|^NTR\b|^[|>]|^--+ ?\w|[├└]|:$")


def is_request(text: str, title: str) -> bool:
    raw = [line[:2_000] for line in text[:SAMPLE_LENGTH].split("\n")[:SAMPLE_LINES] if line.strip()]
    rows = opening_rows(text)
    if not rows or is_turned(rows):
        return bool(rows or title)
    if _is_table(rows):
        return _is_within_message(rows, raw)
    lines = [" ".join(line.split()) for line in raw if not line.startswith("#")]
    signs = (MARKUP.search(line) or _is_keyed(line) or _is_no_label(line) for line in lines)
    return bool(title) or not lines or _is_form(raw) or _is_tree(raw) or any(signs)


def _is_table(rows: Sequence[Row]) -> bool:
    """It has a header of several cells, unlike "label, if known", or else all its rows have several."""
    start, known = find_header(rows)
    cells = rows[start].cells
    tight = not any(cell[:1] == " " for cell in cells)
    is_header = (tight or known > 1) if start == 0 else (tight and "label" in map(meaning_of, cells))
    if len(rows[start].filled) > 1 and known and is_header:
        return True
    return all(len(row.filled) > 1 and row.cells[1][:1] != " " and not _is_keyed(row.cell(0)) for row in rows)


def _is_within_message(rows: Sequence[Row], raw: Sequence[str]) -> bool:
    """Whether a table has a message or a form around it, and not just a title or a remark."""
    if rules := sum(1 for line in raw if "\t" not in line and MARKDOWN_RULE.match(line)):
        outside = [line for line in raw if "|" not in line]
        marked = any(MARKUP.search(cell) for row in rows[1:] for cell in row.cells)
        return marked or rules > 1 or _is_form(outside) or any(map(_is_keyed, outside))
    above = [",".join(row.filled) for row in rows[: find_header(rows).start]]
    alone = [line for line in raw if "\t" not in line and not re.search(r"[,;]\S", line)]
    return _is_form(above) or sum(map(_is_keyed, above)) > 1 or any(is_courtesy(t) or t[:3] == "```" for t in alone)


def _is_form(lines: Sequence[str]) -> bool:
    """Whether there are headings for two things. One `# parents` may be a comment in a list."""
    headings = [line.strip("#* ") for line in lines if line.startswith(("#", "**"))]
    return len({key.meaning for heading in headings if (key := split_key(heading, heading))} - {""}) > 1


def _is_keyed(line: str) -> bool:
    key = split_key(BULLET.sub("", line, count=1))
    return bool(key and key.meaning and key.value and re.search(r'[:="]|is_a', line))


def _is_no_label(line: str) -> bool:
    """A greeting, a sentence, or a label with its definition."""
    definition = "".join(DASH.split(line, maxsplit=1)[1:])
    defined = ARTICLE.match(definition) or (BULLET.match(line) and definition.count(" ") > 2)
    return is_courtesy(line) or is_sentence(line) or bool(defined)


def _is_tree(raw: Sequence[str]) -> bool:
    """Whether lines are indented by more than a stray space."""
    lines = [line.expandtabs(4) for line in raw if not line.startswith("#")]
    indents = [len(line) - len(line.lstrip()) for line in lines]
    return bool(lines) and max(indents) - indents[0] > 1
