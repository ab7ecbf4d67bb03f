"""Nearly all of an RDF/XML file is plain statements about named classes, and annotations on those.

Matching them is several times as fast as making triples of them. An element of any other shape is left to the parser.
"""

import re
from html import unescape

from rama_obo.identifiers import OWL, RDF, RDFS
from rama_obo.readers.document import Document, LineCounter, Memo, Text
from rama_obo.readers.vocabulary import FIELDS, UNUSED
from rama_obo.readers.xml_text import pattern

Links = dict[tuple[str, str, bool], int]  # by the IRIs of child and parent and whether that is a genus, the line

_PREFIXES = {b"rdf": RDF, b"rdfs": RDFS, b"owl": OWL}  # as the patterns take them
_NAMESPACE = re.compile(rb"""\sxmlns:([\w.-]+)\s*=\s*["']([^"']*)""")
_TAG = re.compile(rb"""<(/?)[^<>"']*(?:(?:"[^"<]*"|'[^'<]*')[^<>"']*)*>""")
_PARTS = {
    b"RESTRICTION": rb"<owl:Restriction>~<owl:onProperty RESOURCE <owl:someValuesFrom RESOURCE </owl:Restriction>~",
    b"RESOURCE": rb'\ rdf:resource="[^"]*"/>~',
    b"LITERAL": rb'(?:>|\ (?:rdf:datatype|xml:lang)="[^"]*">)[^<]*</',
    b"TEXT": rb"[^<&]*(?:&(?:amp|lt|gt|quot|apos);[^<&]*)*",
    b"IRI": rb'https?://[^"&]*',
    b"UNUSED": UNUSED,
    b"~": rb"\s*",
}

# Each passes over what rama-obo has no use for, and then takes the next element if that has a usual shape.
_NODE = pattern(
    rb"""~(?:<owl:Axiom>~<owl:annotatedSource RESOURCE <owl:annotatedProperty\ rdf:resource="[^"]*(?<!subClassOf)"/>~
        (?:<[\w:]+(?:LITERAL [^>]*>~|RESOURCE))*</owl:Axiom>~)*
    (?P<opening><owl:Class\ rdf:about="(?P<iri>IRI)"(?P<empty>/)?>)?""",
    _PARTS,
)
_STATEMENT = pattern(
    rb"""~(?:<UNUSED(?:LITERAL oboInOwl:[^>]*>~|RESOURCE)|<rdfs:subClassOf>~RESTRICTION</rdfs:subClassOf>~)*
    (?:(?P<closing></owl:Class>)
      | <rdfs:subClassOf\ rdf:resource="(?P<parent>IRI)"/>
      | <(?!rdf:|rdfs:subClassOf|owl:(?!deprecated))(?P<property>\w+:\w+)
        (?:(?:\ xml:lang="(?P<language>[a-z-]*)"|\ rdf:datatype="[^"]*"|)>(?P<text>TEXT)</(?P=property)>
          | \ rdf:resource="(?P<target>IRI)"/>)
      | <owl:equivalentClass>~<owl:Class>~<owl:intersectionOf\ rdf:parseType="Collection">~
        <rdf:Description\ rdf:about="(?P<genus>IRI)"/>~(?:RESTRICTION)*
        </owl:intersectionOf>~</owl:Class>~</owl:equivalentClass>
      |)""",
    _PARTS,
)


class Shortcut:
    """Puts the usual classes and their texts into the document, and gathers their `links`."""

    def __init__(self, xml: bytes, document: Document) -> None:
        self.links: Links = {}
        self._xml = xml
        self._document = document
        self._lines = LineCounter(xml)
        self._namespaces: dict[bytes, str] = {}
        self._fields = Memo(self._field)
        self._rest: list[bytes] = []
        self._rest_line = 1  # on which it ends

    def take(self) -> bytes:
        """Returns the XML that is left for the parser, in which no line has moved."""
        root = _TAG.search(self._xml)
        if not root or not self._read_root(root[0]):
            return self._xml
        at = self._leave(0, root.end())
        while at < len(self._xml) and (node := _NODE.match(self._xml, at)):
            at = self._take_class(node) if node.lastgroup else self._leave_element(node.end())
        return b"".join(self._rest)

    def _read_root(self, tag: bytes) -> bool:
        """Whether it gives texts no language, and OWL's namespaces their usual prefixes and no others."""
        self._namespaces = {prefix: iri.decode() for prefix, iri in _NAMESPACE.findall(tag)}
        standard = {prefix: iri for prefix, iri in self._namespaces.items() if iri in _PREFIXES.values()}
        return standard == _PREFIXES and b"xml:lang" not in tag

    def _take_class(self, node: re.Match[bytes]) -> int:
        """Returns where its element ends. From its first unusual statement on, it is left to the parser."""
        xml, document, fields = self._xml, self._document, self._fields
        iri, at, line = node["iri"].decode(), node.end(), self._lines.at(node.start("opening"))
        document.declare(term_id := document.ids[iri], line)
        for statement in () if node["empty"] else _STATEMENT.finditer(xml, at):
            kind = statement.lastgroup
            if kind == "text" or kind == "target":
                if (texts := fields[statement["property"]]) is not None:
                    language = statement["language"]
                    texts[term_id].append((unescape(statement[kind].decode()), language.decode() if language else ""))
            elif kind == "closing":
                return statement.end()
            elif kind:
                link = iri, statement[kind].decode(), kind == "genus"
                self.links.setdefault(link, self._lines.at(statement.start(kind)))
            else:
                self._append(node["opening"], line)
                return self._leave_element(statement.end(), depth=1)
        return at

    def _field(self, name: bytes) -> dict[str, list[Text]] | None:
        prefix, _, local = name.partition(b":")
        if prefix not in self._namespaces:
            raise SyntaxError(f"the prefix {prefix.decode()}: is not declared")
        return self._document.fields.get(FIELDS.get(self._namespaces[prefix] + local.decode(), ""))

    def _leave_element(self, start: int, depth: int = 0) -> int:
        """Leave the rest of a top-level element to the parser or, where there is none, all that follows."""
        for tag in _TAG.finditer(self._xml, start):
            depth += -1 if tag[1] else not tag[0].endswith(b"/>")
            if depth <= 0:
                return self._leave(start, len(self._xml) if depth else tag.end())
        return self._leave(start, len(self._xml))

    def _leave(self, start: int, end: int) -> int:
        self._append(self._xml[start:end], self._lines.at(start))
        return end

    def _append(self, xml: bytes, line: int) -> None:
        self._rest.append(b"\n" * (line - self._rest_line) + xml)
        self._rest_line = line + xml.count(b"\n")
