"""What people write inside one cell: several values, a parent in its many spellings, or a class expression."""

import re

from rama_obo.identifiers import to_id

IDENTIFIER = r"<?(?:https?://[^\s,>]+|[A-Za-z][\w.]*:[\w.-]*\d[\w.-]*|[A-Za-z]+_\d+)>?"
GLOSSED = re.compile(rf"({IDENTIFIER}) +[!(\['].*|.* [(\[]({IDENTIFIER})[)\]]")  # "EX:1 ! pond", "pond (EX:1)"
PLACEHOLDER = re.compile(r"[-–—?]+|n/a|#n/a|tbd|tba|todo|none|null|nan|\w+:(x{3,}|[?#]+|new|tbd)", re.IGNORECASE)
ENTITY = rf"(?:'[^']+'|{IDENTIFIER}|\w+_\w+)"
EXPRESSION = re.compile(
    rf"\(.*\)$|.*[\w'>] some [\w'(<]|(?:not )?\(*{ENTITY} (?:only|value|min|max|exactly|and|or|that)\b|not {ENTITY}$"
)


def one_line(text: str) -> str:
    """Single plain spaces, and none of the invisible marks that come with pasted text."""
    return " ".join(re.sub("[\u200b\ufeff\u00ad]", "", text).split())


def unless_placeholder(text: str) -> str:
    return "" if PLACEHOLDER.fullmatch(text) else text


def split_values(text: str, separator: str | None) -> list[str]:
    """Split at `separator` or, for None, at bars and line breaks, else semicolons, else commas between IDs."""
    if separator is not None:
        values = text.split(separator) if separator else [text]
    elif "|" in text or "\n" in text:
        values = re.split(r"[|\n]", text)
    elif all(re.fullmatch(IDENTIFIER, word) for word in re.findall(r"[^\s,]+", text)) and ";" not in text:
        values = re.split(r"[\s,]+", text)
    else:
        values = re.split(r";(?=\s)" if "://" in text else ";", text)
    return [value.strip() for value in values if value.strip()]


def is_expression(text: str) -> bool:
    """Whether a value is Manchester syntax, such as `'part of' some lake`, and not a class's name."""
    return bool(EXPRESSION.match(text)) and not re.fullmatch(r"'[^']*'", text)


def parent_name(text: str) -> str:
    """A parent's ID where one is written, else its label without ROBOT's quotes."""
    text = one_line(text)
    if glossed := GLOSSED.fullmatch(text):
        text = glossed[1] or glossed[2]
    if re.fullmatch(IDENTIFIER, text):
        return to_id(text)
    return text[1:-1].replace("\\'", "'") if re.fullmatch("'.+'", text) else text
