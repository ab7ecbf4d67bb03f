"""A term's axioms as columns of a ROBOT template, in Manchester syntax."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property

from rama_obo.errors import warn
from rama_obo.identifiers import id_space, to_iri
from rama_obo.values.expression import OPERATORS, Expression, classes, renamed
from rama_obo.values.new_term import Axiom, Cell, NewTerm, column_groups, given_cells
from rama_obo.values.patch import Patch
from rama_obo.writers.prefixes import import_prefixes, namespace_of

_WORD = re.compile(r"[\w:/.~%+=&-]+")  # ROBOT takes no <IRI> in an expression, and # starts a comment there


class AxiomColumns:
    def __init__(self, patch: Patch, robot_id: Callable[[str], str]) -> None:
        self._patch, self._robot_id = patch, robot_id
        self._prefixes = {space: prefix for prefix, space in import_prefixes(patch).items()}

    def cells(self, term: NewTerm) -> list[Cell]:
        """All of the term's cells. ROBOT has not read the references, so a template's that name one are restated."""
        borrowed = self._patch.borrowed.keys()
        restated = dict.fromkeys(a.cells for a in term.axioms if a.cells and borrowed & {*classes(a.expression)})
        emptied = {cell for cells in restated for cell in cells}
        groups = column_groups(given_cells(term))
        own = [replace(cell, value="") if group[0] in emptied else cell for group in groups for cell in group]
        for cells in ((), *restated):
            own += self._columns(axiom for axiom in term.axioms if axiom.cells == cells)
            own += [cell for cell in cells if cell.template.startswith(">")]
        return own

    def _columns(self, axioms: Iterable[Axiom]) -> Iterator[Cell]:
        """ROBOT takes a value for a label unless it is in brackets."""
        columns = {False: ("Relationships", "SC % SPLIT=|"), True: ("Equivalent to", "EC %")}
        texts: dict[bool, list[str]] = {}
        for expression, is_equivalence, _ in axioms:
            texts.setdefault(is_equivalence, []).append(_text(renamed(expression, self._class, self._relation)))
        return (Cell(*columns[kind], "|".join(values)) for kind, values in sorted(texts.items()))

    def _class(self, term_id: str) -> str:
        if term_id in self._patch.borrowed:
            iri = to_iri(term_id)  # ROBOT knows it by no other name
            space = namespace_of(iri)
            return (
                f"{self._prefixes[space]}:{iri.removeprefix(space)}" if "#" in iri else self._name(term_id, "", Counter)
            )
        return self._name(term_id, self._patch.label(term_id), lambda: self._class_names)

    def _relation(self, relation: str) -> str:
        return self._name(relation, self._patch.ontology.relations.get(relation, ""), lambda: self._relation_names)

    def _name(self, entity: str, label: str, uses: Callable[[], Counter[str]]) -> str:
        """Its ID where ROBOT can read that. ROBOT also knows labels, and the ends of the IRIs in its input."""
        if _WORD.fullmatch(name := self._robot_id(entity)):
            return name
        is_new = self._patch.adds(entity)
        for alias in (label,) if is_new else (_end(entity), label):
            if uses()[alias] == 1 and re.fullmatch(r"[^'\"\\|]+", alias):
                return alias if re.fullmatch(r"\w+", alias) and alias not in OPERATORS else f"'{alias}'"
        warn(f"ROBOT cannot name {entity} in a template's class expression, so apply patch.owl and not patch.tsv")
        return f"<{to_iri(entity)}>"

    @cached_property
    def _class_names(self) -> Counter[str]:
        ids = [*self._patch.ontology.used_ids.difference(self._patch.ontology.other_ids)]
        return _uses({i: self._patch.label(i) for i in [*ids, *(addition.id for addition in self._patch.additions)]})

    @cached_property
    def _relation_names(self) -> Counter[str]:
        """ROBOT looks a name up among the classes first."""
        return _uses(self._patch.ontology.relations) + self._class_names


def _uses(labels: Mapping[str, str]) -> Counter[str]:
    return Counter(name for entity, label in labels.items() for name in {label, _end(entity)})


def _end(entity: str) -> str:
    iri = to_iri(entity)
    return iri.removeprefix(id_space(iri))


def _text(expression: Expression) -> str:
    if isinstance(expression, str):
        return expression
    operator, operands, relation, number = expression
    if len(operands) > 1:
        return f"({f' {operator} '.join(map(_text, operands))})"
    return (
        f"({' '.join(filter(None, [relation, operator, '' if number is None else str(number), _text(operands[0])]))})"
    )
