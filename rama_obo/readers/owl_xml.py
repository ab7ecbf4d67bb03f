"""OWL/XML."""

import re
from html import unescape
from operator import add

from rama_obo import limits
from rama_obo.identifiers import OWL, is_iri
from rama_obo.readers import xml_text
from rama_obo.readers.axioms import Literal, Node, add_axiom, expand
from rama_obo.readers.document import Document, Memo
from rama_obo.readers.vocabulary import FIELDS, XML

# Most of a file is annotation assertions. Taking out those of the usual shape first halves the time.
_USUAL_ASSERTION = re.compile(
    r"""(<AnnotationAssertion>[^<]*
    (?:<Annotation>[^<]*<[^<]*<[^<]*</[^<]*</Annotation>[^<]*)*
    <AnnotationProperty\ (abbreviatedIRI|IRI)="([\w:/\#.-]*)"/>[^<]*
    <(AbbreviatedIRI|IRI)>([^<]*)</[^<]*
    <(Literal|AbbreviatedIRI|IRI)(?:\ xml:lang="([\w-]*)"|\ datatypeIRI="[^"<]*")*>([^<]*)</[^<]*
    </AnnotationAssertion>)""",
    re.VERBOSE | re.ASCII,
)


def read(content: bytes, document: Document) -> None:
    parts = _USUAL_ASSERTION.split(xml_text.plain_xml(content, document))
    rest, taken_out, *columns = (parts[i :: _USUAL_ASSERTION.groups + 1] for i in range(_USUAL_ASSERTION.groups + 1))
    line_ends = [assertion.count("\n") * "\n" for assertion in taken_out]
    reader = _Reader(document)
    iris = reader.iris
    try:
        xml_text.run(reader.parser, "".join(map(add, rest, [*line_ends, ""])), document)
        for property_form, name, subject_form, subject, value_form, language, value in zip(*columns, strict=True):
            if field := FIELDS.get(iris[property_form][name]):
                term_id, text = document.ids[iris[subject_form][unescape(subject)]], unescape(value)
                text = text if value_form == "Literal" else iris[value_form][text]
                document.fields[field][term_id].append((text, language or ""))
    except KeyError as error:
        raise document.error(0, f"the prefix {error.args[0]}: is not declared") from error
    except ValueError as error:
        raise document.error(0, "the XML is malformed: a character reference is too long") from error


class _Reader:
    """Builds each axiom's tree, in which an entity is just its IRI unless it is being declared."""

    def __init__(self, document: Document) -> None:
        self.document = document
        abbreviated = Memo(lambda name: expand(name.strip(), document))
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
