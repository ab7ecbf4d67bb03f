"""OWL in RDF triples, whatever their syntax. A node is its IRI, or starts with `_:` if it is blank."""

from collections import defaultdict

from rama_obo.identifiers import OWL, RDFS
from rama_obo.ontology import Annotation
from rama_obo.readers.document import Document, Memo, literal
from rama_obo.readers.rdf_axioms import (
    ALL_DISJOINT,
    BUILT_IN,
    PREDICATE,
    ROLES,
    SOURCE,
    SUBCLASS_OF,
    TARGET,
    TYPE,
    AxiomAnnotations,
    Axioms,
    Link,
)

_BUILT_IN_ANNOTATIONS = {
    *(RDFS + name for name in ("label", "comment", "seeAlso", "isDefinedBy")),
    *(OWL + name for name in ("deprecated", "versionInfo", "priorVersion")),
}


class Graph:
    """Passes annotations straight on to the document, and keeps the triples of axioms until `finish`."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.lines: dict[str, int] = {}  # where a node is described, if the parser knows
        self._links: dict[str, list[Link]] = defaultdict(list)  # by predicate
        self._is_logical = Memo[str, bool](lambda iri: iri.startswith(BUILT_IN) and iri not in _BUILT_IN_ANNOTATIONS)
        self._notes: dict[str, list[Annotation]] = defaultdict(list)  # by blank node, as it may annotate a SubClassOf
        self._other_axiom = ""  # the latest blank node that is known not to

    def add_text(self, subject: str, predicate: str, value: str, language: str, datatype: str) -> None:
        if subject == self._other_axiom:
            if predicate != TARGET:
                self.document.properties.add(predicate)
        elif not subject.startswith("_:"):
            self.document.annotate(self.document.ids[subject], predicate, value, language, datatype)
        elif predicate == TARGET or not self._is_logical[predicate]:
            self._notes[subject].append(literal(predicate, value, language, datatype))

    def add_link(self, subject: str, predicate: str, target: str, line: int = 0) -> None:
        if predicate in ROLES:
            self._add_role(subject, predicate, target)
        elif self._is_logical[predicate]:
            if predicate != TYPE or not subject.startswith("_:") or target == ALL_DISJOINT:
                self._links[predicate].append((subject, target, line))
        elif subject.startswith("_:") and subject != self._other_axiom:
            self._notes[subject].append(Annotation(predicate, "_:" if target.startswith("_:") else target, is_iri=True))
        elif subject.startswith("_:") or target.startswith("_:"):
            self.document.properties.add(predicate)
        else:
            self.document.annotate(self.document.ids[subject], predicate, target, is_iri=True)

    def _add_role(self, node: str, role: str, target: str) -> None:
        """Most blank nodes of a release annotate an annotation assertion, and would only fill the memory."""
        if node == self._other_axiom:
            return
        notes = self._notes[node]
        is_about_entity = len(notes) == 1 and notes[0].property == SOURCE and not notes[0].value.startswith("_:")
        if is_about_entity and role == PREDICATE and target != SUBCLASS_OF:
            self._other_axiom = node
            del self._notes[node]
        else:
            notes.append(Annotation(role, target, is_iri=True))

    def finish(self) -> None:
        Axioms(self._links, self.lines, AxiomAnnotations(self._notes, self.document), self.document).add()
