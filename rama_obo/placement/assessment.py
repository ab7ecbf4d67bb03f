"""From one row's ranking to its suggestion: candidates, notes, status, and what is accepted."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from rama_obo.placement.batch import Batch, Given
from rama_obo.placement.hierarchy import Hierarchy
from rama_obo.placement.identity import Row
from rama_obo.placement.plausibility import is_far, is_far_in_reference
from rama_obo.values.decision import LEFT_OUT, Decision
from rama_obo.values.match import Match
from rama_obo.values.new_term import NewTerm
from rama_obo.values.ranking import RankedParent, Ranking
from rama_obo.values.reference_term import ReferenceTerm
from rama_obo.values.suggestions import JUDGES_CHOICE, Candidate, Child, Status, Suggestion

Accept = Literal["confident", "all", "none"]
SECOND_FROM = 0.5  # the confidence from which a second parent is offered


@dataclass(frozen=True)
class Rules:
    top: int = 5
    accept: Accept = "confident"
    move_children: bool = False
    several_parents: bool = False  # whether the ontology often gives a term more than one
    ignore_holds: bool = False


@dataclass(frozen=True)
class Assessment:
    """Judges a row within a hierarchy that holds every row's given parents and first choice, and no new cycle."""

    batch: Batch
    hierarchy: Hierarchy
    as_ranked: Hierarchy
    rules: Rules
    row: Row
    given: Given
    matches: tuple[Match, ...]
    ranking: Ranking
    passed_over: int  # how many of the best parents would close a cycle
    decision: Decision | None = None  # kept from an earlier run

    def suggestion(self) -> Suggestion:
        candidates = self._candidates()
        best = candidates[0] if candidates and candidates[0].rank else None
        holds = tuple(self._holds())
        doubts = (*map(str, self.matches), *holds, *self._doubts(best))
        status = self._status(best, doubts)
        # The status is about the term and its parent. A slip in the ID holds the row, and casts no doubt on those.
        holds += tuple(filter(None, [self.batch.id_objection(self.row)]))
        accepted = self._accepted(best, status) if self.rules.ignore_holds or not holds else ()
        moves = self._moved([candidate for candidate in candidates if candidate.parent_id in accepted])
        return Suggestion(
            term=self._term(),
            status=status,
            candidates=candidates,
            proposal=Decision(accepted, moves),
            decision=self.decision,
            matches=self.matches,
            notes=tuple(dict.fromkeys([*holds, *doubts, *self._remarks(best)])),
            positions=self.ranking.positions,
            existing=self.row.existing,
            barred=self.row.barred,
            holds=holds,
            shortfall=self._shortfall() if status == "review" and not doubts else "",
            needs=tuple(row.term.id for row in self.batch.names.rows_named_by(self.row.term)),
            judgement=self.ranking.judgement,
            unranked=tuple(self._unranked),
            reference_terms=self._reference_terms(),
        )

    @cached_property
    def _unranked(self) -> dict[str, ReferenceTerm]:
        return {term.id: term for term in self.batch.unranked(self.given.parents)}

    def _reference_terms(self) -> tuple[ReferenceTerm, ...]:
        parents = (*self.given.parents, *self.given.options, *(self.decision or LEFT_OUT).parents)
        named = (*parents, *self.row.term.classes, *(match.id for match in self.matches))
        return self.batch.names.references.among(named)

    def _term(self) -> NewTerm:
        """The term, whose annotations on a given parent now go by that parent's ID."""
        term, names = self.row.term, self.batch.names
        cells = tuple((self.batch.stand_in(names.given(text).id), cell) for text, cell in term.parent_cells)
        return replace(term, parent_cells=cells) if cells else term

    def _candidates(self) -> tuple[Candidate, ...]:
        ranked = self.ranking.parents[self.passed_over :][: self.rules.top]
        named = {*self.given.parents, *self.given.options, *(self.decision or LEFT_OUT).parents}
        named |= {self.ranking.judgement.parent_id} if self.ranking.judgement else set()
        named -= {parent.id for parent in ranked}
        second = self._second(ranked)
        ranks = [*enumerate(ranked, 1), *((None, parent) for parent in self.ranking.parents if parent.id in named)]
        return tuple(self._candidate(parent, rank, second=parent is second) for rank, parent in ranks)

    def _second(self, ranked: Sequence[RankedParent]) -> RankedParent | None:
        within = self.hierarchy.is_within
        for parent in ranked[1:] if self.rules.several_parents else ():
            if parent.confidence >= SECOND_FROM and not (
                within(parent.id, ranked[0].id)
                or within(ranked[0].id, parent.id)
                or within(parent.id, self.row.key)
                or self.batch.ontology.disjoint_pair([parent.id, ranked[0].id])
            ):
                return parent
        return None

    def _candidate(self, parent: RankedParent, rank: int | None, *, second: bool) -> Candidate:
        ontology = self.batch.ontology
        given = parent.id in self.given.parents
        children = tuple(
            Child(child.id, ontology.label(child.id), child.confidence, ontology.is_imported(child.id))
            for child in self.ranking.children
            if child.parent_id == parent.id and child.id in ontology and self.row.key not in ontology.parents(child.id)
        )
        marks = {
            "given parent": given,
            "perhaps the given parent": parent.id in self.given.options,
            "a parent already": self.row.existing and parent.id in ontology.parents(self.row.term.id),
            "offered as a second parent": second,
        }
        if judgement := self.ranking.judgement:
            marks[judgement.saying(JUDGES_CHOICE)] = parent.id == judgement.parent_id
        note = "; ".join(mark for mark, applies in marks.items() if applies)
        label = self.batch.names.label(parent.id)
        return Candidate(
            parent.id, label, parent.confidence, rank, given, second, note, children, parent.reasons, parent.attention
        )

    def _holds(self) -> Iterator[str]:
        """What keeps a row out of the patch until a curator accepts it."""
        yield from self.batch.holds(self.row, self.matches)
        if self.given.parents:  # else no given parent is patched, whatever is wrong with them
            yield from self.given.problems
        for parent in self.given.parents:
            if parent not in self.batch.ontology.parents(self.row.key) and self._is_far(parent):
                yield f"the given parent {self.batch.names.describe(parent)} is far from every likely one"

    def _is_far(self, parent: str) -> bool:
        if parent in self._unranked:
            return is_far_in_reference(self._unranked[parent], self.ranking, self.as_ranked)
        return is_far(parent, self.ranking, self.as_ranked)

    def _doubts(self, best: Candidate | None) -> Iterator[str]:
        """What else sends a term to review, however sure the engine is."""
        if self.row.barred:
            yield f"never patched: {self.row.barred}"
        yield from self.given.problems
        if (judgement := self.ranking.judgement) and not (judgement.parent_id or judgement.same_as):
            yield judgement.saying("finds that no candidate fits")
        describe = self.batch.names.describe
        for term in self._unranked.values():
            yield f"the given parent {describe(term.id)} is not ranked, and is to be imported from {term.reference}"
        ranked = [parent for parent in self.given.parents if parent not in self._unranked]
        if best is None:
            yield "no parent was found"
        elif ranked and not best.given:
            yield self._comparison(best, "given", ranked)
        elif unlikely := self._unlikely_beside(best, ranked):
            yield from (f"the further given parent {describe(parent)} is unlikely" for parent in unlikely)
        elif self.row.existing and not self.given.parents:
            present = self.batch.ontology.parents(self.row.term.id)
            if present and best.parent_id not in present:
                yield self._comparison(best, "present", present)

    def _unlikely_beside(self, best: Candidate, given: Sequence[str]) -> list[str]:
        """The further given parents that the best one does not imply, and that the engine would not offer.

        One that is far has its hold to say so.
        """
        likely = {parent.id for parent in self.ranking.parents if parent.confidence >= SECOND_FROM}
        others = (parent for parent in given if parent not in likely and not self._is_far(parent))
        return [parent for parent in others if not self.hierarchy.is_within(best.parent_id, parent)]

    def _comparison(self, best: Candidate, adjective: str, parents: Sequence[str]) -> str:
        describe = self.batch.names.describe
        broader = [parent for parent in parents if self.hierarchy.is_within(best.parent_id, parent)]
        verdict = "is more specific than" if broader else "ranks first, and not"
        others = ", ".join(map(describe, broader or parents))
        return f"{describe(best.parent_id)} {verdict} the {adjective} parent {others}"

    def _remarks(self, best: Candidate | None) -> Iterator[str]:
        describe = self.batch.names.describe
        if self.row.existing and not self.row.barred:
            yield "the ontology has this term, so it can only gain a parent"
        if (judgement := self.ranking.judgement) and judgement.same_as and judgement.reason and not self.row.existing:
            yield judgement.saying("says")
        for parent in self.ranking.parents[: self.passed_over]:
            yield f"{describe(parent.id)} scored higher, but would close a cycle"
        for term in self.batch.unranked(self.row.term.classes):
            if term.id not in self._unranked and term.id not in self.batch.ontology.used_ids:
                yield f"its axioms name {describe(term.id)}, which is to be imported from {term.reference}"
        for child in best.children if best else ():
            if child.imported and child.likely:
                yield f"{describe(child.id)} may belong under it, but is imported and never moved"

    def _status(self, best: Candidate | None, doubts: Sequence[str]) -> Status:
        if self.row.same_as:
            return "duplicate"
        is_sure = best is not None and 1 > self.ranking.confident_from <= best.confidence
        return "confident" if is_sure and not doubts else "review"

    def _shortfall(self) -> str:
        if self.ranking.confident_from < 1:
            return f"the best parent falls short of the {self.ranking.confident_from:.0%} that it needs to be confident"
        if not (self.row.term.definition or self.row.existing):
            return "it has no definition, and a label alone misleads too often for any parent to be confident"
        return "in cases like this the best parent is wrong too often to be confident, however high it scores"

    def _accepted(self, best: Candidate | None, status: Status) -> tuple[str, ...]:
        if self.rules.accept == "none" or status == "duplicate" or self.row.barred:
            return ()
        if self.given.parents:
            return self.given.parents
        return (best.parent_id,) if best and (status == "confident" or self.rules.accept == "all") else ()

    def _moved(self, accepted: Sequence[Candidate]) -> tuple[str, ...]:
        children = (child for candidate in accepted for child in candidate.children)
        return tuple(dict.fromkeys(child.id for child in children if child.proposed and self.rules.move_children))
