"""From the names in an axiom to the relations and classes that are meant."""

import re
from collections import defaultdict
from collections.abc import Callable
from functools import cached_property

from rama_obo.identifiers import id_space
from rama_obo.ontology import Ontology
from rama_obo.placement.duplicates import same_name
from rama_obo.placement.names import Names
from rama_obo.readers.tables.cells import BARE_IDENTIFIER, read_parent

# An edit file that is read without its imports uses these and has no label for them.
_CUSTOMARY = {"BFO:0000050": "part of", "BFO:0000051": "has part"}


class UnreadableError(Exception):
    """The text is no class expression that is read here, or names no relation of the ontology."""


class UnresolvedError(UnreadableError):
    """A name means no class, or several."""


class Relations:
    """The ontology's relations by ID, label or OBO's shorthand, whatever the case and punctuation."""

    def __init__(self, ontology: Ontology) -> None:
        self.ontology = ontology

    def named(self, text: str) -> list[str]:
        relation = self.ontology.to_id(read_parent(text).name)
        if relation in self.ontology.relations:
            return [relation]
        key = letters(text)
        return list(self._by_name.get(key) or self._by_name.get(f"is{key}") or ())

    @cached_property
    def _by_name(self) -> dict[str, dict[str, None]]:
        found: dict[str, dict[str, None]] = defaultdict(dict)
        for relation, label in self.ontology.relations.items():
            for name in (label or _CUSTOMARY.get(relation), self.ontology.shorthands.get(relation)):
                if key := letters(name or ""):
                    found[key][relation] = None
        return found


def letters(name: str) -> str:
    """A key under which names are equal whatever their case and punctuation."""
    return re.sub(r"[\W_]", "", name.casefold())


class Lexicon:
    def __init__(self, ontology: Ontology, names: Callable[[], Names]) -> None:
        self.ontology = ontology
        self.unimported: dict[str, None] = {}  # the IDs of other ontologies that were taken on trust
        self._relations = Relations(ontology)
        self._make_names = names

    @cached_property
    def names(self) -> Names:
        return self._make_names()

    def knows(self, text: str) -> bool:
        """Whether the text is a name as it stands, or has one beside an ID."""
        return any(map(self._is_label, (text, read_parent(text).label))) or bool(self._relations.named(text))

    def relation(self, text: str) -> str:
        found = self._relations.named(text)
        if len(found) == 1:
            return found[0]
        problem = f"is ambiguous; it may mean {' or '.join(found)}" if found else "is not one of the ontology's"
        raise UnreadableError(f'the relation "{text}" {problem}')

    def term(self, text: str) -> str:
        """As a parent is resolved. But the ID of another ontology's term needs neither an import nor a reference."""
        name, label = (text, "") if self._is_label(text) else read_parent(text)
        if self._is_unseen(term_id := self.ontology.to_id(name)) and not self.names.references.with_id(name):
            if term_id not in self.ontology.used_ids:
                self.unimported[term_id] = None
            return term_id
        found = self.names.given(name)
        if not found.id:
            raise UnresolvedError(f'"{text}" {found.problem}')
        if label and not self.names.is_called(found.id, label):
            raise UnresolvedError(f'{self.names.describe(found.id)} is labelled "{label}"')
        return self.names.twin(found.id) or found.id

    def is_stranger(self, term_id: str) -> bool:
        """Whether an ID is of an ontology that this one never refers to, which may be a slip."""
        return term_id in self.unimported and id_space(term_id) not in self._spaces

    def _is_label(self, text: str) -> bool:
        names = self.names
        return bool(names.finder.labelled(text) or same_name(text) in names.by_label or names.references.labelled(text))

    def _is_unseen(self, term_id: str) -> bool:
        """Whether this is the ID of a class that is declared in a file that was not read."""
        ontology = self.ontology
        tables = (ontology, ontology.alt_id_owners, ontology.other_ids, self.names.by_id)
        if not BARE_IDENTIFIER.fullmatch(term_id) or any(term_id in table for table in tables):
            return False
        return not self._is_label(term_id) and (term_id in ontology.used_ids or not ontology.is_own(term_id))

    @cached_property
    def _spaces(self) -> set[str]:
        return set(map(id_space, self.ontology.used_ids))
