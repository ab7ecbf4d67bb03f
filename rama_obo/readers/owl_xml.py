"""OWL/XML."""

import re
from html import unescape

from rama_obo import limits
from rama_obo.identifiers import OWL, is_iri
from rama_obo.ontology import Edge
from rama_obo.readers import xml_text
from rama_obo.readers.axioms import Literal, Node, add_axiom, expand
from rama_obo.readers.document import Document, LineCounter, Memo
from rama_obo.readers.vocabulary import FIELDS, XML

# Nearly all of a file is axioms of a few shapes. Matching those whole is three times as fast as parsing them.
_USUAL_AXIOM = re.compile(
    rb"""<(?:AnnotationAssertion>[^<]*(?:<Annotation>[^<]*<[^<]*<[^<]*</[^<]*</Annotation>[^<]*)*
        <AnnotationProperty\ (?P<property>REFERENCE)/>[^<]*<(?P<subject>(?:Abbreviated)?IRI>[^<]*)</[^<]*
        <(?:Literal(?:\ xml:lang="(?P<language>[\w-]*)"|\ datatypeIRI="[^"<]*")*>(?P<text>[^<]*)
          |(?P<target>(?:Abbreviated)?IRI>[^<]*))</[^<]*</AnnotationAssertion
    | Declaration>[^<]*<Class\ (?P<declared>REFERENCE)/>[^<]*</Declaration
    | SubClassOf>[^<]*<Class\ (?P<child>REFERENCE)/>[^<]*
        (?:<Class\ (?P<parent>REFERENCE)/>|<ObjectSomeValuesFrom>[^<]*<[^<]*<Class[^<]*</ObjectSomeValuesFrom>)
        [^<]*</SubClassOf
    )>[^<]*""".replace(b"REFERENCE", rb'(?:abbreviated)?IRI="[^"<]*"'),
    re.VERBOSE,
)
_FORM_END = re.compile('="|>')


def read(content: bytes, document: Document) -> None:
    xml = xml_text.plain_xml(content, document)
    reader = _Reader(xml, document)
    try:
        reader.read()
    except KeyError as error:
        raise document.error(0, f"the prefix {error.args[0]}: is not declared") from error
    except ValueError as error:
        raise document.error(0, "the XML is malformed: some text is neither UTF-8 nor escaped properly") from error
    finally:
        vars(reader).clear()  # it refers to itself, and would hold the file in memory until the next collection


class _Reader:
    """Parses each unusual axiom into a tree, in which an entity is just its IRI unless it is being declared."""

    def __init__(self, xml: bytes, document: Document) -> None:
        self.xml = xml
        self.document = document
        self.lines = LineCounter(xml)
        self.references = Memo(self._reference)
        abbreviated = Memo[str, str](lambda name: expand(name.strip(), document))
        self.iris = {"IRI": Memo(self._resolve), "abbreviatedIRI": abbreviated, "AbbreviatedIRI": abbreviated}
        self.base = document.base
        self.line = 0
        self.stack: list[Node] = []
        self.attributes: dict[str, str] = {}  # of the element entered last
        self.text: list[str] = []  # since then
        self.parser = xml_text.create_parser()
        self.parser.StartElementHandler = self._enter
        self.parser.EndElementHandler = self._leave
        self.parser.CharacterDataHandler = self.text.append

    def read(self) -> None:
        parsed = 0  # the offset up to which the parser has seen the XML, or the usual axioms stood
        parser_line = 1
        for axiom in _USUAL_AXIOM.finditer(self.xml):
            if axiom.start() > parsed:
                parser_line = self._parse(parsed, axiom.start(), parser_line)
            parsed = axiom.end()
            self._add_usual(axiom)
        self._parse(parsed, len(self.xml), parser_line)

    def _parse(self, start: int, end: int, parser_line: int) -> int:
        """Line ends stand in for what the parser skipped. Returns the line that it is on then."""
        xml = b"\n" * (self.lines.at(start) - parser_line) + self.xml[start:end]
        xml_text.run(self.parser, xml, self.document, is_last=end == len(self.xml))
        return self.lines.at(end)

    def _add_usual(self, axiom: re.Match[bytes]) -> None:
        document, iris, kind = self.document, self.references, axiom.lastgroup
        if kind == "text" or kind == "target":
            if field := FIELDS.get(iris[axiom["property"]]):
                value = unescape(axiom["text"].decode()) if kind == "text" else iris[axiom["target"]]
                language = (axiom["language"] or b"").decode()
                document.fields[field][document.ids[iris[axiom["subject"]]]].append((value, language))
        elif kind == "parent":
            edge = Edge(document.ids[iris[axiom["parent"]]], self.lines.at(axiom.start()))
            document.add_parent(document.ids[iris[axiom["child"]]], edge)
        else:
            document.declare(document.ids[iris[axiom["declared"] or axiom["child"]]], self.lines.at(axiom.start()))

    def _reference(self, markup: bytes) -> str:
        """The IRI in `IRI="..."`, `IRI>...` and their abbreviated forms."""
        form, reference = _FORM_END.split(markup.decode().removesuffix('"'), maxsplit=1)
        return self.iris[form][unescape(reference)]

    def _enter(self, name: str, attributes: dict[str, str]) -> None:
        self.stack.append([name.removeprefix(OWL)])
        self.attributes = attributes
        self.text.clear()
        if len(self.stack) == 1:
            self.document.iri = attributes.get("ontologyIRI", "")
            self.base = attributes.get(XML + "base", self.document.iri or self.base)
        elif len(self.stack) == 2:
            self.line = self.parser.CurrentLineNumber
        elif len(self.stack) > limits.MAX_NESTING:
            limits.enforce(len(self.stack), limits.MAX_NESTING, "levels of nesting", self.document.name)

    def _leave(self, _: str) -> None:
        node = self.stack.pop()
        if len(self.stack) > 1:
            self.stack[-1].append(node if len(node) > 1 else self._leaf(node[0]))
        elif node[0] == "Prefix":
            self.document.prefixes[self.attributes.get("name", "")] = self.attributes.get("IRI", "")
        elif node[0] == "Import":
            self.document.imports.append("".join(self.text).strip())
        else:
            add_axiom(self.document, node, self.line)

    def _leaf(self, name: str) -> Node | Literal | str:
        attributes = self.attributes
        if name == "Literal":
            return Literal("".join(self.text), attributes.get("datatypeIRI", ""), attributes.get(XML + "lang", ""))
        if name in self.iris:
            return self.iris[name]["".join(self.text)]
        form = "IRI" if "IRI" in attributes else "abbreviatedIRI"
        if form not in attributes:
            return [name]
        iri = self.iris[form][attributes[form]]
        return [name, iri] if self.stack[-1][0] == "Declaration" else iri

    def _resolve(self, reference: str) -> str:
        """OWLAPI writes an IRI as what follows the base, and reads it back by joining the two."""
        reference = reference.strip()
        return reference if is_iri(reference) else self.base + reference
