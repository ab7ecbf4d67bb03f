"""Finding an ontology's terms by ID, by name and by the words of their texts. No model is involved."""

import re
import sqlite3
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice

from rama_obo.errors import RamaError
from rama_obo.ontology import Ontology
from rama_obo.placement.duplicates import DuplicateFinder, same_name
from rama_obo.placement.references import References
from rama_obo.readers.tables.cells import parent_name
from rama_obo.server.wording import named
from rama_obo.values.new_term import NewTerm

MOST_WORDS = 100  # of a query
OFFERED = 5  # terms that an unknown name may mean


class Search:
    def __init__(self, ontology: Ontology, references: Sequence[Ontology] = ()) -> None:
        self.ontology, self.references = ontology, References(ontology, references)
        self._finder = DuplicateFinder(ontology)

    def find(self, text: str, limit: int) -> dict[str, str]:
        """The IDs of the closest terms, best first, each with how it matched."""
        if term_id := self._with_id(text):
            return {term_id: "id"}
        found: dict[str, str] = {}
        for term_id, how in self._matches(text, limit):
            found.setdefault(term_id, how)
        return dict(islice(found.items(), limit))

    def meant_by(self, text: str) -> str:
        """The one term that has this ID or label."""
        if term_id := self._with_id(text):
            return term_id
        namesakes = [term.id for term in self._finder.labelled(text)] or self.references.labelled(text)
        if len(namesakes) == 1:
            return namesakes[0]
        problem = "several terms have the label" if namesakes else "no live term has the ID or label"
        closest = ", ".join(
            named(self.references.home_of(each), each) for each in namesakes or self.find(text, OFFERED)
        )
        raise RamaError(f"{problem} {text!r}{f'; it may mean {closest}' if closest else ''}")

    def _matches(self, text: str, limit: int) -> Iterator[tuple[str, str]]:
        """Exact synonyms come before others, of which a common word has many."""
        yield from ((term.id, "label") for term in self._finder.labelled(text))
        yield from ((term_id, "exact synonym") for term_id in self._exact_synonyms.get(same_name(text), ()))
        yield from ((match.id, match.kind) for match in self._finder.find([NewTerm(text, text)])[0])
        yield from ((term_id, "name in a reference") for term_id in self.references.named(text))
        words = [f'"{word}"' for word in re.findall(r"[^\W_]+", text)[:MOST_WORDS]]
        query = "SELECT id, ? FROM terms WHERE terms MATCH ? ORDER BY bm25(terms, 0, 10, 5, 1, 1) LIMIT ?"
        for how, joint in (("all words", " AND "), ("some words", " OR ")) if words else ():
            yield from self._index.execute(query, (how, joint.join(words), limit))

    def _with_id(self, text: str) -> str:
        ontology, term_id = self.ontology, self.ontology.to_id(parent_name(text))
        if term_id in ontology or ontology.can_be_parent(term_id):
            return term_id
        if term_id not in ontology.alt_id_owners:
            term_id = self.references.with_id(parent_name(text))
        return ontology.alt_id_owners.get(term_id, term_id)

    @cached_property
    def _exact_synonyms(self) -> dict[str, list[str]]:
        owners = defaultdict(list)
        for term in self.ontology.live:
            for synonym in term.exact_synonyms:
                owners[same_name(synonym)].append(term.id)
        return owners

    @cached_property
    def _index(self) -> sqlite3.Connection:
        index = sqlite3.connect(":memory:")
        index.execute(
            "CREATE VIRTUAL TABLE terms USING fts5"
            "(id UNINDEXED, label, synonyms, definition, xrefs, tokenize='porter unicode61 remove_diacritics 2')"
        )
        rows = ((t.id, t.label, "\n".join(t.synonyms), t.definition, " ".join(t.xrefs)) for t in self.ontology.values())
        index.executemany("INSERT INTO terms VALUES (?, ?, ?, ?, ?)", rows)
        return index
