"""The guards between a curator's decisions and a patch, whether they come from a review file or from Python."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace

from rama_obo.errors import RamaError, warn
from rama_obo.ontology import Ontology
from rama_obo.placement.duplicates import DuplicateFinder, same_name
from rama_obo.placement.hierarchy import Hierarchy
from rama_obo.placement.identity import Row, identify
from rama_obo.placement.merged import merged_since
from rama_obo.placement.names import Names
from rama_obo.placement.references import References
from rama_obo.placement.settling import settle
from rama_obo.values.decision import LEFT_OUT, Decision
from rama_obo.values.suggestions import Suggestion


@contextmanager
def at(place: str) -> Iterator[None]:
    """Say where a refusal arose."""
    try:
        yield
    except RamaError as error:
        raise RamaError(f"{place}: {error}") from error


def add_decision(hierarchy: Hierarchy, names: Names, key: str, decision: Decision) -> None:
    """Add all of its edges, or refuse it and add none."""
    for child in filter(names.ontology.is_imported, decision.moves):
        raise RamaError(f"the child {names.describe(child)} is not this ontology's own, so it cannot move")
    edges = [edge for edge in decision.edges(key) if not hierarchy.has_added(*edge)]
    for number, (child, parent) in enumerate(edges):
        if not hierarchy.add_unless_cycle(child, parent):
            cycle = [child, parent, *(above for _, above in hierarchy.path(parent, child))]
            labels = [names.label(term_id) or term_id for term_id in cycle]
            for edge in edges[:number]:
                hierarchy.remove(*edge)
            raise RamaError(f"this makes a cycle: {' -> '.join(labels if len(labels) < 9 else [*labels[:7], '...'])}")


class Decider:
    """A batch's suggestions beside the ontology as it is now, which may have changed since they were made."""

    def __init__(self, ontology: Ontology, entries: Sequence[Suggestion], references: References | None = None) -> None:
        """Decisions may name the terms of `references`, and those of any reference that the entries remember."""
        remembered = (term for entry in entries for term in entry.reference_terms)
        references = (references or References(ontology)).remembering(remembered)
        finder = DuplicateFinder(ontology)
        rows = identify(finder, [entry.term for entry in entries])
        self.ontology, self.names = ontology, Names(finder, rows, references)
        self.rows = {row.key: row for row in rows}
        self._labelled: dict[str, list[Row]] = defaultdict(list)
        for row in rows:
            self._labelled[same_name(row.term.label)].append(row)
        self.entries = dict(zip(self.rows, entries, strict=True))
        self.merged = merged_since(finder, self.entries)

    def row(self, name: str) -> Row:
        """The term of the batch that has this ID or label."""
        row = self.names.by_id.get(self.ontology.to_id(name))
        found = [row] if row else self._labelled.get(same_name(name), [])
        if len(found) != 1:
            raise RamaError(f"{'several terms' if found else 'no term'} of the batch can be meant by {name!r}")
        return found[0]

    def resolve(self, role: str, name: str, *, may_be_row: bool = True) -> str:
        """The term that an ID, an IRI or a label names as a parent or a child."""
        row = self.names.by_id.get(self.ontology.to_id(name))
        if row and row.barred and not self.entries[row.key].barred and may_be_row:  # its ID is another term's by now
            if row.key not in self.merged:
                raise RamaError(f"the {role} {row.term.label!r} cannot be used: {row.barred}")
            return self.merged[row.key]
        found = self.names.resolve(name)
        if not found.id:
            raise RamaError(f"the {role} {name!r} {found.problem}")
        return found.id

    def resolved(self, decision: Decision) -> Decision:
        parents = tuple(self.resolve("parent", name) for name in decision.parents)
        return Decision(parents, tuple(self.resolve("child", name) for name in decision.moves))

    def apply(self, decisions: Mapping[str, Decision | None], places: Mapping[str, str]) -> tuple[Suggestion, ...]:
        """The suggestions under resolved `decisions`. These and the `places` that messages name go by a row's key."""
        places = {key: f"{places[key]}: {e.label}" if key in places else e.label for key, e in self.entries.items()}
        entries = {}
        for key in self.entries:
            with at(places[key]):
                entries[key] = self._decided(key, decisions, places[key])
        # A duplicate stands for its twin, unless it is wanted after all.
        twins = {key: row.same_as for key, row in self.rows.items() if row.same_as and not entries[key].wanted.parents}
        twins |= self.merged
        hierarchy = Hierarchy(self.ontology, (term for entry in entries.values() for term in entry.reference_terms))
        for key in sorted(entries, key=lambda key: bool(decisions.get(key))):  # so that a cycle is laid to the edit
            wanted = entries[key].wanted
            wanted = Decision(*(tuple(twins.get(i, i) for i in ids) for ids in (wanted.parents, wanted.moves)))
            with at(places[key]):
                add_decision(hierarchy, self.names, key, wanted)
            entries[key] = _wanting(entries[key], wanted)
        settled = settle(self.names, list(entries.values()))
        for (key, before), entry in zip(self.entries.items(), settled, strict=True):
            for obstacle in entry.obstacles:
                if obstacle not in before.obstacles or entry.decision != before.decision:
                    warn(f"{places[key]}: {obstacle}")
        return tuple(settled)

    def _decided(self, key: str, decisions: Mapping[str, Decision | None], place: str) -> Suggestion:
        row, entry = self.rows[key], self.entries[key]
        decision = decisions.get(key, entry.decision)
        entry = replace(entry, term=row.term, existing=row.existing, barred=row.barred, decision=decision)
        if key in self.merged:
            twin = self.merged[key]
            if entry.wanted != LEFT_OUT:
                warn(f"{place} is left out, as the ontology has it by now: {self.names.describe(twin)}")
            notes = dict.fromkeys([f"is in the ontology by now, as {twin}", *entry.notes])
            return replace(_wanting(entry, LEFT_OUT), notes=tuple(notes))
        if row.barred and entry.wanted != LEFT_OUT:
            raise RamaError(f"cannot be accepted: {row.barred}; correct the term table and run `suggest` again")
        if row.same_as and entry.wanted.parents:
            warn(f"{place} is added, although {row.same_as} has the same label")
        entry = entry if decisions.get(key) else _wanting(entry, self.resolved(entry.wanted))
        named = (*(term.id for term in entry.reference_terms), *entry.wanted.parents)
        return replace(entry, reference_terms=self.names.references.among(named))


def _wanting(entry: Suggestion, wanted: Decision) -> Suggestion:
    if wanted == entry.wanted:
        return entry
    return replace(entry, decision=wanted) if entry.decision else replace(entry, proposal=wanted)
