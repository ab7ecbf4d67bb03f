"""From a parent as a curator writes it, by ID, IRI or label, to the term that is meant."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from rama_obo.ontology import ROOT, Term
from rama_obo.placement.duplicates import MOST_MATCHES, DuplicateFinder, same_name
from rama_obo.placement.identity import Row
from rama_obo.placement.references import References
from rama_obo.values.expression import classes
from rama_obo.values.new_term import NewTerm

_ENTITY = re.compile(r"'[^']+'|[^\s()']+")  # in Manchester syntax, a quoted label or a bare word


class Resolved(NamedTuple):
    id: str = ""  # of a term that can be a parent, or else empty
    problem: str = ""
    options: tuple[str, ...] = ()  # what may have been meant


class Names:
    def __init__(self, finder: DuplicateFinder, rows: Sequence[Row], references: References | None = None) -> None:
        self.finder = finder
        self.ontology = finder.ontology
        self.references = references or References(self.ontology)
        self.by_id = {self.ontology.to_id(row.term.id): row for row in rows}
        self.by_label: dict[str, list[Row]] = defaultdict(list)
        for row in rows:
            if not row.existing and not row.same_as:
                self.by_label[same_name(row.term.label)].append(row)

    def label(self, term_id: str) -> str:
        if term_id in self.ontology:
            return self.ontology.label(term_id)
        row = self.by_id.get(self.ontology.to_id(term_id))
        return row.term.label if row and not row.barred else self.references.home_of(term_id).label(term_id)

    def describe(self, term_id: str) -> str:
        label = self.label(term_id)
        short_id = term_id if self.references.source_of(term_id) else self.ontology.to_id(term_id)
        return f"{short_id} ({label})" if label else short_id

    def given(self, text: str) -> Resolved:
        """A parent in a term table. There, an ID that a row wrongly claims may mean either term."""
        row = self.by_id.get(self.ontology.to_id(text))
        return self._row(row) if row and row.barred and not row.existing else self.resolve(text)

    def resolve(self, text: str) -> Resolved:
        term_id = self.ontology.to_id(text)
        if found := self._in_ontology(term_id):
            return found
        return self._row(self.by_id[term_id]) if term_id in self.by_id else self._label(text)

    def is_called(self, term_id: str, name: str) -> bool:
        """Whether a name can mean the term: as its label, a synonym or a near spelling. Any can, if it has no label."""
        label = self.label(term_id)
        if not label or same_name(name) == same_name(label) or self.resolve(name).id == term_id:
            return True
        if self.finder.labelled(name) or same_name(name) in self.by_label:
            return False
        if source := self.references.source_of(term_id):
            return same_name(name) in map(same_name, source[term_id].synonyms)
        row = self.by_id.get(self.ontology.to_id(term_id))
        matches, *_ = self.finder.find([NewTerm(name), *([row.term] if row else [])])
        return any(match.id == term_id for match in matches)

    def twin(self, term_id: str) -> str:
        """The existing term for which a duplicate row stands, or ""."""
        row = self.by_id.get(self.ontology.to_id(term_id))
        return row.same_as if row and not row.barred else ""

    def rows_named_by(self, term: NewTerm) -> list[Row]:
        """The other new terms in a term's class expressions, which ROBOT cannot read unless they are in the patch."""
        named = (term_id for axiom in term.axioms if not axiom.cells for term_id in classes(axiom.expression))
        found = [self.by_id.get(self.ontology.to_id(term_id)) for term_id in named if not self.twin(term_id)]
        for cell in term.cells:
            template, _, separator = cell.template.partition(" SPLIT=")
            values = (cell.value.split(separator) if separator else [cell.value]) if "%" in template else []
            for name in (name.strip("'") for value in values for name in (value.strip(), *_ENTITY.findall(value))):
                found += self.by_label.get(same_name(name)) or [self.by_id.get(self.ontology.to_id(name))]
        new = (row for row in found if row and not row.existing and row.term.id != term.id)
        return list({row.key: row for row in new}.values())

    def _row(self, row: Row) -> Resolved:
        if row.barred:
            return Resolved(problem=f'names the row "{row.term.label}", but {row.barred}')
        return Resolved(row.key)

    def _in_ontology(self, term_id: str) -> Resolved | None:
        if term_id not in self.ontology:
            term_id = self.ontology.alt_id_owners.get(term_id, term_id)
        if term_id == ROOT or self.ontology.can_be_parent(term_id):
            return Resolved(term_id)
        return self._obsolete(self.ontology[term_id]) if term_id in self.ontology else None

    def _in_reference(self, term_id: str) -> Resolved:
        """What the ontology says of the ID counts first, and a row that claims it leaves it unusable."""
        source = self.references.source_of(term_id)
        if source is None:
            return self._in_ontology(term_id) or Resolved(term_id)
        if row := self.by_id.get(term_id):
            return Resolved(problem=f'has the ID {term_id}, which is also given to the row "{row.term.label}"')
        return self._obsolete(source[term_id]) if source[term_id].obsolete else Resolved(term_id)

    def _obsolete(self, term: Term) -> Resolved:
        successors = tuple(filter(self.references.can_be_parent, term.replaced_by))
        return self._problem("is obsolete", "it was replaced by", successors)

    def _label(self, text: str) -> Resolved:
        rows = self.by_label.get(same_name(text), [])[:MOST_MATCHES]
        if len(rows) == 1:
            return self._row(rows[0])
        found = [term.id for term in self.finder.labelled(text)[:MOST_MATCHES]]
        if len(found) == 1:
            return Resolved(found[0])
        if found or rows:
            return self._problem("is ambiguous", "it may mean", found + [row.key for row in rows if not row.barred])
        if term_id := self.references.with_id(text):
            return self._in_reference(term_id)
        return self._name(text)

    def _name(self, text: str) -> Resolved:
        """A reference's label serves only where no term of the ontology's may be meant."""
        (matches,) = self.finder.find([NewTerm(text)])
        live = [match.id for match in matches if match.kind != "obsolete"]
        dead = [] if live else self._obsolete_labels.get(same_name(text), [self.ontology[each.id] for each in matches])
        successors = filter(self.ontology.can_be_parent, (each for term in dead for each in term.replaced_by))
        labelled = self.references.labelled(text)
        options = list(dict.fromkeys([*live, *self.references.named(text)]))
        if labelled and len(meant := list(dict.fromkeys([*live, *successors, *labelled]))) > 1:
            return self._problem("is ambiguous", "it may mean", meant[:MOST_MATCHES])
        if labelled:
            return self._in_reference(labelled[0])
        if dead:
            return self._obsolete(dead[0])
        problem = "is unknown: it is in neither the ontology nor the table"
        problem += ", and is no label in a reference" * bool(self.references.sources)
        return self._problem(problem, "it may mean", options[:MOST_MATCHES])

    @cached_property
    def _obsolete_labels(self) -> dict[str, list[Term]]:
        """As they stand, with "obsolete" in front."""
        return {same_name(term.label): [term] for term in self.ontology.values() if term.obsolete}

    def _problem(self, problem: str, hint: str, options: Sequence[str]) -> Resolved:
        advice = f"; {hint} {' or '.join(map(self.describe, options))}" if options else ""
        return Resolved(problem=problem + advice, options=tuple(options))
