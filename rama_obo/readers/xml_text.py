"""XML made safe and plain for any parser: no prolog, comment, CDATA or entity of its own is left, and no line moves."""

import re
from collections import Counter
from xml.parsers import expat

from rama_obo import limits
from rama_obo.readers.document import Document, decode

_DECLARED_ENCODING = re.compile(rb"""<\?xml[^>]*\sencoding\s*=\s*["']([\w.-]+)""")
_REFERENCE = re.compile(r"&([^\s&;#]+);")
_COMMENT_OR_CDATA = re.compile(r"<!(?:--(.*?)(?:-->|\Z)|\[CDATA\[(.*?)(?:\]\]>|\Z)|)", re.DOTALL)
_PROLOG_LENGTH = 2**16
_PREDEFINED = {"amp", "lt", "gt", "quot", "apos"}


class _RootReachedError(Exception):
    """Stops expat, with the root element's offset in bytes."""


def plain_xml(content: bytes, document: Document) -> str:
    declared = _DECLARED_ENCODING.match(content)
    text = decode(content, document, declared[1].decode() if declared else "utf-8-sig")
    text, entities = _without_prolog(text, document)
    text = _without_markup(text, document)
    if entities:
        uses = Counter(match[1] for match in _REFERENCE.finditer(text))
        size = sum(len(value) * uses[name] for name, value in entities.items())
        limits.enforce(size, limits.expansion_limit(len(content)), "characters from XML entities", document.name)
        text = _without_markup(_expand(text, entities), document)
    return text


def create_parser() -> expat.XMLParserType:
    """It reports each name as a full IRI: the namespace and the local name joined."""
    parser = expat.ParserCreate(namespace_separator="")
    parser.buffer_text = True
    return parser


def run(parser: expat.XMLParserType, text: str, document: Document) -> None:
    try:
        parser.Parse(text, True)
    except expat.ExpatError as error:
        raise document.error(error.lineno, f"the XML is malformed: {expat.ErrorString(error.code)}") from error


def _without_prolog(text: str, document: Document) -> tuple[str, dict[str, str]]:
    """The text from the root element on, and the entities that were declared before it."""
    entities: dict[str, str] = {}
    parser = expat.ParserCreate()

    def declare(name: str, is_parameter: bool, value: str | None, *_: object) -> None:
        if value is None or is_parameter:
            raise document.error(parser.CurrentLineNumber, f"external and parameter XML entities are not read: {name}")
        references = [reference for reference in _REFERENCE.findall(value) if reference not in _PREDEFINED]
        if not entities.keys() >= set(references):
            raise document.error(parser.CurrentLineNumber, f"the XML entity {name} uses one that is not declared yet")
        size = len(value) + sum(len(entities[reference]) for reference in references)
        limits.enforce(size, limits.MAX_ENTITY_LENGTH, "characters in an XML entity", document.name)
        if name not in _PREDEFINED:
            entities[name] = _expand(value, entities).replace('"', "&quot;").replace("'", "&apos;").replace("\n", " ")

    def stop(*_: object) -> None:
        raise _RootReachedError(parser.CurrentByteIndex)

    parser.EntityDeclHandler = declare
    parser.StartElementHandler = stop
    head = text[:_PROLOG_LENGTH]
    try:
        run(parser, head.lstrip(), document)
    except _RootReachedError as root:
        offset = len(head) - len(head.lstrip().encode()[root.args[0] :].decode())
        text = "\n" * text.count("\n", 0, offset) + text[offset:]
    return text, entities


def _expand(text: str, entities: dict[str, str]) -> str:
    return _REFERENCE.sub(lambda match: entities.get(match[1], match[0]), text)


def _without_markup(text: str, document: Document) -> str:
    def as_plain_text(match: re.Match[str]) -> str:
        comment, cdata = match.groups()
        if comment is not None:
            return "\n" * comment.count("\n")
        if cdata is not None:
            return cdata.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
        raise document.error(text.count("\n", 0, match.start()) + 1, "the XML is malformed: <! is out of place")

    return _COMMENT_OR_CDATA.sub(as_plain_text, text)
