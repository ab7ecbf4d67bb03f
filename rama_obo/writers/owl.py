"""patch.owl for `robot merge`, and remove.owl for `robot unmerge`, in functional syntax."""

from collections.abc import Iterable, Iterator

from rama_obo.errors import warn
from rama_obo.identifiers import XSD, to_iri
from rama_obo.ontology import Annotation
from rama_obo.values.expression import Expression
from rama_obo.values.patch import Patch
from rama_obo.writers.annotations import CellReader

_OPERATORS = {
    "and": "ObjectIntersectionOf",
    "or": "ObjectUnionOf",
    "not": "ObjectComplementOf",
    "some": "ObjectSomeValuesFrom",
    "only": "ObjectAllValuesFrom",
    "min": "ObjectMinCardinality",
    "max": "ObjectMaxCardinality",
    "exactly": "ObjectExactCardinality",
}


def render(patch: Patch) -> str:
    reader = CellReader(patch.ontology)
    document = _document(_additions(patch, reader))
    if reader.left_out:
        warn(f"only patch.tsv has these columns, which need ROBOT to read: {', '.join(map(repr, reader.left_out))}")
    return document


def render_removals(patch: Patch) -> str | None:
    """Just the axioms, with their annotations: unmerge wants an exact match, and would remove a declaration too."""
    removable = {child for child, _ in patch.removals}
    for child, parents in patch.outgrown.items():
        if parents and child not in removable:
            warn(f"{child} keeps its old parent, which comes from a logical definition or another file")
    axioms = [_subclass(child, edge.parent, edge.annotations) for child, edge in patch.removals]
    return _document(axioms) if axioms else None


def _additions(patch: Patch, reader: CellReader) -> Iterator[str]:
    for term_id, term, parents, _ in patch.additions:
        subject = f"<{to_iri(term_id)}>"
        if term:
            yield f"Declaration(Class({subject}))"
            for annotation, annotations in reader.statements(term):
                yield f"AnnotationAssertion({_all(annotations)}<{annotation.property}> {subject} {_value(annotation)})"
            for axiom in term.axioms:
                kind = "EquivalentClasses" if axiom.is_equivalence else "SubClassOf"
                yield f"{kind}({_all(reader.on_axiom(axiom))}{subject} {_expression(axiom.expression)})"
        for parent in parents:
            yield _subclass(term_id, parent.id, reader.annotations(parent.cells))
    for child, parent_id in patch.moves:
        yield _subclass(child, parent_id, ())


def _document(axioms: Iterable[str]) -> str:
    return "\n".join([f"Prefix(xsd:=<{XSD}>)", "Ontology(", *axioms, ")", ""])


def _subclass(child: str, parent: str, annotations: Iterable[Annotation]) -> str:
    return f"SubClassOf({_all(annotations)}<{to_iri(child)}> <{to_iri(parent)}>)"


def _expression(expression: Expression) -> str:
    if isinstance(expression, str):
        return f"<{to_iri(expression)}>"
    operator, operands, relation, number = expression
    arguments = [str(number)] * (number is not None) + [_expression(each) for each in (relation, *operands) if each]
    return f"{_OPERATORS[operator]}({' '.join(arguments)})"


def _all(annotations: Iterable[Annotation]) -> str:
    return "".join(f"Annotation({_all(each.annotations)}<{each.property}> {_value(each)}) " for each in annotations)


def _value(annotation: Annotation) -> str:
    if annotation.is_iri:
        return f"<{annotation.value}>"
    text = '"' + annotation.value.replace("\\", "\\\\").replace('"', '\\"') + '"'
    if annotation.language:
        return f"{text}@{annotation.language}"
    return f"{text}^^<{annotation.datatype}>" if annotation.datatype else text
