"""An XML parser that fetches nothing and bounds what entities expand to."""

import re
from xml.parsers import expat

from rama_obo import limits
from rama_obo.readers.document import Document

XML = "http://www.w3.org/XML/1998/namespace"

_REFERENCE = re.compile(r"&([^\s&;#]+);")


def create_parser() -> expat.XMLParserType:
    """It reports each name as a full IRI: the namespace and the local name joined."""
    parser = expat.ParserCreate(namespace_separator="")
    parser.buffer_text = True
    return parser


def run(parser: expat.XMLParserType, content: bytes, document: Document) -> None:
    entities: dict[str, str] = {}

    def declare(name: str, is_parameter: bool, value: str | None, *_: object) -> None:
        if value is None or is_parameter:
            raise document.error(parser.CurrentLineNumber, f"external or parameter XML entities are not read ({name})")
        entities[name] = value
        longest = len(_REFERENCE.sub(lambda match: entities.get(match[1], ""), value))
        limits.enforce(longest, 1000, "characters in an XML entity", document.name)

    parser.EntityDeclHandler = declare
    try:
        parser.Parse(content, True)
    except expat.ExpatError as error:
        raise document.error(error.lineno, f"the XML is malformed: {expat.ErrorString(error.code)}") from error
