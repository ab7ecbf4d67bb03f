"""What a term's template cells state, worked out as ROBOT would, for the formats that do not pass through ROBOT."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from rama_obo.identifiers import OBO_BASE, OBO_IN_OWL, RDFS, XSD, is_iri
from rama_obo.ontology import Annotation, Ontology
from rama_obo.values.new_term import Axiom, Cell, NewTerm, column_groups, given_cells
from rama_obo.writers.prefixes import template_prefixes

LABEL = f"{RDFS}label"
COMMENT = f"{RDFS}comment"
DEFINITION = f"{OBO_BASE}IAO_0000115"
XREF = f"{OBO_IN_OWL}hasDbXref"
NAMESPACE, CREATED_BY, CREATED = (OBO_IN_OWL + name for name in ("hasOBONamespace", "created_by", "creation_date"))
SYNONYM_SCOPES = {f"{OBO_IN_OWL}has{scope}Synonym": scope.lower() for scope in ("Exact", "Broad", "Narrow", "Related")}

# A template may name a property by its label. These are the labels that OBO ontologies share.
_PROPERTIES_BY_LABEL = {
    "label": LABEL,
    "definition": DEFINITION,
    "editor preferred term": f"{OBO_BASE}IAO_0000111",
    "example of usage": f"{OBO_BASE}IAO_0000112",
    "editor note": f"{OBO_BASE}IAO_0000116",
    "term editor": f"{OBO_BASE}IAO_0000117",
    "alternative label": f"{OBO_BASE}IAO_0000118",
    "alternative term": f"{OBO_BASE}IAO_0000118",
    "definition source": f"{OBO_BASE}IAO_0000119",
    "curator note": f"{OBO_BASE}IAO_0000232",
    "term tracker item": f"{OBO_BASE}IAO_0000233",
}
_ANNOTATION = re.compile(r">?(?:A (?P<plain>.+)|AI (?P<iri>.+)|AL (?P<tagged>.+)@([\w-]+)|AT (?P<typed>.+)\^\^(\S+))")
_NO_STATEMENT = ("", "TYPE", "CLASS_TYPE")


class Statement(NamedTuple):
    annotation: Annotation
    annotations: tuple[Annotation, ...] = ()  # on the statement itself, such as a definition's sources


def _is_statement(cell: Cell) -> bool:
    return bool(cell.value) and cell.template not in _NO_STATEMENT


class CellReader:
    """Reads annotation columns. Those of class expressions are in the term's axioms, or else are left out."""

    def __init__(self, ontology: Ontology) -> None:
        self.prefixes = template_prefixes(ontology)
        self.left_out: dict[str, None] = {}  # headers of the filled columns that could not be read
        self._column = cache(self._read_template)

    def statements(self, term: NewTerm) -> list[Statement]:
        in_axioms = {cell for axiom in term.axioms for cell in axiom.cells}
        found = [
            Statement(annotation, self.annotations(others) if others else ())
            for first, *others in column_groups(given_cells(term))
            if _is_statement(first) and first not in in_axioms
            for annotation in self._read(first)
        ]
        if all(statement.annotation.property != LABEL for statement in found):
            found.insert(0, Statement(Annotation(LABEL, term.label)))
        return list(dict.fromkeys(found))

    def annotations(self, cells: Sequence[Cell]) -> tuple[Annotation, ...]:
        return tuple([annotation for cell in cells if _is_statement(cell) for annotation in self._read(cell)])

    def on_axiom(self, axiom: Axiom) -> tuple[Annotation, ...]:
        return tuple(dict.fromkeys(self.annotations([cell for cell in axiom.cells if cell.template.startswith(">")])))

    def _read(self, cell: Cell) -> Iterator[Annotation]:
        template, _, separator = cell.template.partition(" SPLIT=")
        blank = self._column(template.strip())
        for value in filter(str.strip, cell.value.split(separator) if separator else [cell.value]):
            if blank and (text := self._iri(value) if blank.is_iri else value):
                yield Annotation(blank.property, text, *blank[2:])
            elif blank and blank.property == XREF:  # a source that is no IRI; elsewhere it would be a term's label
                yield Annotation(XREF, value.strip())
            else:
                self.left_out[cell.header] = None

    def _read_template(self, template: str) -> Annotation | None:
        """The annotation that a column makes, without its value."""
        match = _ANNOTATION.fullmatch("A rdfs:label" if template == "LABEL" else template)
        if not match:
            return None
        plain, iri, tagged, language, typed, datatype = match.groups("")
        name = (plain or iri or tagged or typed).strip()
        property_iri = _PROPERTIES_BY_LABEL.get(name.strip("'")) or self._iri(name)
        datatype_iri = self._iri(datatype)
        if not property_iri or (datatype and not datatype_iri):
            return None
        return Annotation(property_iri, "", "" if datatype_iri == f"{XSD}string" else datatype_iri, language, bool(iri))

    def _iri(self, text: str) -> str:
        text = text.strip().removeprefix("<").removesuffix(">")
        prefix, colon, local = text.partition(":")
        if re.search(r'[\s<>"]', text):
            return ""
        return text if is_iri(text) else self.prefixes[prefix] + local if colon and prefix in self.prefixes else ""
