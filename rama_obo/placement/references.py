"""The terms of other ontologies, which a batch may name and the ontology may import. Its own terms always win."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from pathlib import Path

from rama_obo.ontology import Ontology, Source, Term, reachable
from rama_obo.placement.duplicates import MOST_MATCHES, same_name
from rama_obo.values.match import Match
from rama_obo.values.new_term import NewTerm
from rama_obo.values.reference_term import ReferenceTerm

_EXACT = re.compile("exact.?synonym", re.IGNORECASE)  # in a template string


class References:
    """Of several that have one ID, the first counts. Only whole names are looked up, which is quick in the largest."""

    def __init__(self, ontology: Ontology, sources: Sequence[Ontology] = ()) -> None:
        self.ontology, self.sources = ontology, tuple(sources)

    def remembering(self, terms: Iterable[ReferenceTerm]) -> "References":
        """These references, and after them the terms that an earlier run took from its own."""
        by_name = defaultdict(list)
        for term in terms:
            by_name[term.reference].append(Term(term.id, term.label, term.definition, parents=term.below))
        extracts = [Ontology(each, Source(Path(name))) for name, each in by_name.items()]
        return References(self.ontology, [*self.sources, *extracts]) if extracts else self

    def source_of(self, term_id: str) -> Ontology | None:
        """The reference that has a term which the ontology lacks."""
        if term_id in self.ontology or term_id in self.ontology.alt_id_owners:
            return None
        return next((source for source in self.sources if term_id in source), None)

    def home_of(self, term_id: str) -> Ontology:
        return self.source_of(term_id) or self.ontology

    def get(self, term_id: str) -> ReferenceTerm | None:
        source, known = self.source_of(term_id), self.ontology.can_be_parent
        if source is None:
            return None
        above = reachable(source.parents(term_id), lambda each: () if known(each) else source.parents(each))
        below = sorted(filter(known, above.union(source.parents(term_id))))
        name = source.source.path.name if source.source.path else source.source.iri.rpartition("/")[2]
        term = source[term_id]
        return ReferenceTerm(term_id, term.label, term.definition, name or "a reference", tuple(below))

    def among(self, term_ids: Iterable[str]) -> tuple[ReferenceTerm, ...]:
        return tuple(filter(None, map(self.get, dict.fromkeys(term_ids)))) if self.sources else ()

    def with_id(self, text: str) -> str:
        """The ID that a CURIE or IRI means in a reference, which expands it in its own way; or ""."""
        for source in self.sources:
            term_id = source.to_id(text)
            if (term_id := term_id if term_id in source else source.alt_id_owners.get(term_id, "")) in source:
                return term_id
        return ""

    def named(self, name: str) -> list[str]:
        """The live terms with this label or, after those, this exact synonym. The ontology may have some of them."""
        return self._live([*self.labelled(name), *self._synonyms.get(same_name(name), ())])

    def labelled(self, label: str) -> list[str]:
        return self._live(self._labels.get(same_name(label), ()))

    def can_be_parent(self, term_id: str) -> bool:
        return self.home_of(term_id).can_be_parent(term_id)

    def added_to(self, matches: Sequence[Match], term: NewTerm) -> tuple[Match, ...]:
        """A new term's matches in the ontology, and then those that the references know of."""
        found = {match.id: match for match in matches}
        for name in (term.label, *_exact_synonyms(term)) if self.sources else ():
            for term_id in self.named(name)[:MOST_MATCHES]:
                if other := self.get(term_id):
                    found.setdefault(term_id, Match("reference", term_id, other.label, name))
                else:  # it was imported without this name
                    found.setdefault(term_id, Match("synonym", term_id, self.ontology.label(term_id), name))
        return tuple(islice(found.values(), MOST_MATCHES))

    @cached_property
    def lookalike_ids(self) -> list[str]:
        """Those in the ontology's own ID space, which are not free for a new term."""
        return [term_id for source in self.sources for term_id in source if self.ontology.is_own(term_id)]

    def _live(self, term_ids: Iterable[str]) -> list[str]:
        owners = self.ontology.alt_id_owners
        return list(filter(self.can_be_parent, dict.fromkeys(owners.get(each, each) for each in term_ids)))

    @cached_property
    def _labels(self) -> dict[str, list[str]]:
        return _index((term.label, term.id) for source in self.sources for term in source.live)

    @cached_property
    def _synonyms(self) -> dict[str, list[str]]:
        return _index((name, t.id) for source in self.sources for t in source.live for name in t.exact_synonyms)


def _index(names: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    index = defaultdict(list)
    for name, term_id in names:
        if name:
            index[same_name(name)].append(term_id)
    return index


def _exact_synonyms(term: NewTerm) -> Iterator[str]:
    for cell in term.cells:
        template, _, separator = cell.template.partition(" SPLIT=")
        if template.startswith("A") and _EXACT.search(template):
            yield from filter(None, map(str.strip, cell.value.split(separator) if separator else [cell.value]))
