"""OWL/XML."""

from rama_obo.identifiers import OWL
from rama_obo.plumbing import limits
from rama_obo.readers.axioms import Literal, Node, add_axiom, expand
from rama_obo.readers.document import Document, Memo
from rama_obo.readers.vocabulary import XML_BASE, XML_LANG
from rama_obo.readers.xml_reader import ABSOLUTE, XmlReader


def read(content: bytes, document: Document) -> None:
    _Reader(document).read(content)


class _Reader(XmlReader):
    """Parses each axiom into a tree, in which an entity is just its IRI unless it is being declared."""

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.names = Memo[str, str](lambda name: name.removeprefix(OWL))
        self.expanded = Memo[str, str](lambda name: expand(name.strip(), document))
        self.resolved = _resolver(document, document.base)
        self.line = 0
        self.stack: list[Node] = []
        self.attributes: dict[str, str] = {}  # of the element entered last

    def enter(self, name: str, attributes: dict[str, str]) -> None:
        self.stack.append([self.names[name]])
        self.attributes = attributes
        self.text.clear()
        if (depth := len(self.stack)) == 2:
            self.line = self.parser.CurrentLineNumber
        elif depth == 1:
            self.document.iri = attributes.get("ontologyIRI", "")
            self.resolved = _resolver(self.document, attributes.get(XML_BASE, self.document.iri or self.document.base))
        elif depth > limits.MAX_NESTING:
            limits.enforce(depth, limits.MAX_NESTING, "levels of nesting", self.document.name)

    def leave(self, name: str) -> None:
        stack = self.stack
        node = stack.pop()
        if len(stack) > 1:
            stack[-1].append(node if len(node) > 1 else self._leaf(node[0]))
        elif node[0] == "Prefix":
            self.document.prefixes[self.attributes.get("name", "")] = self.attributes.get("IRI", "")
        elif node[0] == "Import":
            self.document.imports.append("".join(self.text).strip())
        else:
            add_axiom(self.document, node, self.line)

    def _leaf(self, name: str) -> Node | Literal | str:
        attributes = self.attributes
        if name == "Literal":
            return Literal("".join(self.text), attributes.get(XML_LANG, ""), attributes.get("datatypeIRI", ""))
        if "abbreviatedIRI" in attributes:
            iri = self.expanded[attributes["abbreviatedIRI"]]
        elif "IRI" in attributes:
            iri = self.resolved[attributes["IRI"]]
        elif name == "AbbreviatedIRI":
            iri = self.expanded["".join(self.text)]
        elif name == "IRI":
            iri = self.resolved["".join(self.text)]
        else:
            return [name]
        return [name, iri] if self.stack[-1][0] == "Declaration" else iri


def _resolver(document: Document, base: str) -> Memo[str, str]:
    """OWLAPI writes an IRI as what follows the base, and reads it back by joining the two."""
    return Memo(lambda text: text.strip() if ABSOLUTE.match(text.strip()) else document.checked(base + text.strip()))
