"""The labels in an issue's title."""

import re
from typing import NamedTuple

from rama_obo.readers.requests.wording import ABOUT_THE_REQUEST, ENUMERATION, QUOTED, as_label
from rama_obo.readers.tables.cells import PLAIN_ID, one_line

_TERMS = r"(?:(?:[\w-]+ ){0,2}?(?:terms?|class(?:es)?|concepts?)\b)"
_MARKER = (
    rf"(?:NTRs?\b(?:[/-]\w+(?=\]))?|new {_TERMS}(?: (?:requests?|requested|proposal|suggestion|needed)\b)?"
    rf"|(?:please )?(?:request(?:ing)?|add(?:ing)?|create|propose|need|missing)\b(?: (?:for|of|to add))?"
    rf"(?: (?:an?|the)\b)?(?: new\b)?(?: {_TERMS})?"
    r"|(?:term|class) (?:requests?|proposal|suggestion|needed)\b|term for\b)"
)
OPENING = re.compile(rf"(?:[\[(]{_MARKER}[\])]|\[[^\[\]]*\](?= ?\w)|{_MARKER})[ :–—-]*(?:for )?", re.IGNORECASE)
CLOSING = re.compile(rf"(?: [–—-] {_MARKER}| ?[\[(]{_MARKER}[\])]| NTR| (?:to|in) the ontology)$")
OTHER_WORK = re.compile(
    r"(?:fix|update|obsolete|merge|rename|relabel|remove|move|revise|review|change|improve|split|typo|bug|error|release"
    r"|question|why|how|what|wrong|incorrect|duplicate|new|synonyms?|definitions?|xrefs?)\b(?!-)",
    re.IGNORECASE,
)


class Title(NamedTuple):
    labels: list[str]
    marked: bool  # as a request, by NTR or the like
    rest: str = ""  # such as "as a child of lake"


def read_title(title: str) -> Title:
    text = whole = one_line(title)[:500]
    while opening := OPENING.match(text):
        text = text[opening.end() :]
    marker = whole[: len(whole) - len(text)]
    text, closed = CLOSING.subn("", text)
    marked = bool(closed or re.search(_MARKER, marker, re.IGNORECASE))
    if re.search(r"(?i)add|term for|missing", marker):
        text = re.sub(r" (?:to|in|from) [A-Z]{2}\w*$", "", text)  # an ontology's name
    if OTHER_WORK.match(text) and not (marked and ":" in marker):
        return Title([], marked)
    text, *rest = re.split(r",? \(?(?=(?:as )?(?:a )?(?:child|subclass) of |is_a )", text, maxsplit=1)
    if marked and re.fullmatch(rf"{QUOTED}(?:(?:,|,? and|;) {QUOTED})+", text):
        parts = re.findall(QUOTED, text)
    elif re.search(r"(?i)NTRs|terms|classes", marker):
        parts = ENUMERATION.split(text)
        parts = parts if len(parts) > 1 else []  # a topic
    else:
        parts = [text]
    labels = [as_label(part) for part in parts if not re.search(PLAIN_ID, part)]
    return Title([label for label in labels if label and not ABOUT_THE_REQUEST.search(label)], marked, "".join(rest))
