"""OWL/XML."""

import re
from html import unescape

from rama_obo.identifiers import OWL, is_iri
from rama_obo.ontology import Edge
from rama_obo.plumbing import limits
from rama_obo.readers import xml_text
from rama_obo.readers.axioms import Literal, Node, add_axiom, expand
from rama_obo.readers.document import Document, LineCounter, Memo
from rama_obo.readers.vocabulary import FIELDS, UNUSED, XML

# Nearly all of a file is axioms of a few shapes. Matching those whole is three times as fast as parsing them.
# A match also takes in the axioms of no use that follow.
_USUAL_AXIOM = xml_text.pattern(
    rb"""<(?:AnnotationAssertion>~(?:<Annotation>~<[^<]*<[^<]*</[^<]*</Annotation>~)*
        <AnnotationProperty\ (?P<property>REFERENCE)/>~<(?P<subject>IRI_TEXT)</[^<]*
        <(?:Literal(?:\ xml:lang="(?P<language>[\w-]*)"|\ datatypeIRI="[^"<]*"|)>(?P<text>[^<]*)|(?P<target>IRI_TEXT))
        </[^<]*</AnnotationAssertion
    | Declaration>~<Class\ (?P<declared>REFERENCE)/>~</Declaration
    | SubClassOf>~<Class\ (?P<child>REFERENCE)/>~(?:<Class\ (?P<parent>REFERENCE)/>~|RESTRICTION)</SubClassOf
    | EquivalentClasses>~<Class\ (?P<defined>REFERENCE)/>~<ObjectIntersectionOf>~
        <Class\ (?P<genus>REFERENCE)/>~(?:RESTRICTION)*</ObjectIntersectionOf>~</EquivalentClasses
    )>~
    (?:<AnnotationAssertion>~<AnnotationProperty\ abbreviatedIRI="UNUSED"/>~<[^<]*</[^<]*<[^<]*</[^<]*
        </AnnotationAssertion>~
    | <DisjointClasses>~<Class[^<]*<Class[^<]*</DisjointClasses>~
    | <SubObjectPropertyOf>~<[^<]*<[^<]*</SubObjectPropertyOf>~)*""",
    {
        b"RESTRICTION": rb"<ObjectSomeValuesFrom>~<[^<]*<Class[^<]*</ObjectSomeValuesFrom>~",
        b"REFERENCE": rb'(?:abbreviated|)IRI="[^"]*"',
        b"IRI_TEXT": rb"(?:Abbreviated|)IRI>[^<]*",
        b"UNUSED": UNUSED,
        b"~": rb"[^<]*",
    },
)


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
        self.ids = Memo[bytes, str](lambda markup: document.ids[self._reference(markup)])
        self.fields = Memo[bytes, str | None](lambda markup: FIELDS.get(self._reference(markup)))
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
        document, ids, kind = self.document, self.ids, axiom.lastgroup
        if kind == "text" or kind == "target":
            name, subject, language, text, target = axiom.groups()[:5]
            if field := self.fields[name]:
                value = self._reference(target) if target else unescape(text.decode())
                document.fields[field][ids[subject]].append((value, language.decode() if language else ""))
        elif kind == "parent" or kind == "genus":
            edge = Edge(ids[axiom[kind]], self.lines.at(axiom.start()), (), kind == "genus")
            document.add_parent(ids[axiom["child"] or axiom["defined"]], edge)
        elif (term_id := ids[axiom["declared"] or axiom["child"]]) not in document.lines:
            document.declare(term_id, self.lines.at(axiom.start()))

    def _reference(self, markup: bytes) -> str:
        """The IRI in `IRI="..."`, `IRI>...` and their abbreviated forms."""
        start, _, rest = markup.decode().partition("IRI")
        reference = unescape(rest[1:] if rest[0] == ">" else rest[2:-1])
        return self.iris["abbreviatedIRI"][reference] if start else self._resolve(reference)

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
