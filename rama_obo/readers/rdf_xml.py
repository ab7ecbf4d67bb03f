"""RDF/XML, as leniently as OWLAPI reads it: published files have names and attributes that RDF parsers refuse."""

from itertools import count
from urllib.parse import urljoin

from rama_obo.identifiers import RDF
from rama_obo.readers.document import Document
from rama_obo.readers.rdf import Graph
from rama_obo.readers.rdf_axioms import FIRST, REST, TYPE
from rama_obo.readers.vocabulary import XML, XML_BASE, XML_LANG
from rama_obo.readers.xml_reader import ABSOLUTE, XmlReader

_ABOUT, _ID, _NODE_ID, _RESOURCE = RDF + "about", RDF + "ID", RDF + "nodeID", RDF + "resource"
_DATATYPE, _PARSE_TYPE, _XML_LITERAL = RDF + "datatype", RDF + "parseType", RDF + "XMLLiteral"
_ROOT, _DESCRIPTION = RDF + "RDF", RDF + "Description"

# What an open element holds. A VALUE is text until a node turns up; of MARKUP, the text is kept without its tags.
_NODES, _PROPERTIES, _VALUE, _MEMBERS, _MARKUP, _INNER_MARKUP = range(6)
# That; the subject and predicate of the triple that its content ends; and the base, language and datatype in force.
_Element = tuple[int, str, str, str, str, str]


def read(content: bytes, document: Document) -> None:
    reader = _Reader(document)
    reader.read(content)
    reader.graph.finish()


class _Reader(XmlReader):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.graph = Graph(document)
        self.blanks = map("_: {}".format, count())  # the space keeps them apart from those that the file names
        self.stack: list[_Element] = [(_NODES, "", "", document.base, "", "")]
        self.parser.StartNamespaceDeclHandler = self._declare_prefix

    def _declare_prefix(self, prefix: str | None, namespace: str | None) -> None:
        self.document.prefixes.setdefault(prefix or "", self.document.checked(namespace or ""))

    def enter(self, name: str, attributes: dict[str, str]) -> None:
        holds, subject, _, base, language, _ = self.stack[-1]
        if holds >= _MARKUP:
            self.stack.append((_INNER_MARKUP, "", "", "", "", ""))
            return
        if attributes:
            language = attributes.pop(XML_LANG, language)
            if XML_BASE in attributes:
                base = self.document.checked(_resolve(attributes[XML_BASE], base).partition("#")[0])
        if holds == _PROPERTIES and not attributes:
            self.stack.append((_VALUE, subject, name, base, language, ""))
        elif holds == _PROPERTIES:
            self.stack.append(self._property(subject, name, attributes, base, language))
        elif name == _ROOT:
            self.stack.append((_NODES, "", "", base, language, ""))
        else:
            self.stack.append((_PROPERTIES, self._node(name, attributes, base, language), "", base, language, ""))
        self.text.clear()

    def leave(self, name: str) -> None:
        holds, subject, predicate, _, language, datatype = self.stack.pop()
        if holds in (_VALUE, _MARKUP):
            self.graph.add_text(subject, predicate, "".join(self.text), language, datatype)

    def _node(self, name: str, attributes: dict[str, str], base: str, language: str) -> str:
        holds, subject, predicate, *scope = self.stack[-1]
        line = self.parser.CurrentLineNumber
        if holds == _VALUE and (":" not in name or "".join(self.text).strip()):
            raise self.document.error(line, 'the RDF/XML is malformed: tags in a text need rdf:parseType="Literal"')
        if _ID in attributes:
            attributes[_ABOUT] = "#" + attributes[_ID]
        node = self._described(attributes, _ABOUT, base, language)
        if name != _DESCRIPTION:
            self.graph.add_link(node, TYPE, name, line)
        if holds == _MEMBERS:
            cell = next(self.blanks)
            self.graph.add_link(subject, predicate, cell, line)
            self.graph.add_link(cell, FIRST, node, line)
            self.stack[-1] = (_MEMBERS, cell, REST, scope[0], scope[1], "")
        elif subject:
            self.graph.add_link(subject, predicate, node, line)
            self.stack[-1] = (_NODES, subject, predicate, scope[0], scope[1], "")
        elif not node.startswith("_:"):
            self.graph.lines.setdefault(node, line)
        return node

    def _property(self, subject: str, name: str, attributes: dict[str, str], base: str, language: str) -> _Element:
        parse_type, datatype = attributes.get(_PARSE_TYPE), attributes.get(_DATATYPE)
        if _RESOURCE in attributes or _NODE_ID in attributes or parse_type == "Resource":
            node = self._described(attributes, _RESOURCE, base, language)
            self.graph.add_link(subject, name, node, self.parser.CurrentLineNumber)
            return _PROPERTIES, node, "", base, language, ""
        if parse_type == "Collection":
            return _MEMBERS, subject, name, base, language, ""
        if parse_type or datatype == _XML_LITERAL:
            return _MARKUP, subject, name, base, "", _XML_LITERAL
        return _VALUE, subject, name, base, "" if datatype else language, datatype or ""

    def _described(self, attributes: dict[str, str], key: str, base: str, language: str) -> str:
        """The node that the attribute `key` names, or else a blank one. Other attributes are triples about it."""
        if key in attributes:
            node = _resolve(attributes.pop(key), base)
        else:
            node = "_:" + attributes[_NODE_ID].replace(" ", "%20") if _NODE_ID in attributes else next(self.blanks)
        for name, value in attributes.items():
            if name == TYPE:
                self.graph.add_link(node, TYPE, _resolve(value, base), self.parser.CurrentLineNumber)
            elif ":" in name and not name.startswith((RDF, XML)):
                self.graph.add_text(node, name, value, language, "")
        return node


def _resolve(reference: str, base: str) -> str:
    if " " in reference:
        reference = reference.strip().replace(" ", "%20")
    if ABSOLUTE.match(reference):
        return reference
    path, mark, fragment = reference.partition("#")
    return (urljoin(base, path) if path else base) + mark + fragment
