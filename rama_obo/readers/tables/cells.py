"""What people write inside one cell: several values, a parent in its many spellings, or a class expression."""

import re

from rama_obo.identifiers import to_id

IDENTIFIER = r"<?(?:https?://[^\s,>]+|[A-Za-z][\w.]*:(?=[\w.-]*\d)[\w.-]+|[A-Za-z]+_\d+)>?"
BARE_IDENTIFIER = re.compile(IDENTIFIER)
GLOSSED = re.compile(rf"({IDENTIFIER}) +[!(\['].*|.* [(\[]({IDENTIFIER})[)\]]")  # "EX:1 ! pond", "pond (EX:1)"
ENTITY = rf"(?:'[^']+'|{IDENTIFIER}|[^\W_]+_\w+)"
EXPRESSION = re.compile(
    rf"\(.*\)$|.*[\w'>] some [\w'(<]|(?:not )?\(*{ENTITY} (?:only|value|min|max|exactly|and|or|that)\b|not {ENTITY}$"
    rf"|.* (?:and|or) \(*(?:'|{IDENTIFIER})"
)
NOTHING = re.compile(r"[-–—?]+|#?n/a", re.IGNORECASE)
UNDECIDED = re.compile(r"tb[dac]|todo|na|none|null|nan|new|unknown|\w+:(x{3,}|[?#]+|new|tbd)", re.IGNORECASE)
# Colour codes and control characters, which no ontology syntax can hold, and the invisible marks of pasted text.
INVISIBLE = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1f\x7f\u00ad\u200b\ufeff\ufffe\uffff\ud800-\udfff]")


def clean(text: str) -> str:
    return text if text.isprintable() else re.sub(r"[\v\f]", "\n", INVISIBLE.sub("", text)).strip()


def one_line(text: str) -> str:
    return " ".join(clean(text).split())


def unless_placeholder(text: str) -> str:
    """For an ID, parent or definition. As a synonym, TBA or NaN may be meant."""
    return "" if NOTHING.fullmatch(text) or UNDECIDED.fullmatch(text) else text


def split_values(text: str, separator: str | None) -> list[str]:
    """Split at `separator` or, for None, at bars and line breaks, else semicolons, else commas between IDs."""
    if separator is not None:
        values = text.split(separator) if separator else [text]
    elif "|" in text or "\n" in text:
        values = re.split(r"[|\n]", text)
    elif ";" not in text:
        words = text.replace(",", " ").split()
        values = words if all(map(BARE_IDENTIFIER.fullmatch, words)) else [text]
    else:  # a semicolon in a URL or in "t(9;22)" belongs to the text
        values = re.split(r";(?=\s|http)" if "://" in text else r";(?![^()]{0,80}\))", text)
    return [value for value in map(str.strip, values) if value and not NOTHING.fullmatch(value)]


def is_expression(text: str) -> bool:
    """Whether a value is Manchester syntax, such as `'part of' some lake`, and not a class's name."""
    return bool(EXPRESSION.match(text)) and not re.fullmatch(r"'[^']*'", text)


def parent_name(text: str) -> str:
    """A parent's ID where one is written, else its label without ROBOT's quotes."""
    text = one_line(text)
    if glossed := GLOSSED.fullmatch(text):
        text = glossed[1] or glossed[2]
    if BARE_IDENTIFIER.fullmatch(text):
        return to_id(text)
    return text[1:-1].replace("\\'", "'") if re.fullmatch("'.+'", text) else text
