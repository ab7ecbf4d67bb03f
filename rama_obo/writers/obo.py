"""patch.obo: stanzas to paste into an OBO file. OBO has no language tags, so they are dropped."""

import re
from collections.abc import Iterator, Sequence
from urllib.parse import quote

from rama_obo.errors import warn
from rama_obo.identifiers import OBO_IN_OWL, XSD, iri_to_id, is_iri
from rama_obo.ontology import ROOT, Annotation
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
from rama_obo.writers.obo_clauses import Clause, clauses_of, left_out

# Tags that a stanza may have once. A further value becomes a property_value.
_SINGLE = {
    LABEL: "name",
    DEFINITION: "def",
    COMMENT: "comment",
    NAMESPACE: "namespace",
    CREATED_BY: "created_by",
    CREATED: "creation_date",
}
_ORDER = (
    *("name", "namespace", "def", "comment", "synonym", "xref", "property_value"),
    *("is_a", "intersection_of", "union_of", "relationship", "created_by", "creation_date"),
)
# ROBOT cannot read an OBO file that uses a datatype outside OWL 2, such as xsd:date.
_DATATYPES = ("anyURI", "boolean", "dateTime", "decimal", "double", "float", "int", "integer")
_CONTROLS = {"\n": "\\n", "\t": "\\t", "\r": "\\r"}


def render(patch: Patch) -> str:
    reader = CellReader(patch.ontology)
    stanzas = []
    for term_id, term, parents, _ in patch.additions:
        lines = list(_lines(reader.statements(term))) if term else []
        lines += [_is_a(patch, parent.id, reader.annotations(parent.cells)) for parent in parents if parent.id != ROOT]
        for axiom in term.axioms if term else ():
            lines += [_logical(patch, clause, reader.on_axiom(axiom)) for clause in clauses_of(axiom)]
        lines.sort(key=lambda line: _ORDER.index(line.partition(":")[0]))
        stanzas.append(_stanza(term_id, lines) if term else _existing(patch, term_id, lines))
    moved: dict[str, list[str]] = {}
    removed: dict[str, list[str]] = {}
    for child, parent_id in patch.moves:
        moved.setdefault(child, []).append(_is_a(patch, parent_id))
    for child, edge in patch.removals:
        removed.setdefault(child, []).append(edge.parent)
    stanzas += [_existing(patch, child, lines, removed.get(child, ())) for child, lines in moved.items()]
    if lacking := left_out(patch):
        warn(f"patch.obo lacks the axioms that OBO format cannot state, of {lacking}")
    return "\n".join(stanzas)


def _stanza(heading: str, lines: Sequence[str]) -> str:
    return "\n".join(["[Term]", f"id: {heading}", *lines, ""])


def _existing(patch: Patch, term_id: str, lines: Sequence[str], removed: Sequence[str] = ()) -> str:
    """The instructions follow the ID, because pronto fails on a line of comment within a stanza."""
    deletions = "".join(f", and delete its is_a: {parent_id}" for parent_id in removed)
    return _stanza(f"{term_id} ! add to the stanza of {_remark(patch.label(term_id))}{deletions}", lines)


def _is_a(patch: Patch, parent_id: str, annotations: Sequence[Annotation] = ()) -> str:
    return _logical(patch, Clause("is_a", parent_id), annotations)


def _logical(patch: Patch, clause: Clause, annotations: Sequence[Annotation]) -> str:
    tag, target, relation = clause
    value = f"{patch.ontology.shorthands.get(relation, relation)} {target}".lstrip()
    label = _remark(patch.label(target))
    return f"{tag}: {value}{_qualifiers(annotations)}{f' ! {label}' if label else ''}"


def _lines(statements: Sequence[Statement]) -> Iterator[str]:
    single = dict(_SINGLE)
    for annotation, annotations in statements:
        tag, scope = single.pop(annotation.property, ""), SYNONYM_SCOPES.get(annotation.property)
        if tag == "def" or scope:
            start = (
                f"synonym: {quoted(annotation.value)} {scope.upper()}" if scope else f"def: {quoted(annotation.value)}"
            )
            sources = ", ".join(_xref(each.value) for each in annotations if each.property == XREF)
            yield f"{start} [{sources}]{_qualifiers([each for each in annotations if each.property != XREF])}"
        elif tag:
            yield f"{tag}: {escape(annotation.value, '!{}')}{_qualifiers(annotations)}"
        elif annotation.property == XREF:
            yield f"xref: {_xref(annotation.value)}{_qualifiers(annotations)}"
        else:
            yield f"property_value: {iri_to_id(annotation.property)} {_value(annotation)}{_qualifiers(annotations)}"


def _value(annotation: Annotation) -> str:
    if annotation.is_iri:
        return iri_to_id(annotation.value)
    datatype = annotation.datatype.removeprefix(XSD)
    return f"{quoted(annotation.value)} xsd:{datatype if datatype in _DATATYPES else 'string'}"


def _qualifiers(annotations: Sequence[Annotation]) -> str:
    pairs = [f"{_key(annotation.property)}={quoted(annotation.value)}" for annotation in annotations]
    return f" {{{', '.join(pairs)}}}" if pairs else ""


def _key(property_iri: str) -> str:
    return {XREF: "xref", COMMENT: "comment"}.get(property_iri) or iri_to_id(property_iri).removeprefix(OBO_IN_OWL)


def _xref(text: str) -> str:
    """pronto cannot read a backslash in a URL, so there the delimiters are percent-encoded."""
    if is_iri(text):
        return re.sub(r'[\s,"\[\]!{}\\]', lambda found: quote(found[0]), text.strip())
    return escape(text.strip(), ' ,"[]!{}')


def quoted(text: str) -> str:
    return '"' + escape(text, '"') + '"'


def escape(text: str, special: str) -> str:
    return re.sub(rf"[\\\n\t\r{re.escape(special)}]", lambda found: _CONTROLS.get(found[0], "\\" + found[0]), text)


def _remark(label: str) -> str:
    return " ".join(label.split())
