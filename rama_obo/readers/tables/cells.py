"""What people write inside one cell: a placeholder, a parent in its many spellings, or a class expression."""

import re
from typing import NamedTuple
from urllib.parse import unquote

from rama_obo.identifiers import OBO_BASE, to_id

IDENTIFIER = r"<?(?:https?://[^\s,>]+|[A-Za-z][\w.]*:(?=[\w.-]*\d)[\w.-]+|[A-Za-z]+_\d+)>?"
BARE_IDENTIFIER = re.compile(IDENTIFIER)
ENTITY = rf"(?:'[^']+'|{IDENTIFIER}|[^\W_]+_\w+)"
EXPRESSION = re.compile(
    rf"\(.*\)$|.*[\w'>] some [\w'(<]|(?:not )?\(*{ENTITY} (?:only|value|min|max|exactly|and|or|that)\b|not {ENTITY}$"
    rf"|.* (?:and|or) \(*(?:'|{IDENTIFIER})"
)
NOTHING = re.compile(r"[-–—?]+|#?n/a", re.IGNORECASE)
UNDECIDED = re.compile(r"tb[dac]|todo|na|none|null|nan|new|unknown|\w+:(x{3,}|[?#]+|new|tbd)", re.IGNORECASE)
# Colour codes and control characters, which no ontology syntax can hold, and the invisible marks of pasted text.
INVISIBLE = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1f\x7f\u00ad\u200b\ufeff\ufffe\uffff\ud800-\udfff]")

LONGEST = 1_000  # characters; a longer text names no term, and is not taken apart
URL = r"https?://(?:[^\s,<>()\[\]]|\([^\s()]*\))+(?<![.;?'\"])"
PLAIN_ID = r"(?<![\w/])[A-Za-z][A-Za-z_]+[:_][A-Z]?\d{3,}\b"  # unlike O157:H7 or C18:1, it stands out with no brackets
MENTION = re.compile(rf"{URL}|{PLAIN_ID}|^{IDENTIFIER}(?= *!| +[(\['])|(?<=[(\[]){IDENTIFIER}(?=[)\]]$)")
BROWSED = re.compile(  # the term on a page of OLS, Ontobee, BioPortal, AmiGO and the like
    r".+[=/](https?://[^&]+).*|.+(?:[=/]([A-Za-z]\w*:[A-Z]?\d+)|(?:=|/terms?/)([A-Za-z]\w*_[A-Z]?\d+))/?(?:[&#?].*)?"
)
EMPTY_BRACKETS = re.compile(r"[(\[<][\s,;]*[)\]>]")
WRAPPED = re.compile(r"\(([^()]+)\)|\[([^\[\]]+)\]|\"(.+)\"|'(.+)'|“(.+)”|‘(.+)’")


def clean(text: str) -> str:
    return text if text.isprintable() else re.sub(r"[\v\f]", "\n", INVISIBLE.sub("", text)).strip()


def one_line(text: str) -> str:
    return " ".join(clean(text).split())


def unless_placeholder(text: str) -> str:
    """For an ID, parent or definition. As a synonym, TBA or NaN may be meant."""
    return "" if NOTHING.fullmatch(text) or UNDECIDED.fullmatch(text) else text


def is_expression(text: str) -> bool:
    """Whether a value is Manchester syntax, such as `'part of' some lake`, and not a class's name."""
    return bool(EXPRESSION.match(text)) and not re.fullmatch(r"'[^']*'", text)


class GivenParent(NamedTuple):
    name: str  # its ID where one is written, else its label
    label: str = ""  # written beside the ID


def read_parent(text: str) -> GivenParent:
    """Text that names several terms, or asks a question, stays whole and so names none."""
    text = one_line(text)
    if len(text) > LONGEST:
        return GivenParent(text)
    if BARE_IDENTIFIER.fullmatch(text):
        return GivenParent(_id_of(text))
    mentioned = {_id_of(match[0]) for match in MENTION.finditer(text)}
    ids = {each for each in mentioned if not re.fullmatch(r"http.*(?<!\d{3})", each)}  # and not a web page
    label = _unwrapped(EMPTY_BRACKETS.sub("", MENTION.sub("", text)).strip(" !:,;=-–—"))
    if not mentioned or len(ids) > 1 or "?" in label or (is_expression(text) and " ! " not in text):
        return GivenParent(_unwrapped(text))
    return GivenParent(ids.pop(), label) if ids else GivenParent(label or min(mentioned))


def parent_name(text: str) -> str:
    return read_parent(text).name


def _id_of(mention: str) -> str:
    if page := BROWSED.fullmatch(unquote(unquote(mention.strip("<>")))):
        mention = page[1] or page[2] or page[3]
    return to_id(mention.replace(OBO_BASE.replace("http", "https"), OBO_BASE))


def _unwrapped(label: str) -> str:
    """Without the quotes or brackets around it."""
    wrapped = WRAPPED.fullmatch(label)
    return one_line(wrapped[wrapped.lastindex or 0].replace("\\'", "'") if wrapped else label) or label
