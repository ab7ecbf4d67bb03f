"""The terms of one table, made ready for the engine, and its rankings brought back to them."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from rama_obo.ontology import ROOT
from rama_obo.placement.duplicates import DuplicateFinder
from rama_obo.placement.folds import folds
from rama_obo.placement.identity import Row, identify
from rama_obo.placement.minting import Minter
from rama_obo.placement.names import Names
from rama_obo.placement.references import References
from rama_obo.placement.suspects import suspects
from rama_obo.values.decision import Decision
from rama_obo.values.match import Match
from rama_obo.values.new_term import NewTerm
from rama_obo.values.ranking import Position, RankedParent, Ranking
from rama_obo.values.reference_term import ReferenceTerm


class Given(NamedTuple):
    """The parents that a row came with."""

    parents: tuple[str, ...]
    options: tuple[str, ...]  # what those with a problem may have meant
    problems: tuple[str, ...]  # with those that could not be used, or whose label names another term


class Batch:
    def __init__(
        self,
        finder: DuplicateFinder,
        terms: Sequence[NewTerm],
        minter: Minter | None = None,
        references: References | None = None,
    ) -> None:
        self.ontology, self._finder = finder.ontology, finder
        self.rows = identify(finder, terms, minter)
        self.names = Names(finder, self.rows, references)
        self.matches = [
            own if row.existing or row.same_as else self.names.references.added_to(own, row.term)
            for row, own in zip(self.rows, finder.find([row.term for row in self.rows]), strict=True)
        ]
        # A duplicate stands for the existing term, and a barred row for nothing.
        self._stand_ins = {row.key: row.same_as for row in self.rows if row.same_as or row.barred}
        self._stand_ins |= {row.key: row.term.id for row in self.rows if row.barred and row.existing}
        self.given = [self._given(row.term) for row in self.rows]

    def all_matches(self, rankings: Sequence[Ranking]) -> Iterator[tuple[Match, ...]]:
        """Each row's `matches`, and for a new term also those that its ranking brings."""
        for row, given, matches, ranking in zip(self.rows, self.given, self.matches, rankings, strict=True):
            more = () if row.existing else suspects(ranking, matches, self.names.label, given.parents.__contains__)
            yield *matches, *more

    def holds(self, row: Row, matches: Iterable[Match]) -> list[str]:
        """What holds a row, whatever its parent."""
        return [*row.term.holds, *(() if row.existing else map(str, matches))]

    def id_objection(self, row: Row) -> str:
        is_new_id = row.has_given_id and not (row.existing or row.barred)
        if is_new_id and (owner := self.names.references.get(self.ontology.to_id(row.term.id))):
            return f'the ID {owner.id} belongs to "{owner.label}" of {owner.reference}'
        return self._finder.id_forms.objection(row.term.id) if is_new_id else ""

    def rank(
        self,
        rank: Callable[[Sequence[NewTerm]], Sequence[Ranking]],
        decisions: Mapping[str, Decision] | None = None,
        review: Callable[[Sequence[NewTerm], Sequence[Ranking], Collection[str]], list[Ranking]] | None = None,
    ) -> list[Ranking]:
        """Each row's ranking. New rows are ranked against the whole ontology, with no term of it hidden.

        The engine gets the parents of a row's decision in place of those that the row came with.
        `review` is a judge's, and is told the rows whose place is still open.
        """
        decided = {key: Given(decision.parents, (), ()) for key, decision in (decisions or {}).items()}
        named = [decided.get(row.key, given) for row, given in zip(self.rows, self.given, strict=True)]
        queries = list(map(self._query, self.rows, named))
        new = [query for query in queries if query.id not in self.ontology]
        old = {query.id: query for query in queries if query.id in self.ontology}
        rankings = dict(zip((query.id for query in new), rank(new), strict=True)) if new else {}
        for fold in folds(list(old), self.ontology):
            rankings.update(zip(fold, rank([old[term_id] for term_id in fold] + new), strict=False))
        ranked = [
            self._without_twins(self._with_stand_ins(rankings[row.key]), row, given)
            for row, given in zip(self.rows, named, strict=True)
        ]
        undecided = {row.key for row in self.rows if row.key not in self._stand_ins and row.key not in decided}
        return review(queries, ranked, undecided) if review else ranked

    def _given(self, term: NewTerm) -> Given:
        found = {text: self.names.given(text) for text in term.parents}
        options = [option for each in found.values() for option in each.options]
        problems = [f'the given parent "{text}" {each.problem}' for text, each in found.items() if each.problem]
        for text, label in term.parent_labels:
            parent = self.names.given(text).id
            if not (parent and self.names.is_called(parent, label)):
                meant = self.names.resolve(label)
                options += [meant.id, *meant.options]
                if parent:
                    other = f", which is {self.ontology.to_id(meant.id)}" if meant.id else ""
                    problems.append(f'the given parent {self.names.describe(parent)} is labelled "{label}"{other}')
        return Given(self._real(each.id for each in found.values()), self._real(options), tuple(problems))

    def _real(self, term_ids: Iterable[str]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(filter(None, map(self.stand_in, term_ids))))

    def stand_in(self, term_id: str) -> str:
        return self._stand_ins.get(term_id, term_id)

    def unranked(self, term_ids: Iterable[str]) -> tuple[ReferenceTerm, ...]:
        """Those that only a reference has, so that the engine cannot see them."""
        unseen = (i for i in term_ids if not (self.ontology.can_be_parent(i) or i in self.names.by_id))
        return self.names.references.among(unseen)

    def _query(self, row: Row, given: Given) -> NewTerm:
        named = (*given.parents, *given.options)
        unscored = {ROOT, row.key, *(term.id for term in self.unranked(named))}
        parents = tuple(parent for parent in named if parent not in unscored)
        definition = row.term.definition or (self.ontology[row.term.id].definition if row.existing else "")
        return replace(row.term, id=row.key, parents=parents, definition=definition)

    def _with_stand_ins(self, ranking: Ranking) -> Ranking:
        if not self._stand_ins:
            return ranking
        parents: dict[str, RankedParent] = {}
        for parent in ranking.parents:
            if parent_id := self.stand_in(parent.id):
                parents.setdefault(parent_id, parent._replace(id=parent_id))
        positions: dict[tuple[str, str], Position] = {}
        for position in ranking.positions:
            if (parent_id := self.stand_in(position.parent_id)) and position.child_id not in self._stand_ins:
                positions.setdefault((parent_id, position.child_id), position._replace(parent_id=parent_id))
        return ranking._replace(parents=tuple(parents.values()), positions=tuple(positions.values()))

    def _without_twins(self, ranking: Ranking, row: Row, given: Given) -> Ranking:
        """A term is neither its own parent nor its own child. A twin that was given as a parent is meant as another."""
        if not row.same_as:
            return ranking
        twins = {twin.id for twin in self.names.finder.twins(row.term)}.difference(given.parents)
        return ranking._replace(
            parents=tuple(each for each in ranking.parents if each.id not in twins),
            children=tuple(each for each in ranking.children if twins.isdisjoint((each.id, each.parent_id))),
            positions=tuple(each for each in ranking.positions if twins.isdisjoint((each.parent_id, each.child_id))),
        )
