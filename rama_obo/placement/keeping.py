"""Carrying a curator's decisions from an earlier run of a table to this one."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from rama_obo.errors import RamaError
from rama_obo.placement.batch import Batch
from rama_obo.placement.deciding import add_decision
from rama_obo.placement.hierarchy import Hierarchy
from rama_obo.placement.identity import Row
from rama_obo.values.decision import LEFT_OUT, Decision
from rama_obo.values.suggestions import Suggestion, fingerprints


class Kept:
    """`decisions` has those that still stand, by the key of their row. `lost` names each other one, with the reason."""

    def __init__(self, batch: Batch, earlier: Sequence[Suggestion]) -> None:
        self.decisions: dict[str, Decision] = {}
        self.lost: list[str] = []
        self._batch = batch
        chosen = (parent for entry in earlier if entry.decision for parent in entry.decision.parents)
        self._hierarchy = Hierarchy(batch.ontology, batch.unranked(chosen))
        self._earlier = {entry.id: entry for entry in earlier if not entry.existing and not entry.barred}
        self._definitions = Counter(entry.term.definition for entry in earlier)
        self._rows: dict[tuple[str, str], list[Row]] = defaultdict(list)
        for row in batch.rows:
            for field in ("label", "definition"):
                self._rows[field, getattr(row.term, field)].append(row)
        places = {each: place for place, each in enumerate(fingerprints(batch.rows))}
        pairs = zip(earlier, fingerprints(earlier), strict=True)
        # Duplicates go first, as one that is added after all no longer stands for its twin.
        for entry, fingerprint in sorted(pairs, key=lambda pair: pair[0].status != "duplicate"):
            if entry.decision:
                try:
                    self._keep(entry, entry.decision, places.get(fingerprint))
                except RamaError as reason:
                    self.lost.append(
                        f"{entry.label}: the decision ({self._show(entry.decision)}) is not kept: {reason}"
                    )

    def _keep(self, entry: Suggestion, decision: Decision, place: int | None) -> None:
        if place is None:
            raise RamaError("the term has changed, or is no longer in the table")
        batch, row = self._batch, self._batch.rows[place]
        if decision != LEFT_OUT:  # a yes lifts only the holds that it was given for
            holds = [*batch.holds(row, batch.matches[place]), batch.id_objection(row)]
            seen = {*entry.holds, *entry.notes}
            for news in filter(None, [row.barred, *(hold for hold in holds if hold not in seen)]):
                raise RamaError(f"it is held now: {news}")
        decision = Decision(tuple(map(self._now, decision.parents)), tuple(map(self._now, decision.moves)))
        add_decision(self._hierarchy, batch.names, row.key, decision)
        self.decisions[row.key] = decision

    def _now(self, term_id: str) -> str:
        """The ID that a term has in this run."""
        names, entry = self._batch.names, self._earlier.get(term_id)
        row = self._successor(entry) if entry else None
        if row and row.same_as and not self.decisions.get(row.key, LEFT_OUT).parents:
            return row.same_as
        if row and not row.barred:
            return row.key
        found = names.resolve(entry.label if entry else term_id)  # the ontology may have it by now
        if not found.id:
            raise RamaError(f"{self._name(term_id)!r} {found.problem}")
        return found.id

    def _successor(self, entry: Suggestion) -> Row | None:
        """A new term stays a parent when its ID, its label or its definition is corrected."""
        namesakes, definition = self._rows["label", entry.label], entry.term.definition
        alike = self._rows["definition", definition] if definition and self._definitions[definition] == 1 else []
        same = [row for row in namesakes if row.term.id == entry.id]
        return next((rows[0] for rows in (same, namesakes, alike) if len(rows) == 1), None)

    def _show(self, decision: Decision) -> str:
        parts = [f"under {self._name(parent)}" for parent in decision.parents]
        return ", ".join(parts + [f"over {self._name(child)}" for child in decision.moves]) or "left out"

    def _name(self, term_id: str) -> str:
        entry = self._earlier.get(term_id)
        return entry.label if entry else self._batch.names.label(term_id) or term_id
