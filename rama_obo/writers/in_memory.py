"""Making the accepted changes in a pronto or owlready2 ontology."""

import contextlib
import datetime
import sys
import types
from collections.abc import Mapping, Sequence
from typing import Any

from rama_obo.errors import RamaError, warn
from rama_obo.identifiers import OWL, RDF, RDFS, XSD, iri_to_id, to_iri
from rama_obo.ontology import ROOT, Annotation
from rama_obo.values.expression import Expression, classes, relations
from rama_obo.values.new_term import Axiom
from rama_obo.values.patch import Patch
from rama_obo.writers.annotations import (
    COMMENT,
    CREATED,
    CREATED_BY,
    DEFINITION,
    LABEL,
    NAMESPACE,
    SYNONYM_SCOPES,
    XREF,
    CellReader,
    Statement,
)
from rama_obo.writers.obo_clauses import clauses_of, left_out

_PRONTO_FIELDS = {LABEL: "name", COMMENT: "comment", NAMESPACE: "namespace", CREATED_BY: "created_by"}


def apply(patch: Patch, target: object) -> None:
    """Nothing is changed unless everything can be."""
    editor = _editor(patch, target)
    new = {addition.id: addition.term for addition in patch.additions if addition.term}
    reader = CellReader(patch.ontology)
    edges = [(each.id, parent.id, parent.cells) for each in patch.additions for parent in each.parents]
    edges += [(child, parent, ()) for child, parent in patch.moves]
    axioms = [(term_id, axiom) for term_id, term in new.items() for axiom in term.axioms]
    named = [term_id for _, axiom in axioms for term_id in classes(axiom.expression) if term_id in patch.ontology]
    for term_id in dict.fromkeys([*(term_id for edge in edges for term_id in edge[:2] if term_id != ROOT), *named]):
        if (editor.find(term_id) is None) != (term_id in new) and term_id not in patch.borrowed:
            raise RamaError(f"the ontology to change {'already has' if term_id in new else 'lacks'} {term_id}")
    for relation in dict.fromkeys(relation for _, axiom in axioms for relation in relations(axiom.expression)):
        if editor.find_relation(relation) is None:
            raise RamaError(f"the ontology to change lacks the relation {relation}")
    for term_id, term in new.items():
        editor.create(term_id, reader.statements(term))
    for child, parent, cells in edges:
        if parent != ROOT:
            editor.link(editor.find(child), editor.declared(parent), reader.annotations(cells))
    for term_id, axiom in axioms:
        editor.state(editor.find(term_id), axiom, reader.on_axiom(axiom))
    for child, edge in patch.removals:
        editor.unlink(editor.find(child), editor.find(edge.parent))
    if reader.left_out:
        warn(f"these columns need ROBOT, and were not applied: {', '.join(map(repr, reader.left_out))}")
    if isinstance(editor, _Pronto) and (lacking := left_out(patch)):
        warn(f"pronto cannot hold some axioms of {lacking}")


def _editor(patch: Patch, target: object) -> "_Pronto | _Owlready":
    def is_of(library: str) -> bool:
        return library in sys.modules and isinstance(target, sys.modules[library].Ontology)

    if is_of("pronto"):
        return _Pronto(target, patch.ontology.shorthands)
    if is_of("owlready2"):
        return _Owlready(target)
    raise RamaError(f"suggestions are applied to a pronto or owlready2 ontology, not to a {type(target).__name__}")


class _Pronto:
    def __init__(self, ontology: Any, shorthands: Mapping[str, str]) -> None:
        self.ontology, self.shorthands = ontology, shorthands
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

    def declared(self, term_id: str) -> Any:
        """A term that is yet to be imported has nothing but its ID."""
        return self.find(term_id) or self.ontology.create_term(self._id(term_id))

    def find_relation(self, relation: str) -> Any:
        for name in (self.shorthands.get(relation, relation), self._id(relation), relation):
            with contextlib.suppress(KeyError):
                return self.ontology.get_relationship(name)
        return None

    def create(self, term_id: str, statements: list[Statement]) -> None:
        import pronto

        term = self.ontology.create_term(self._id(term_id))
        for annotation, annotations in statements:
            iri, text = annotation.property, annotation.value
            sources = [xref for each in annotations if each.property == XREF and (xref := self._xref(each.value))]
            if iri in _PRONTO_FIELDS and getattr(term, _PRONTO_FIELDS[iri]) is None:
                setattr(term, _PRONTO_FIELDS[iri], text)
            elif iri == DEFINITION and term.definition is None:
                term.definition = pronto.Definition(text, sources)
            elif iri == CREATED and term.creation_date is None and (date := _as_date(text)):
                term.creation_date = date
            elif iri in SYNONYM_SCOPES:
                term.add_synonym(text, SYNONYM_SCOPES[iri].upper(), xrefs=sources)
            elif iri == XREF and (xref := self._xref(text)):
                term.xrefs |= {xref}
            elif annotation.is_iri:
                term.annotations |= {pronto.ResourcePropertyValue(iri_to_id(iri), iri_to_id(text))}
            else:
                datatype = (annotation.datatype or f"{XSD}string").replace(XSD, "xsd:")
                term.annotations |= {pronto.LiteralPropertyValue(iri_to_id(iri), text, datatype)}

    def state(self, term: Any, axiom: Axiom, annotations: Sequence[Annotation]) -> None:
        """As pronto's parser does: its public setters refuse a class that is yet to be imported."""
        data = term._data()
        for tag, target, relation in clauses_of(axiom):
            target_id, name = self._id(target), relation and self.find_relation(relation).id
            if tag == "relationship":
                data.relationships.setdefault(name, set()).add(target_id)
            elif tag == "is_a" and (parent := self.find(target)):
                self.link(term, parent, annotations)
            elif tag != "is_a":
                setattr(data, tag, {*getattr(data, tag), (name, target_id) if name else target_id})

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


def _as_date(text: str) -> datetime.date | None:
    try:
        return (datetime.datetime if "T" in text else datetime.date).fromisoformat(text.replace("Z", "+00:00"))
    except ValueError:
        return None


class _Owlready:
    """Annotations are added as triples: owlready2's objects cannot hold an undeclared IRI, or any datatype."""

    def __init__(self, ontology: Any) -> None:
        import owlready2

        self.owl = owlready2
        self.ontology = ontology
        self.node = ontology._abbreviate

    def find(self, term_id: str) -> Any:
        return self.ontology.world[to_iri(term_id)]

    find_relation = find

    def declared(self, term_id: str) -> Any:
        """A class that is yet to be imported has nothing but its IRI."""
        if self.find(term_id) is None:
            self._add(self.node(to_iri(term_id)), Annotation(f"{RDF}type", f"{OWL}Class", is_iri=True))
        return self.find(term_id)

    def create(self, term_id: str, statements: list[Statement]) -> None:
        term = self._declare(to_iri(term_id), self.owl.Thing)
        for annotation, annotations in statements:
            self._annotate(term.storid, annotation)
            if axiom := self._reified(term, annotation.property, annotations):
                self._add(axiom, annotation._replace(property=f"{OWL}annotatedTarget"))

    def state(self, term: Any, axiom: Axiom, annotations: Sequence[Annotation]) -> None:
        with self.ontology:
            construct = self._construct(axiom.expression)
            (term.equivalent_to if axiom.is_equivalence else term.is_a).append(construct)
        predicate = f"{OWL}equivalentClass" if axiom.is_equivalence else f"{RDFS}subClassOf"
        self._annotate_logical(term, predicate, construct, annotations)

    def _construct(self, expression: Expression) -> Any:
        if isinstance(expression, str):
            return self.declared(expression)
        operator, _, relation, number = expression
        operands = [self._construct(operand) for operand in expression.operands]
        if relation:
            return getattr(self.find(relation), operator)(*([] if number is None else [number]), *operands)
        return self.owl.Not(*operands) if operator == "not" else getattr(self.owl, operator.capitalize())(operands)

    def link(self, child: Any, parent: Any, annotations: Sequence[Annotation]) -> None:
        with self.ontology:
            child.is_a.append(parent)
            if self.owl.Thing in child.is_a:
                child.is_a.remove(self.owl.Thing)
        self._annotate_logical(child, f"{RDFS}subClassOf", parent, annotations)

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

    def _annotate_logical(self, term: Any, predicate: str, target: Any, annotations: Sequence[Annotation]) -> None:
        if axiom := self._reified(term, predicate, annotations):
            self.ontology._add_obj_triple_spo(axiom, self.owl.owl_annotatedtarget, target.storid)

    def _reified(self, term: Any, predicate: str, annotations: Sequence[Annotation]) -> int | None:
        """The node that holds an axiom's annotations, if it has any. Its target is yet to be added."""
        if not annotations:
            return None
        axiom: int = self.ontology.world.new_blank_node()
        self._add(axiom, Annotation(f"{RDF}type", f"{OWL}Axiom", is_iri=True))
        self._add(axiom, Annotation(f"{OWL}annotatedSource", term.iri, is_iri=True))
        self._add(axiom, Annotation(f"{OWL}annotatedProperty", predicate, is_iri=True))
        for annotation in annotations:
            self._annotate(axiom, annotation)
        return axiom

    def _add(self, subject: int, triple: Annotation) -> None:
        if triple.is_iri:
            self.ontology._add_obj_triple_spo(subject, self.node(triple.property), self.node(triple.value))
        else:
            kind = f"@{triple.language}" if triple.language else self.node(triple.datatype or f"{XSD}string")
            self.ontology._add_data_triple_spod(subject, self.node(triple.property), triple.value, kind)
