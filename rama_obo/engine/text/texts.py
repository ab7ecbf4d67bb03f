"""Everything that the engine reads from a list of terms, as tensors."""

import re
import zlib
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import torch
from torch import Tensor

from rama_obo.engine.ragged import Ragged
from rama_obo.engine.text.bags import BUCKETS, Bags, trigrams
from rama_obo.engine.text.encoder import Text
from rama_obo.engine.text.encodings import Encodings
from rama_obo.engine.text.names import Names
from rama_obo.engine.text.phrases import body_of, genus_of, head_of, split, stem_of, words
from rama_obo.engine.text.word_sums import WordSums
from rama_obo.ontology import Term
from rama_obo.values.new_term import NewTerm

MAX_SYNONYMS = 12
OPENING_WORDS = 6
LABEL_WORDS, DEFINITION_WORDS = 10, 32  # that are compared one by one
LONG_LABEL = 36  # words; a network would extrapolate wildly from more
WEIGHTED = ("words", "label", "opening", "spelling", "ends", "genus ends")  # the bags of more than one word
_BRACKETED = re.compile(r" ?\([^()]*\)")


class Wording(NamedTuple):
    """A term's text, taken apart."""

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


def names_of(label: str, synonyms: Sequence[str]) -> list[list[int]]:
    """The words of a label, and then of each other name."""
    others = [_BRACKETED.sub("", label)] if "(" in label else []
    first, *rest = (words(name) for name in (label, *others, *synonyms[:MAX_SYNONYMS]))
    return [first, *(name for name in rest if name != first)]


def texts_to_encode(wordings: Sequence[Wording], *, asked: bool = False) -> Iterator[Text]:
    """The words of definitions are needed only of terms that are `asked` about."""
    for wording in wordings:
        yield from (*wording.to_encode(), *wording.label_words(), *(wording.definition_words() if asked else ()))


class Texts:
    """Vectors, word sequences and bags of terms. Bags are weighted by rarity in `reference`, or else among these."""

    def __init__(self, wordings: Sequence[Wording], encodings: Encodings, reference: "Texts | None" = None) -> None:
        self.wordings, self.encodings = wordings, encodings
        whole, label, genus, noun = (
            encodings.numbers(text for own in wordings for text in own.to_encode()).view(-1, 4).T
        )
        self.rows = whole
        self.defined = torch.tensor([bool(wording.definition) for wording in wordings])
        self.vectors = {
            "whole": encodings.vectors(whole),
            "label": encodings.vectors(label),
            "definition": encodings.vectors(whole, of_definition=True),
            "genus": encodings.vectors(genus).mul_(self.defined[:, None]),
            "noun": encodings.vectors(noun),
        }

        self.labels = Ragged.of([wording.names[0] for wording in wordings])
        self.bodies = Ragged.of([wording.body for wording in wordings])
        genera = [words(wording.genus) for wording in wordings]
        heads = [words(wording.head) for wording in wordings]
        genus_heads = [words(head_of(wording.genus)) for wording in wordings]
        stems = [words(stem_of(wording.label)) for wording in wordings]
        phrases = {"genus": genera, "genus head": genus_heads, "head": heads, "stem": stems}
        phrases["label"] = [wording.names[0] for wording in wordings]
        self.lengths = {kind: torch.tensor(list(map(len, found))) for kind, found in phrases.items()}  # in words
        self.names, self.label_sums = Names([wording.names for wording in wordings]), WordSums(self.labels)
        self.label_words = self.label_sums.words.padded(LABEL_WORDS)
        self.namespaces = torch.tensor([zlib.crc32(own.namespace.encode(errors="replace")) for own in wordings])

        self.sets = {
            "words": Bags.of(Ragged.of([sum(wording.names, wording.body) for wording in wordings])),
            "label": Bags.of(self.labels),
            "opening": Bags.of(Ragged.of([wording.body[:OPENING_WORDS] for wording in wordings])),
            "spelling": Bags.of(trigrams([wording.label for wording in wordings])),
            # The first word and the last, marked as such: families are often named by one of them.
            "ends": Bags.of(Ragged.of([_ends(wording.names[0]) for wording in wordings])),
            "genus ends": Bags.of(Ragged.of(list(map(_ends, genus_heads)))),
            "noun": Bags.of(Ragged.of([head[-1:] for head in heads])),
            "genus noun": Bags.of(Ragged.of([head[-1:] for head in genus_heads])),
        }
        self.rarity: dict[str, Tensor] = (
            reference.rarity if reference else {kind: self._rarity(kind) for kind in WEIGHTED}
        )
        self.bags = self.sets | {kind: self.sets[kind].weighted(self.rarity[kind]).normalized(2) for kind in WEIGHTED}
        self.label_shares = self.sets["label"].weighted(self.rarity["words"]).normalized(1)
        traits = torch.tensor([_traits(wording) for wording in wordings], dtype=torch.float32).T
        self.traits = dict(
            zip(("is defined", "label length", "label spaces", "is numbered", "is lower case"), traits, strict=True)
        )

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def word_numbers(self) -> Tensor:
        """Of the encoded words of each label [terms, LABEL_WORDS]; 0, the empty text, where there is none."""
        return self._numbers([wording.label_words() for wording in self.wordings], LABEL_WORDS)

    @cached_property
    def word_rarity(self) -> Tensor:
        """Of the same words, from about 0.1 to 1."""
        rarity = self.rarity["label"]
        return Ragged(rarity[self.labels.values % BUCKETS] / rarity.max(), self.labels.lengths).padded(LABEL_WORDS)

    def definition_word_numbers(self) -> Tensor:
        return self._numbers([wording.definition_words() for wording in self.wordings], DEFINITION_WORDS)

    def _numbers(self, texts: list[list[Text]], width: int) -> Tensor:
        lengths = torch.tensor(list(map(len, texts)))
        return Ragged(self.encodings.numbers(text for own in texts for text in own), lengths).padded(width)

    def _rarity(self, kind: str) -> Tensor:
        return ((len(self) + 2) / (self.sets[kind].counts() + 1)).log()


def _ends(label: list[int]) -> list[int]:
    return [label[0] + 1, label[-1] + 2] if label else []


def _traits(wording: Wording) -> tuple[float, ...]:
    label = wording.label
    return (
        bool(wording.definition),
        min(len(wording.names[0]), LONG_LABEL) ** 0.5,
        min(label.count(" "), LONG_LABEL) ** 0.5,
        label[-1:].isdigit(),
        label.islower(),
    )
