"""Everything that the engine reads from a list of terms, as tensors."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from rama_obo.engine.ragged import Ragged
from rama_obo.engine.text.bags import BUCKETS, Bags, trigrams
from rama_obo.engine.text.encoder import Text
from rama_obo.engine.text.encodings import Encodings
from rama_obo.engine.text.name_search import NameSearch
from rama_obo.engine.text.phrases import body_of, genus_of, head_of, stem_of, words

MAX_SYNONYMS = 12
OPENING_WORDS = 6
PATTERN_WORDS = 3  # after the genus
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

    @classmethod
    def of(cls, label: str, definition: str = "", synonyms: Sequence[str] = ()) -> "Wording":
        # The tokenizer refuses the lone surrogates that JSON can hold. Every character keeps its place.
        label, definition = (text.encode(errors="replace").decode() for text in (label.replace("_", " "), definition))
        definition = definition.rstrip()
        body = body_of(label, definition) if definition else ""
        others = [_BRACKETED.sub("", label)] if "(" in label else []
        names = [words(name) for name in (label, *others, *synonyms[:MAX_SYNONYMS])]
        names[1:] = [name for name in names[1:] if name != names[0]]
        return cls(label, definition, genus_of(body), head_of(label), names, words(body))

    def bare(self) -> "Wording":
        """As a request with a label alone would have it."""
        return Wording(self.label, "", "", self.head, self.names[:1], [])

    def to_encode(self) -> tuple[Text, ...]:
        """The whole text, the label, the genus and the label's noun."""
        parts = self.label, self.genus or self.label, self.head.rpartition(" ")[2]
        return (self.label, self.definition), *((part, "") for part in parts)


def texts_to_encode(wordings: Sequence[Wording]) -> Iterator[Text]:
    return (text for wording in wordings for text in wording.to_encode())


class Texts:
    """Vectors, word sequences and bags of terms. Bags are weighted by rarity in `reference`, or else among these."""

    def __init__(self, wordings: Sequence[Wording], encodings: Encodings, reference: "Texts | None" = None) -> None:
        self.encodings = encodings
        whole, label, genus, noun = encodings.numbers(texts_to_encode(wordings)).view(-1, 4).T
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
        self.genera = Ragged.of(genera)
        self.patterns = torch.tensor(list(map(_pattern, wordings, genera)))
        heads = [words(wording.head) for wording in wordings]
        genus_heads = [words(head_of(wording.genus)) for wording in wordings]
        stems = [words(stem_of(wording.label)) for wording in wordings]
        phrases = {"genus": genera, "genus head": genus_heads, "head": heads, "stem": stems}
        phrases["label"] = [wording.names[0] for wording in wordings]
        self.lengths = {kind: torch.tensor(list(map(len, found))) for kind, found in phrases.items()}  # in words
        self.names = NameSearch(Ragged.of([name for wording in wordings for name in wording.names]))
        name_counts = torch.tensor([len(wording.names) for wording in wordings])
        self.name_owners = Ragged(torch.empty(int(name_counts.sum())), name_counts)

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

    def _rarity(self, kind: str) -> Tensor:
        return ((len(self) + 2) / (self.sets[kind].counts() + 1)).log()


def _pattern(wording: Wording, genus: list[int]) -> int:
    return hash(tuple(wording.body[len(genus) : len(genus) + PATTERN_WORDS])) % BUCKETS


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
