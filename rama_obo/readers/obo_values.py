"""The parts of an OBO clause's value: text, IDs, qualifiers and comments."""

import re

_IN_QUOTES = r'[^"\\]*(?:\\.[^"\\]*)*'
QUOTED = re.compile(rf'"({_IN_QUOTES})"\s*(?=$|[\[{{!]|(EXACT|RELATED|BROAD|NARROW)\b|xsd:)')
BARE_QUOTES = re.compile(r'"(.*?)"\s+(?=\[|(EXACT|RELATED|BROAD|NARROW)\b)')
FIRST_QUOTED = re.compile(rf'"({_IN_QUOTES})"?()')

_VALUE_END = re.compile(r"\\.|(?<!\S)(!)|(\{)\s*[^\s={}]+\s*=")
_QUALIFIER = re.compile(rf'[\s,]*([^\s=,{{}}]+)\s*=\s*(?:"({_IN_QUOTES})"|([^,}}]*))')
_WORD = re.compile(r"([^\s!{\\]*(?:\\.[^\s!{\\]*)*)\s*")
_ESCAPE = re.compile(r"\\(.)")
_ESCAPED = {"n": "\n", "t": "\t", "W": " "}


def plain(value: str) -> str:
    """An unquoted value, without its qualifiers and comment."""
    if "!" in value or "{" in value:
        end = next((match.start() for match in _VALUE_END.finditer(value) if match.lastindex), None)
        value = value[:end].rstrip()
    return unescape(value)


def xref(value: str) -> str:
    """Without its description. It may have spaces."""
    return plain(value.partition(' "')[0])


def split_word(value: str) -> tuple[str, str]:
    """The ID that a value starts with, and the rest."""
    match = _WORD.match(value)
    assert match  # it may be empty
    return unescape(match[1]), value[match.end() :]


def split_property_value(value: str) -> tuple[str, str, str]:
    """The property, the value and its datatype, as written. An ID or IRI has no datatype."""
    name, rest = split_word(value)
    if quoted := FIRST_QUOTED.match(rest):
        text, datatype = unescape(quoted[1]), split_word(rest[quoted.end() :].lstrip())[0]
        return name, text, datatype or ("" if re.fullmatch(r"\w+:\S+", text) else "xsd:string")
    text, rest = split_word(rest)
    return name, text, split_word(rest)[0]


def qualifiers(rest: str) -> list[tuple[str, str]]:
    """Those that the rest of a value starts with."""
    pairs, offset = [], 1
    while rest.startswith("{") and (match := _QUALIFIER.match(rest, offset)):
        pairs.append((unescape(match[1]), unescape(match[3].strip() if match[2] is None else match[2])))
        offset = match.end()
    return pairs


def unescape(text: str) -> str:
    return _ESCAPE.sub(lambda match: _ESCAPED.get(match[1], match[1]), text) if "\\" in text else text
