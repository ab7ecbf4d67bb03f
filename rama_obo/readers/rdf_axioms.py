"""The axioms that the triples of an RDF graph stand for."""

from collections import defaultdict
from collections.abc import Iterator

from rama_obo.identifiers import OWL, RDF, RDFS
from rama_obo.ontology import Annotation, Edge
from rama_obo.plumbing import limits
from rama_obo.readers.document import Document
from rama_obo.readers.vocabulary import ANNOTATION_PROPERTY, DATA_PROPERTY, DATATYPE, INDIVIDUAL, PROPERTY, RELATION

Link = tuple[str, str, int]  # a triple's subject, object and line

BUILT_IN = (OWL, RDF, RDFS)
TYPE, FIRST, REST = RDF + "type", RDF + "first", RDF + "rest"
SUBCLASS_OF, ALL_DISJOINT = RDFS + "subClassOf", OWL + "AllDisjointClasses"
SOURCE, PREDICATE, TARGET = ROLES = OWL + "annotatedSource", OWL + "annotatedProperty", OWL + "annotatedTarget"

_INTERSECTION_OF, _DEPRECATED_CLASS = OWL + "intersectionOf", OWL + "DeprecatedClass"
_CLASS_TYPES = {OWL + "Class", RDFS + "Class", _DEPRECATED_CLASS}
_CHARACTERISTICS = ("Transitive", "Symmetric", "Asymmetric", "Reflexive", "Irreflexive", "InverseFunctional")
_KINDS = {
    **{f"{OWL}{name}Property": RELATION for name in ("Object", *_CHARACTERISTICS)},
    OWL + "DatatypeProperty": DATA_PROPERTY,
    OWL + "AnnotationProperty": ANNOTATION_PROPERTY,
    OWL + "NamedIndividual": INDIVIDUAL,
    OWL + "Thing": INDIVIDUAL,
    RDFS + "Datatype": DATATYPE,
}
_PROPERTY_TYPES = {RDF + "Property", OWL + "FunctionalProperty", OWL + "DeprecatedProperty"}
# What a predicate shows its subject to be, and its object or the members of that list. The first to tell counts.
_USES = {
    OWL + "onProperty": ("", RELATION),
    **dict.fromkeys([OWL + "inverseOf", OWL + "propertyChainAxiom"], (RELATION, RELATION)),
    **dict.fromkeys([OWL + "hasValue", OWL + "oneOf", OWL + "distinctMembers"], ("", INDIVIDUAL)),
    **dict.fromkeys([OWL + "sameAs", OWL + "differentFrom"], (INDIVIDUAL, INDIVIDUAL)),
    **dict.fromkeys(
        [RDFS + "subPropertyOf", OWL + "equivalentProperty", OWL + "propertyDisjointWith"], (PROPERTY,) * 2
    ),
    **dict.fromkeys([RDFS + "domain", RDFS + "range"], (PROPERTY, "")),
}


class AxiomAnnotations:
    """The annotations that blank nodes put on a triple, and others put on those."""

    def __init__(self, notes: dict[str, list[Annotation]], document: Document) -> None:
        self._where = document.name
        self._nodes: dict[tuple[str, Annotation], list[tuple[str, set[Annotation]]]] = defaultdict(list)
        for node, found in notes.items():
            roles = {note.property: note for note in found if note.property in ROLES}
            others = {note for note in found if note.property not in ROLES}
            document.properties.update(note.property for note in others)
            if len(roles) == len(ROLES):
                statement = roles[TARGET]._replace(property=roles[PREDICATE].value)
                self._nodes[roles[SOURCE].value, statement].append((node, others))

    def on(self, subject: str, statement: Annotation, depth: int = 0) -> list[tuple[Annotation, ...]]:
        """Those of each axiom that the triple stands for."""
        limits.enforce(depth, limits.MAX_NESTING, "levels of nesting", self._where)
        found = []
        for node, notes in self._nodes.get((subject, statement), ()):
            nested = [note._replace(annotations=inner) for note in notes for inner in self.on(node, note, depth + 1)]
            found.append(tuple(sorted(nested)))
        return found or [()]


class Axioms:
    def __init__(
        self, links: dict[str, list[Link]], lines: dict[str, int], annotations: AxiomAnnotations, document: Document
    ) -> None:
        self.links, self.lines, self.annotations, self.document = links, lines, annotations, document
        self.first = {cell: (member, line) for cell, member, line in links[FIRST]}
        self.rest, self.intersections = self._objects(REST), self._objects(_INTERSECTION_OF)
        self.relations, self.fillers = self._objects(OWL + "onProperty"), self._objects(OWL + "someValuesFrom")

    def add(self) -> None:
        self.document.imports += [iri for _, iri, _ in self.links[OWL + "imports"] if _is_named(iri)]
        self._add_uses()
        self._add_types()
        self._add_superclasses()
        self._add_disjoint_sets()

    def _add_uses(self) -> None:
        for predicate, (subject_kind, object_kind) in _USES.items():
            for subject, target, _ in self.links[predicate]:
                self.document.mention(subject, subject_kind)
                for member in [target] if _is_named(target) else self._members(target):
                    self.document.mention(member, object_kind)

    def _add_types(self) -> None:
        document = self.document
        for subject, kind, line in (link for link in self.links[TYPE] if _is_named(link[0])):
            if kind in _CLASS_TYPES:
                document.declare(document.ids[subject], self.lines.get(subject, line))
                if kind == _DEPRECATED_CLASS:
                    document.annotate(document.ids[subject], OWL + "deprecated", "true")
            elif kind in _KINDS:
                document.entities[document.ids[subject]] = _KINDS[kind]
            elif kind == OWL + "Ontology":
                document.iri = document.iri or subject
            elif kind in _PROPERTY_TYPES or not kind.startswith(BUILT_IN):
                document.mention(subject, PROPERTY if kind in _PROPERTY_TYPES else INDIVIDUAL)

    def _add_superclasses(self) -> None:
        document, ids = self.document, self.document.ids
        stated = {(child, parent): line for child, parent, line in self.links[SUBCLASS_OF] if _is_named(child)}
        for (child, parent), line in stated.items():
            if _is_named(parent):
                document.declare(ids[child], self.lines.get(child, line))
                for annotations in self.annotations.on(child, Annotation(SUBCLASS_OF, parent, is_iri=True)):
                    document.add_parent(ids[child], Edge(ids[parent], line, annotations))
            else:
                self._add_conjuncts(child, parent, line, defining=False)
        for one, other, line in self.links[OWL + "equivalentClass"]:
            if _is_named(one) != _is_named(other):
                self._add_conjuncts(*((one, other) if _is_named(one) else (other, one)), line, defining=True)
        for child in filter(_is_named, self.intersections):  # as OWL 1 wrote a logical definition
            self._add_conjuncts(child, child, 0, defining=True)

    def _add_conjuncts(self, child: str, expression: str, line: int, defining: bool) -> None:
        document, ids = self.document, self.document.ids
        expressions, seen = [expression], set[str]()
        for node in expressions:  # grows meanwhile
            relation, filler = self.relations.get(node, "_:"), self.fillers.get(node, "_:")
            if _is_named(relation) and _is_named(filler):
                document.declare(ids[child], self.lines.get(child, line))
                document.relate(ids[child], ids[relation], ids[filler], defining)
            for member, member_line in self._cells(self.intersections.get(node, ""), seen):
                if _is_named(member):
                    document.add_parent(ids[child], Edge(ids[member], member_line, genus=True))
                else:
                    expressions.append(member)

    def _add_disjoint_sets(self) -> None:
        all_disjoint = {node for node, kind, _ in self.links[TYPE] if kind == ALL_DISJOINT}
        heads = [head for node, head, _ in self.links[OWL + "members"] if node in all_disjoint]
        heads += [head for _, head, _ in self.links[OWL + "disjointUnionOf"]]
        pairs = [[one, other] for one, other, _ in self.links[OWL + "disjointWith"]]
        for members in (*pairs, *map(self._members, heads)):
            self.document.disjoint_sets.append([self.document.ids[iri] for iri in members if _is_named(iri)])

    def _objects(self, predicate: str) -> dict[str, str]:
        return {subject: target for subject, target, _ in self.links[predicate]}

    def _members(self, head: str) -> list[str]:
        return [member for member, _ in self._cells(head, set())]

    def _cells(self, cell: str, seen: set[str]) -> Iterator[tuple[str, int]]:
        """The members of a list and their lines, up to a cell that was seen before."""
        while cell in self.first and cell not in seen:
            seen.add(cell)
            yield self.first[cell]
            cell = self.rest.get(cell, "")


def _is_named(node: str) -> bool:
    return not node.startswith("_:")
