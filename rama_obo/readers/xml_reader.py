"""XML, parsed by expat within the limits on entities. Nothing outside the file is read."""

import re
from xml.parsers import expat

from rama_obo.plumbing import limits
from rama_obo.readers.document import Document, decode

ABSOLUTE = re.compile(r"[A-Za-z][\w+.-]*:|_:")  # how a reference starts that needs no base

_DECLARATION = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?:<\?xml\s[^>]*>)?")
_OTHER_ENCODING = re.compile(rb"""<\?xml[^>]*\sencoding\s*=\s*["'](?!(?i:utf-8))([\w.-]+)""")
_REFERENCE = re.compile(rb"&(?!(?:amp|lt|gt|quot|apos);)([^\s&;#]+);")
_PARAMETER_REFERENCE = re.compile(r"%[^\s%;]+;")
_AWAITED_BYTES = 1000  # that an entity may stand for, if another uses it before it is declared


class XmlReader:
    """A subclass is told of each element. A name is a full IRI: the namespace and the local name joined."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.text: list[str] = []  # gathers until the subclass clears it
        self.parser = expat.ParserCreate("utf-8", namespace_separator="")
        self.parser.buffer_text = self.parser.specified_attributes = True
        self.parser.StartElementHandler = self.enter
        self.parser.EndElementHandler = self.leave
        self.parser.CharacterDataHandler = self.text.append

    def enter(self, name: str, attributes: dict[str, str]) -> None: ...

    def leave(self, name: str) -> None: ...

    def read(self, content: bytes) -> None:
        if declared := _OTHER_ENCODING.match(content):
            content = decode(content, self.document, declared[1].decode()).encode(errors="replace")
        _Entities(content, self.parser, self.document)
        declaration = _DECLARATION.match(content)  # which expat would refuse after a blank line
        assert declaration  # it may be empty
        try:
            self.parser.Parse(b"\n" * declaration[0].count(b"\n"))
            self.parser.Parse(memoryview(content)[declaration.end() :], True)
        except expat.ExpatError as error:
            problem = f"the XML is malformed: {expat.ErrorString(error.code)}"
            raise self.document.error(error.lineno, problem) from error
        except KeyError as error:
            problem = f"the prefix {error.args[0]}: is not declared"
            raise self.document.error(self.parser.CurrentLineNumber, problem) from error
        except ValueError as error:
            raise self.document.error(self.parser.CurrentLineNumber, f"an address is malformed: {error}") from error
        finally:
            del self.parser  # it refers to this reader, so both would stay in memory until the next collection


def root_of(content: bytes, document: Document) -> tuple[str, dict[str, str]]:
    """The name and the attributes of the first element."""
    try:
        _RootFinder(document).read(content)
    except _RootReachedError as root:
        return root.args
    raise AssertionError("expat refuses XML that has no element")


class _RootReachedError(Exception):
    """Stops expat."""


class _RootFinder(XmlReader):
    def enter(self, name: str, attributes: dict[str, str]) -> None:
        raise _RootReachedError(name, attributes)


class _Entities:
    """Measures what the entities of a DOCTYPE stand for, before expat expands any."""

    def __init__(self, xml: bytes, parser: expat.XMLParserType, document: Document) -> None:
        self.xml, self.document = xml, document
        self.sizes: dict[bytes, int] = {}
        self.awaited: set[bytes] = set()
        self.is_whole = True  # or else expat passes over an entity that it does not know
        parser.SetParamEntityParsing(expat.XML_PARAM_ENTITY_PARSING_ALWAYS)
        parser.StartDoctypeDeclHandler = self._start
        parser.EntityDeclHandler = self._declare
        parser.EndDoctypeDeclHandler = self._end

    def _start(self, _: str, system_id: str | None, *__: object) -> None:
        self.is_whole = not system_id

    def _declare(self, name: str, is_parameter: bool, value: str | None, *_: object) -> None:
        if value is None or is_parameter:
            self.is_whole = False
            if _PARAMETER_REFERENCE.search(value or ""):
                raise self.document.error(0, f"parameter XML entities that use others are not read: {name}")
            return
        others = _REFERENCE.findall(value.encode())
        self.awaited.update(other for other in others if other not in self.sizes)
        growth = sum(self.sizes.get(other, _AWAITED_BYTES) for other in others)
        limits.enforce(growth, limits.MAX_ENTITY_BYTES, "bytes in an XML entity from others", self.document.name)
        size = self.sizes[name.encode()] = len(value.encode()) + growth
        if name.encode() in self.awaited:
            limits.enforce(size, _AWAITED_BYTES, "bytes in an XML entity that is declared late", self.document.name)

    def _end(self) -> None:
        size = 0
        for reference in _REFERENCE.finditer(self.xml):
            if not self.is_whole and reference[1] not in self.sizes:
                line, name = self.xml.count(b"\n", 0, reference.start()) + 1, reference[1].decode(errors="replace")
                raise self.document.error(line, f"external XML entities are not read: {name}")
            size += self.sizes.get(reference[1], 0)
        limits.enforce(size, limits.expansion_limit(len(self.xml)), "bytes from XML entities", self.document.name)
