"""What column headings mean, in their usual spellings, and which row holds them."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from rama_obo.readers.tables.row import Row

HEADER_WITHIN = 30  # rows that hold anything
HEADINGS_WITHIN = 200  # cells of such a row

_NEW = "(new|proposed|suggested|requested|preferred|pref|primary|candidate|english|ontology|rdfs|skos)*"
_TERM = "(term|class|concept)"
_ID = "(id|identifier|curie|iri|uri|purl|accession)"
_PARENT = (
    f"(new|proposed|suggested|requested|asserted|direct|has|rdfs)*(parent|superclass|subclassof|isa|genus){_TERM}?"
)
_SYNONYM = "(synonym|syn)"
_SOURCE = "(source|reference|ref|(db)?xref|crossreference|citation)"

# Matched against a heading in lower case, without spaces, punctuation or a plural s. The first match wins.
SPELLINGS = {
    "id": f"{_NEW}(obo)?{_TERM}?{_ID}",
    "label": f"{_NEW}({_TERM}{_NEW}(label|name)?|label|name)(en)?",
    "definition": f"{_NEW}{_TERM}?(text|textual)?(definition|def|defn)(text|en)?",
    "description": f"{_TERM}?(description|desc|gloss|meaning)",
    "parent id": f"{_PARENT}{_ID}",
    "parent label": f"{_PARENT}(label|name)",
    "parent": f"{_PARENT}|broader{_TERM}?|hypernym",
    "exact synonym": f"(has)?exact{_SYNONYM}|{_SYNONYM}exact",
    "broad synonym": f"(has)?broad(er)?{_SYNONYM}|{_SYNONYM}broad",
    "narrow synonym": f"(has)?narrow(er)?{_SYNONYM}|{_SYNONYM}narrow",
    "related synonym": f"(has)?(related)?{_SYNONYM}(related)?|(alternative|alternate|alt|other)(label|name|term)|alias",
    "definition source": f"(definition|def){_SOURCE}|source|reference|citation|pmid",
    "xref": "(has)?(db|database)?(xref|crossreference)",
    "comment": "(rdfs)?comment",
    "editor note": "editors?note",
    "example": "example(ofus(ag)?e)?",
    "contributor": "contributor|orcid|attribution",
}
_MEANINGS = {meaning: re.compile(f"({spellings})(e?s)?") for meaning, spellings in SPELLINGS.items()}

TEMPLATE_STRING = re.compile(
    r"(ID|LABEL|(CLASS_|PROPERTY_|INDIVIDUAL_)?TYPE|AP|[PI]I|>?CI|DOMAIN|RANGE|CHARACTERISTIC)( *SPLIT=.+)?"
    r"|>*(A[TLI]?|C) .+|[SED]C .+|[SEDI]?P .+|[TSD]?I .+"
)


class Header(NamedTuple):
    start: int  # its place among the rows
    known: int  # how many of its headings are recognised; 0 where there is no header


def meaning_of(heading: str) -> str:
    """A key of SPELLINGS, or ""."""
    keys = keys_of(heading)
    return next((meaning for key in keys for meaning, known in _MEANINGS.items() if known.fullmatch(key)), "")


def keys_of(heading: str) -> list[str]:
    """Its letters in lower case, with and without a remark in brackets, as in "Label (required)"."""
    if len(heading) > 120:
        return []
    text = unicodedata.normalize("NFKC", heading).casefold()
    return [re.sub(r"[\W_]", "", each).rstrip("0123456789") for each in (text, re.sub(r"\(.*?\)|\[.*?\]", "", text))]


def is_template_row(row: Row) -> bool:
    """Whether a row holds ROBOT's template strings, perhaps with a slip among them."""
    strings = row.filled
    others = [string for string in strings if not TEMPLATE_STRING.fullmatch(string)]
    names_terms = any(re.fullmatch(r"ID|LABEL|A[LT]? rdfs:label\S*", string) for string in strings)
    return names_terms and len(others) * 3 < len(strings) and not any(map(meaning_of, others))


def is_turned(rows: Sequence[Row]) -> bool:
    """Whether the headings run down the first column, as in a form."""
    down = {meaning_of(row.cell(0)) for row in rows[:HEADER_WITHIN] if len(row.filled) > 1} - {""}
    return len(down) > 1 and find_header(rows).known < 2 and len(down) * 3 > len(rows[:HEADER_WITHIN])


def find_header(rows: Sequence[Row]) -> Header:
    """The first row with the most recognised headings, or the row above a template's strings."""
    best, best_score = Header(0, 0), (0, True)
    for index, row in enumerate(rows[:HEADER_WITHIN]):
        known = sum(1 for cell in row.filled[:HEADINGS_WITHIN] if meaning_of(cell))
        if index and len(rows[index - 1].filled) > 1 and is_template_row(row):
            return Header(index - 1, max(known, best.known, 1))
        score = (known, len(row.filled) > 1)
        if score > best_score and (known > 1 or index == 0 or _stands_out(row, rows[index - 1], index)):
            best, best_score = Header(index, known), score
    return best


def _stands_out(row: Row, above: Row, index: int) -> bool:
    """Whether a row with one known heading is a header, and not "class" or "name, common" in a list of labels."""
    if len(row.filled) > 1:
        return len(above.filled) == 1 and not row.cells[-1].startswith(" ")
    return "label" in row.filled[0].lower() and (index == 1 or row.number > above.number + 1)
