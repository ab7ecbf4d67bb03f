"""OWL axioms as trees, which functional syntax, OWL/XML and Manchester syntax all parse into."""

from typing import Any, NamedTuple

from rama_obo.identifiers import STANDARD_PREFIXES
from rama_obo.ontology import Annotation, Edge
from rama_obo.readers.document import Document, literal
from rama_obo.readers.vocabulary import ANNOTATION_PROPERTY, DATA_PROPERTY, DATATYPE, INDIVIDUAL, RELATION, XML

# A name from functional syntax, then its arguments: nodes, Literals, and IRIs as full strings.
Node = list[Any]

_PREFIXES = STANDARD_PREFIXES | {"xml": XML}
_DECLARED = {
    "ObjectProperty": RELATION,
    "DataProperty": DATA_PROPERTY,
    "AnnotationProperty": ANNOTATION_PROPERTY,
    "NamedIndividual": INDIVIDUAL,
    "Datatype": DATATYPE,
}
# The kinds of the IRIs that nodes take, by position. The last goes on, and "" is a class or a datatype.
_USES = {
    (RELATION, ""): """ObjectSomeValuesFrom ObjectAllValuesFrom ObjectMinCardinality ObjectMaxCardinality
        ObjectExactCardinality ObjectPropertyDomain ObjectPropertyRange""",
    (RELATION, INDIVIDUAL): "ObjectHasValue ObjectPropertyAssertion NegativeObjectPropertyAssertion",
    (RELATION,): """ObjectHasSelf ObjectInverseOf ObjectPropertyChain SubObjectPropertyOf EquivalentObjectProperties
        DisjointObjectProperties InverseObjectProperties FunctionalObjectProperty InverseFunctionalObjectProperty
        ReflexiveObjectProperty IrreflexiveObjectProperty SymmetricObjectProperty AsymmetricObjectProperty
        TransitiveObjectProperty""",
    (DATA_PROPERTY, ""): """DataSomeValuesFrom DataAllValuesFrom DataHasValue DataMinCardinality DataMaxCardinality
        DataExactCardinality DataPropertyDomain DataPropertyRange""",
    (DATA_PROPERTY, INDIVIDUAL): "DataPropertyAssertion NegativeDataPropertyAssertion",
    (DATA_PROPERTY,): "SubDataPropertyOf EquivalentDataProperties DisjointDataProperties FunctionalDataProperty",
    (ANNOTATION_PROPERTY, ""): "Annotation AnnotationPropertyDomain AnnotationPropertyRange",
    (ANNOTATION_PROPERTY,): "SubAnnotationPropertyOf",
    ("", INDIVIDUAL): "ClassAssertion",
    (INDIVIDUAL,): "ObjectOneOf SameIndividual DifferentIndividuals",
}
_ARGUMENT_KINDS = {name: kinds for kinds, names in _USES.items() for name in names.split()}


class Literal(NamedTuple):
    value: str
    language: str = ""
    datatype: str = ""


def add_axiom(document: Document, axiom: Node, line: int) -> None:
    """Of an axiom that says nothing of a named class, only the IDs that it uses count."""
    if axiom[0] == "AnnotationAssertion":
        _add_assertion(document, axiom)
        return
    ids = document.ids
    _add_uses(document, axiom)
    match _unannotated(axiom):
        case ["Declaration", ["Class", str(iri)]]:
            document.declare(ids[iri], line)
        case ["Declaration", [name, str(iri)]] if name in _DECLARED and not iri.startswith("_:"):
            document.entities[ids[iri]] = _DECLARED[name]
        case ["SubClassOf", str(child), str(parent)]:
            document.add_parent(ids[child], Edge(ids[parent], line, _annotations(axiom)))
        case ["SubClassOf", str(child), expression]:
            _add_conjuncts(document, ids[child], expression, line, defining=False)
        case ["EquivalentClasses", *members]:
            for child in (member for member in members if isinstance(member, str)):
                for expression in (member for member in members if isinstance(member, list)):
                    _add_conjuncts(document, ids[child], expression, line, defining=True)
        case ["DisjointClasses", *members] | ["DisjointUnion", _, *members]:
            document.disjoint_sets.append([ids[member] for member in members if isinstance(member, str)])
        case ["Import", str(iri)]:
            document.imports.append(iri)


def expand(name: str, document: Document) -> str:
    """The IRI for `<IRI>`, `prefix:name`, or a bare name in the default namespace. An unknown prefix is a KeyError."""
    if name.startswith("<"):
        return name[1:-1].lstrip()
    prefix, colon, local = name.partition(":")
    if not colon:
        return document.prefixes.get("", document.iri + "#") + name
    return name if prefix == "_" else document.checked((document.prefixes.get(prefix) or _PREFIXES[prefix]) + local)


def _add_assertion(document: Document, axiom: Node) -> None:
    for annotation in axiom[1:-3]:
        _add_uses(document, annotation)
    if len(axiom) > 3 and type(property_iri := axiom[-3]) is type(subject := axiom[-2]) is str:
        if type(value := axiom[-1]) is Literal:
            document.annotate(document.ids[subject], property_iri, *value)
        elif type(value) is str and not value.startswith("_:"):
            document.annotate(document.ids[subject], property_iri, value, is_iri=True)


def _add_conjuncts(document: Document, term_id: str, expression: Node | str, line: int, defining: bool) -> None:
    document.declare(term_id, line)
    match expression:
        case str(genus):
            document.add_parent(term_id, Edge(document.ids[genus], line, genus=True))
        case ["ObjectSomeValuesFrom", str(relation), str(target)]:
            document.relate(term_id, document.ids[relation], document.ids[target], defining)
        case ["ObjectIntersectionOf", *members]:
            for member in members:
                _add_conjuncts(document, term_id, member, line, defining)


def _add_uses(document: Document, node: Node) -> None:
    if type(node) is not list:
        return
    kinds, position = _ARGUMENT_KINDS.get(node[0]), 0
    for part in node[1:]:
        if type(part) is list:
            _add_uses(document, part)
            position += part[0] != "Annotation"
        elif kinds and type(part) is str:
            document.mention(part, kinds[min(position, len(kinds) - 1)])
            position += 1


def _unannotated(node: Node) -> Node:
    return [part for part in node if type(part) is not list or part[0] != "Annotation"]


def _annotations(node: Node) -> tuple[Annotation, ...]:
    found = set()
    for part in node[1:-2]:
        match part:
            case ["Annotation", *_, str(property_iri), Literal() as value]:
                found.add(literal(property_iri, *value)._replace(annotations=_annotations(part)))
            case ["Annotation", *_, str(property_iri), str(iri)]:
                found.add(Annotation(property_iri, iri, is_iri=True, annotations=_annotations(part)))
    return tuple(sorted(found))
