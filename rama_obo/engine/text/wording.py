"""A term's label, synonyms and definition, taken apart."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

from rama_obo.engine.text.encoder import Text
from rama_obo.engine.text.phrases import body_of, genus_of, head_of, split, words
from rama_obo.ontology import Term
from rama_obo.values.new_term import NewTerm

MAX_SYNONYMS = 12
LABEL_WORDS, DEFINITION_WORDS = 10, 32  # that are compared one by one
_BRACKETED = re.compile(r" ?\([^()]*\)")


class Wording(NamedTuple):
    label: str
    definition: str
    genus: str
    head: str  # of the label
    names: list[list[int]]  # words of the label, then of each synonym
    body: list[int]
    targets: tuple[str, ...] = ()  # IDs of what it has a relationship to
    namespace: str = ""

    @classmethod
    def of(cls, term: Term | NewTerm) -> "Wording":
        # The tokenizer refuses the lone surrogates that JSON can hold. Every character keeps its place.
        label, definition = (
            text.encode(errors="replace").decode() for text in (term.label.replace("_", " "), term.definition)
        )
        definition = definition.rstrip()
        body = body_of(label, definition) if definition else ""
        names, targets = names_of(label, term.synonyms), tuple(each.target for each in term.relationships)
        return cls(label, definition, genus_of(body), head_of(label), names, words(body), targets, term.namespace)

    def bare(self) -> "Wording":
        """As a request with a label alone would have it."""
        return Wording(self.label, "", "", self.head, self.names[:1], [])

    def label_words(self) -> list[Text]:
        return [(word, "") for word in split(self.label)[:LABEL_WORDS]]

    def definition_words(self) -> list[Text]:
        """From its genus on."""
        return [(word, "") for word in split(body_of(self.label, self.definition))[:DEFINITION_WORDS]]

    def to_encode(self) -> tuple[Text, ...]:
        """The whole text, the label, the genus and the label's noun."""
        parts = self.label, self.genus or self.label, self.head.rpartition(" ")[2]
        return (self.label, self.definition), *((part, "") for part in parts)


class Wordings(Sequence[Wording]):
    """Those of `terms`, each made when it is first asked for. A warm run needs few."""

    def __init__(self, terms: Sequence[Term]) -> None:
        self._count, self._wording = len(terms), cache(lambda number: Wording.of(terms[number]))

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, number: Any) -> Any:
        return self._wording(number)


def names_of(label: str, synonyms: Sequence[str]) -> list[list[int]]:
    """The words of a label, and then of each other name."""
    others = [_BRACKETED.sub("", label)] if "(" in label else []
    first, *rest = (words(name) for name in (label, *others, *synonyms[:MAX_SYNONYMS]))
    return [first, *(name for name in rest if name != first)]


def texts_to_encode(wordings: Sequence[Wording], *, asked: bool = False) -> Iterator[Text]:
    """The words of definitions are needed only of terms that are `asked` about."""
    for wording in wordings:
        yield from (*wording.to_encode(), *wording.label_words(), *(wording.definition_words() if asked else ()))
