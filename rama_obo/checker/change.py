"""An ontology beside its base: what is new in it."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

from rama_obo.checker.findings import Finding, Kind, Severity
from rama_obo.ontology import Edge, Ontology, Term
from rama_obo.placement.hierarchy import Hierarchy


class Change:
    """With no base it is an audit, in which all of the ontology's own terms count as new."""

    def __init__(self, head: Ontology, base: Ontology | None) -> None:
        self.head, self.base = head, base or Ontology([])
        self.is_audit = base is None
        self.teacher = head if base is None else base  # what the models learn from
        self.now, self.before = Hierarchy(head), Hierarchy(self.base)

    @cached_property
    def terms(self) -> list[Term]:
        """The live terms that can be put right in the main file."""
        own = [term for term in self.head.live if not term.from_import]
        return [term for term in own if not self.head.is_imported(term.id)] if self.is_audit else own

    def is_new(self, term_id: str) -> bool:
        return not is_live(self.base, term_id)

    def is_new_edge(self, term_id: str, parent: str) -> bool:
        return self.is_new(term_id) or parent not in self.base.parents(term_id)

    def edges(self) -> Iterator[tuple[Term, str]]:
        return ((term, parent) for term in self.terms for parent in term.parents)

    def statements(self, term: Term, parent: str) -> list[Edge]:
        """Where the main file states this parent, with an is_a before a logical definition."""
        owners = self.head.alt_id_owners
        found = (edge for edge in term.edges if parent in (edge.parent, owners.get(edge.parent)))
        return sorted(found, key=lambda edge: edge.genus)

    def name(self, term_id: str) -> str:
        label = self.head.label(term_id) or self.base.label(term_id)
        return f"{term_id} ({label})" if label else term_id

    def finding(self, kind: Kind, severity: Severity, term: Term, says: str, parent: str = "", **more: Any) -> Finding:
        """A finding on the line that states `parent`, or else on the term's."""
        line = next((edge.line for edge in self.statements(term, parent) if edge.line), term.line)
        file = str(self.head.source.path or "")
        return Finding(kind, severity, term.id, term.label, f"{self.name(term.id)} {says}", file, line, parent, **more)


def is_live(ontology: Ontology, term_id: str) -> bool:
    return term_id in ontology and not ontology[term_id].obsolete
