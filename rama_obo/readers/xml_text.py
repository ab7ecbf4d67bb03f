"""XML made safe and plain for any parser: UTF-8 with no prolog, comment, CDATA or entity of its own. No line moves."""

import io
import re
from collections import Counter
from xml.parsers import expat

from rama_obo.plumbing import limits
from rama_obo.readers.document import Document, decode

_DECLARED_ENCODING = re.compile(rb"""<\?xml[^>]*\sencoding\s*=\s*["'](?!(?i:utf-8))([\w.-]+)""")
_REFERENCE = re.compile(rb"&(?!(?:amp|lt|gt|quot|apos);)([^\s&;#]+);")
_COMMENT_OR_CDATA = re.compile(rb"<!(?:--([^-]*.*?)(?:-->|\Z)|\[CDATA\[(.*?)(?:\]\]>|\Z)|)", re.DOTALL)
_PROLOG_BYTES = 2**16


class _RootReachedError(Exception):
    """Stops expat, with the root element's offset."""


def plain_xml(content: bytes, document: Document) -> bytes:
    if declared := _DECLARED_ENCODING.match(content):
        content = decode(content, document, declared[1].decode()).encode(errors="replace")
    xml = content.replace(b"\r\n", b"\n") if b"\r" in content else content
    root, entities = _read_prolog(xml, document)
    xml = _without_markup(xml, root, document)
    if not entities:
        return xml
    uses = Counter(match[1] for match in _REFERENCE.finditer(xml))
    size = sum(len(value) * uses[name] for name, value in entities.items())
    limits.enforce(size, limits.expansion_limit(len(content)), "bytes from XML entities", document.name)
    return _without_markup(_expand(xml, entities), 0, document)


def pattern(source: bytes, parts: dict[bytes, bytes]) -> re.Pattern[bytes]:
    """A verbose regular expression written with named parts, each of which may use those after it."""
    for name, part in parts.items():
        source = source.replace(name, part)
    return re.compile(source, re.VERBOSE)


def create_parser() -> expat.XMLParserType:
    """It reports each name as a full IRI: the namespace and the local name joined."""
    parser = expat.ParserCreate(namespace_separator="")
    parser.buffer_text = True
    return parser


def run(parser: expat.XMLParserType, xml: bytes, document: Document, is_last: bool = True) -> None:
    try:
        parser.Parse(xml, is_last)
    except expat.ExpatError as error:
        raise document.error(error.lineno, f"the XML is malformed: {expat.ErrorString(error.code)}") from error


def _read_prolog(xml: bytes, document: Document) -> tuple[int, dict[bytes, bytes]]:
    """The root element's offset, and the entities that were declared before it."""
    entities: dict[bytes, bytes] = {}
    parser = expat.ParserCreate("utf-8")

    def declare(name: str, is_parameter: bool, value: str | None, *_: object) -> None:
        if value is None or is_parameter:
            raise document.error(parser.CurrentLineNumber, f"external and parameter XML entities are not read: {name}")
        escaped = value.replace('"', "&quot;").replace("'", "&apos;").replace("\n", " ").encode()
        size = len(escaped) + sum(len(entities.get(other, b"")) for other in _REFERENCE.findall(escaped))
        limits.enforce(size, limits.MAX_ENTITY_BYTES, "bytes in an XML entity", document.name)
        entities[name.encode()] = _expand(escaped, entities)

    def stop(*_: object) -> None:
        raise _RootReachedError(parser.CurrentByteIndex)

    parser.EntityDeclHandler = declare
    parser.StartElementHandler = stop
    start = max(0, xml.find(b"<"))
    try:
        run(parser, xml[start : start + _PROLOG_BYTES], document)
    except _RootReachedError as root:
        start += root.args[0]
    return start, entities


def _expand(xml: bytes, entities: dict[bytes, bytes]) -> bytes:
    return _REFERENCE.sub(lambda match: entities.get(match[1], match[0]), xml)


def _without_markup(xml: bytes, start: int, document: Document) -> bytes:
    """Only line ends stay of comments and of what precedes `start`. The rest is copied once, as it may be large."""
    view, plain = memoryview(xml), io.BytesIO()
    plain.write(b"\n" * xml.count(b"\n", 0, start))
    for match in _COMMENT_OR_CDATA.finditer(xml, start):
        plain.write(view[start : match.start()])
        comment, cdata = match.groups()
        if comment is not None:
            plain.write(b"\n" * comment.count(b"\n"))
        elif cdata is not None:
            plain.write(cdata.replace(b"&", b"&amp;").replace(b"<", b"&lt;").replace(b">", b"&gt;"))
        else:
            raise document.error(xml.count(b"\n", 0, match.start()) + 1, "the XML is malformed: <! is out of place")
        start = match.end()
    plain.write(view[start:])
    return plain.getvalue()
