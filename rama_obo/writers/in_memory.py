"""Making the accepted changes in a pronto or owlready2 ontology."""

import sys
import types
from collections.abc import Sequence
from typing import Any

from rama_obo.errors import RamaError, warn
from rama_obo.identifiers import OWL, RDF, RDFS, XSD, iri_to_id, to_iri
from rama_obo.ontology import ROOT, Annotation
from rama_obo.values.patch import Patch
from rama_obo.writers.annotations import COMMENT, DEFINITION, LABEL, SYNONYM_SCOPES, XREF, CellReader, Statement


def apply(patch: Patch, target: object) -> None:
    """Nothing is changed unless everything can be."""
    editor = _editor(target)
    new = {addition.id: addition.term for addition in patch.additions if addition.term}
    reader = CellReader(patch.ontology)
    edges = [(each.id, parent.id, parent.cells) for each in patch.additions for parent in each.parents]
    edges += [(child, parent, ()) for child, parent in patch.moves]
    for term_id in dict.fromkeys(term_id for edge in edges for term_id in edge[:2] if term_id != ROOT):
        if (editor.find(term_id) is None) != (term_id in new):
            raise RamaError(f"the ontology to change {'already has' if term_id in new else 'lacks'} {term_id}")
    for term_id, term in new.items():
        editor.create(term_id, reader.statements(term))
    for child, parent, cells in edges:
        if parent != ROOT:
            editor.link(editor.find(child), editor.find(parent), reader.annotations(cells))
    for child, edge in patch.removals:
        editor.unlink(editor.find(child), editor.find(edge.parent))
    if reader.left_out:
        warn(f"these columns need ROBOT, and were not applied: {', '.join(map(repr, reader.left_out))}")


def _editor(target: object) -> "_Pronto | _Owlready":
    for library, editor in (("pronto", _Pronto), ("owlready2", _Owlready)):
        if library in sys.modules and isinstance(target, sys.modules[library].Ontology):
            return editor(target)
    raise RamaError(f"suggestions are applied to a pronto or owlready2 ontology, not to a {type(target).__name__}")


class _Pronto:
    def __init__(self, ontology: Any) -> None:
        self.ontology = ontology
        self.idspaces = {prefix: url for prefix, (url, _) in ontology.metadata.idspaces.items()}

    def _id(self, term_id: str) -> str:
        """pronto keeps a CURIE with a declared prefix, where rama-obo has the IRI."""
        curies = (f"{prefix}:{term_id[len(url) :]}" for prefix, url in self.idspaces.items() if term_id.startswith(url))
        return next(curies, term_id)

    def find(self, term_id: str) -> Any:
        try:
            return self.ontology.get_term(self._id(term_id))
        except KeyError:
            return None

    def create(self, term_id: str, statements: list[Statement]) -> None:
        import pronto

        term = self.ontology.create_term(self._id(term_id))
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

    def link(self, child: Any, parent: Any, annotations: Sequence[Annotation]) -> None:
        """pronto keeps no annotations on an edge."""
        child.superclasses().add(parent)

    def unlink(self, child: Any, parent: Any) -> None:
        if parent in child.superclasses(distance=1, with_self=False).to_set():
            child.superclasses().remove(parent)


class _Owlready:
    """Annotations are added as triples: owlready2's objects cannot hold an undeclared IRI, or any datatype."""

    def __init__(self, ontology: Any) -> None:
        import owlready2

        self.owl = owlready2
        self.ontology = ontology
        self.node = ontology._abbreviate

    def find(self, term_id: str) -> Any:
        return self.ontology.world[to_iri(term_id)]

    def create(self, term_id: str, statements: list[Statement]) -> None:
        term = self._declare(to_iri(term_id), self.owl.Thing)
        for annotation, annotations in statements:
            self._annotate(term.storid, annotation)
            self._annotate_axiom(term.iri, annotation, annotations)

    def link(self, child: Any, parent: Any, annotations: Sequence[Annotation]) -> None:
        with self.ontology:
            child.is_a.append(parent)
            if self.owl.Thing in child.is_a:
                child.is_a.remove(self.owl.Thing)
        self._annotate_axiom(child.iri, Annotation(f"{RDFS}subClassOf", parent.iri, is_iri=True), annotations)

    def unlink(self, child: Any, parent: Any) -> None:
        """The axiom's annotations go too, or they would state it again."""
        found = self.ontology._get_annotation_axioms(child.storid, self.owl.rdfs_subclassof, parent.storid, None)
        for axiom in list(found):
            self._delete_annotated(axiom)
        if parent in child.is_a:
            child.is_a.remove(parent)

    def _delete_annotated(self, node: int) -> None:
        for nested in list(self.ontology._get_obj_triples_po_s(self.owl.owl_annotatedsource, node)):
            self._delete_annotated(nested)
        self.ontology._del_obj_triple_spo(node, None, None)
        self.ontology._del_data_triple_spod(node, None, None, None)

    def _declare(self, iri: str, kind: Any) -> Any:
        cut = max(map(iri.rfind, "#/:")) + 1
        with self.ontology.get_namespace(iri[:cut]):
            return types.new_class(iri[cut:], (kind,))

    def _annotate(self, subject: int, annotation: Annotation) -> None:
        if self.ontology.world[annotation.property] is None:
            self._declare(annotation.property, self.owl.AnnotationProperty)
        self._add(subject, annotation)

    def _annotate_axiom(self, subject: str, statement: Annotation, annotations: Sequence[Annotation]) -> None:
        if not annotations:
            return
        axiom = self.ontology.world.new_blank_node()
        self._add(axiom, Annotation(f"{RDF}type", f"{OWL}Axiom", is_iri=True))
        self._add(axiom, Annotation(f"{OWL}annotatedSource", subject, is_iri=True))
        self._add(axiom, Annotation(f"{OWL}annotatedProperty", statement.property, is_iri=True))
        self._add(axiom, statement._replace(property=f"{OWL}annotatedTarget"))
        for annotation in annotations:
            self._annotate(axiom, annotation)

    def _add(self, subject: int, triple: Annotation) -> None:
        if triple.is_iri:
            self.ontology._add_obj_triple_spo(subject, self.node(triple.property), self.node(triple.value))
        else:
            kind = f"@{triple.language}" if triple.language else self.node(triple.datatype or f"{XSD}string")
            self.ontology._add_data_triple_spod(subject, self.node(triple.property), triple.value, kind)
