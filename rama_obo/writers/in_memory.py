"""Making the accepted changes in a pronto or owlready2 ontology."""

import sys
import types
from typing import Any

from rama_obo.errors import RamaError, warn
from rama_obo.identifiers import iri_to_id, to_iri
from rama_obo.ontology import ROOT, Annotation
from rama_obo.patch import Patch
from rama_obo.writers.annotations import COMMENT, DEFINITION, LABEL, SYNONYM_SCOPES, XREF, CellReader, Statement


def apply(patch: Patch, target: object) -> None:
    """Nothing is changed unless everything can be."""
    editor = _editor(target)
    new = {addition.id: addition.term for addition in patch.additions if addition.term}
    edges = [(addition.id, parent.id) for addition in patch.additions for parent in addition.parents] + list(
        patch.moves
    )
    for term_id in dict.fromkeys(term_id for edge in edges for term_id in edge if term_id != ROOT):
        if (editor.find(term_id) is None) != (term_id in new):
            raise RamaError(f"the ontology to change {'already has' if term_id in new else 'lacks'} {term_id}")
    reader = CellReader(patch.ontology)
    for term_id, term in new.items():
        editor.create(term_id, reader.statements(term))
    for child, parent in edges:
        if parent != ROOT:
            editor.link(editor.find(child), editor.find(parent))
    for child, edge in patch.removals:
        editor.unlink(editor.find(child), editor.find(edge.parent))


def _editor(target: object) -> "_Pronto | _Owlready":
    for library, editor in (("pronto", _Pronto), ("owlready2", _Owlready)):
        if library in sys.modules and isinstance(target, sys.modules[library].Ontology):
            return editor(target)
    raise RamaError(f"suggestions are applied to a pronto or owlready2 ontology, not to a {type(target).__name__}")


class _Pronto:
    def __init__(self, ontology: Any) -> None:
        self.ontology = ontology

    def find(self, term_id: str) -> Any:
        try:
            return self.ontology.get_term(term_id)
        except KeyError:
            return None

    def create(self, term_id: str, statements: list[Statement]) -> None:
        import pronto

        term = self.ontology.create_term(term_id)
        for annotation, annotations in statements:
            iri, text = annotation.property, annotation.value
            sources = [xref for each in annotations if each.property == XREF and (xref := self._xref(each.value))]
            if iri == LABEL and term.name is None:
                term.name = text
            elif iri == DEFINITION and term.definition is None:
                term.definition = pronto.Definition(text, sources)
            elif iri == COMMENT and term.comment is None:
                term.comment = text
            elif iri in SYNONYM_SCOPES:
                term.add_synonym(text, SYNONYM_SCOPES[iri].upper(), xrefs=sources)
            elif iri == XREF and (xref := self._xref(text)):
                term.xrefs |= {xref}
            elif annotation.is_iri:
                term.annotations |= {pronto.ResourcePropertyValue(iri_to_id(iri), iri_to_id(text))}
            else:
                term.annotations |= {pronto.LiteralPropertyValue(iri_to_id(iri), text)}

    def _xref(self, text: str) -> Any:
        """pronto takes only identifiers for cross-references."""
        import pronto

        try:
            return pronto.Xref(text.strip())
        except ValueError:
            warn(f"pronto cannot hold {text!r} as a cross-reference")
            return None

    def link(self, child: Any, parent: Any) -> None:
        child.superclasses().add(parent)

    def unlink(self, child: Any, parent: Any) -> None:
        if parent in child.superclasses(distance=1, with_self=False).to_set():
            child.superclasses().remove(parent)


class _Owlready:
    def __init__(self, ontology: Any) -> None:
        import owlready2

        self.owl = owlready2
        self.ontology = ontology

    def find(self, term_id: str) -> Any:
        return self.ontology.world[to_iri(term_id)]

    def create(self, term_id: str, statements: list[Statement]) -> None:
        term = self._declare(to_iri(term_id), self.owl.Thing)
        for annotation, annotations in statements:
            owl_property, value = self._property(annotation), self._value(annotation)
            owl_property[term].append(value)
            for each in annotations:
                self._property(each)[term, owl_property, value].append(self._value(each))

    def _declare(self, iri: str, kind: Any) -> Any:
        cut = max(map(iri.rfind, "#/:")) + 1
        with self.ontology.get_namespace(iri[:cut]):
            return types.new_class(iri[cut:], (kind,))

    def _property(self, annotation: Annotation) -> Any:
        known = self.ontology.world[annotation.property]
        return self._declare(annotation.property, self.owl.AnnotationProperty) if known is None else known

    def _value(self, annotation: Annotation) -> Any:
        return self.owl.locstr(annotation.value, annotation.language) if annotation.language else annotation.value

    def link(self, child: Any, parent: Any) -> None:
        with self.ontology:
            child.is_a.append(parent)
            if self.owl.Thing in child.is_a:
                child.is_a.remove(self.owl.Thing)

    def unlink(self, child: Any, parent: Any) -> None:
        if parent in child.is_a:
            child.is_a.remove(parent)
