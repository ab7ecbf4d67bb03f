"""Everything that the engine reads from a list of terms, as tensors."""

import zlib
from collections.abc import Sequence
from functools import cached_property

import torch
from torch import Tensor

from rama_obo.engine.keeping import Keeper, Tensors, afresh, kept_as
from rama_obo.engine.ragged import Ragged
from rama_obo.engine.text.bags import BUCKETS, Bags, trigrams
from rama_obo.engine.text.encoder import Text
from rama_obo.engine.text.encodings import Encodings
from rama_obo.engine.text.names import Names
from rama_obo.engine.text.phrases import head_of, stem_of, words
from rama_obo.engine.text.word_sums import WordSums
from rama_obo.engine.text.wording import DEFINITION_WORDS, LABEL_WORDS, Wording

OPENING_WORDS = 6
LONG_LABEL = 36  # words; a network would extrapolate wildly from more
PHRASES = ("genus", "genus head", "head", "stem", "label")
WEIGHTED = ("words", "label", "opening", "spelling", "ends", "genus ends")  # the bags of more than one word
TRAITS = ("is defined", "label length", "label spaces", "is numbered", "is lower case")


class Texts:
    """Vectors, word sequences and bags of terms. Bags are weighted by rarity in `reference`, or else among these."""

    def __init__(
        self, wordings: Sequence[Wording], encodings: Encodings, reference: "Texts | None" = None, keep: Keeper = afresh
    ) -> None:
        self.wordings, self.encodings = wordings, encodings
        columns = keep("columns", lambda: _columns(list(wordings), encodings))
        lists = kept_as(keep, "words", Ragged, lambda: _word_lists(list(wordings)))

        whole, label, genus, noun = columns["texts"].T
        self.rows, self.word_numbers, self.namespaces = whole, columns["label words"], columns["namespaces"]
        self.traits = dict(zip(TRAITS, columns["traits"].T, strict=True))
        self.defined = self.traits["is defined"] > 0
        self.vectors = {
            "whole": encodings.vectors(whole),
            "label": encodings.vectors(label),
            "definition": encodings.vectors(whole, of_definition=True),
            "genus": encodings.vectors(genus).mul_(self.defined[:, None]),
            "noun": encodings.vectors(noun),
        }

        self.labels, self.bodies = lists["label"], lists["body"]
        self.lengths = {kind: lists[kind].lengths for kind in PHRASES}  # in words
        self.names, self.label_sums = Names(lists["name"], columns["names"]), WordSums(self.labels)
        self.label_words = self.label_sums.words.padded(LABEL_WORDS)

        self.sets = {kind: Bags.unweighted(lists[f"bag: {kind}"]) for kind in (*WEIGHTED, "noun", "genus noun")}
        self.rarity: dict[str, Tensor] = (
            reference.rarity if reference else {kind: self._rarity(kind) for kind in WEIGHTED}
        )
        self.bags = self.sets | {kind: self.sets[kind].weighted(self.rarity[kind]).normalized(2) for kind in WEIGHTED}
        self.label_shares = self.sets["label"].weighted(self.rarity["words"]).normalized(1)

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def word_rarity(self) -> Tensor:
        """Of the words of each label [terms, LABEL_WORDS], from about 0.1 to 1."""
        rarity = self.rarity["label"]
        return Ragged(rarity[self.labels.values % BUCKETS] / rarity.max(), self.labels.lengths).padded(LABEL_WORDS)

    def definition_word_numbers(self) -> Tensor:
        return _numbers(self.encodings, [wording.definition_words() for wording in self.wordings], DEFINITION_WORDS)

    def _rarity(self, kind: str) -> Tensor:
        return self.sets[kind].counts().add_(1).reciprocal_().mul_(len(self) + 2).log_()


def _columns(wordings: list[Wording], encodings: Encodings) -> Tensors:
    """Each is [terms, ...]."""
    return {
        "texts": encodings.numbers(text for own in wordings for text in own.to_encode()).view(-1, 4),
        "label words": _numbers(encodings, [own.label_words() for own in wordings], LABEL_WORDS),
        "names": torch.tensor([len(own.names) for own in wordings]),
        "namespaces": torch.tensor([zlib.crc32(own.namespace.encode(errors="replace")) for own in wordings]),
        "traits": torch.tensor(list(map(_traits, wordings)), dtype=torch.float32),
    }


def _word_lists(wordings: list[Wording]) -> dict[str, Ragged]:
    """Phrases as the hashes of their words, and bags as their distinct buckets."""
    labels, heads = [own.names[0] for own in wordings], [words(own.head) for own in wordings]
    genus_heads = [words(head_of(own.genus)) for own in wordings]
    phrases = {
        "label": labels,
        "head": heads,
        "stem": [words(stem_of(own.label)) for own in wordings],
        "genus": [words(own.genus) for own in wordings],
        "genus head": genus_heads,
        "body": [own.body for own in wordings],
        "name": [name for own in wordings for name in own.names],
    }
    bags = {
        "words": [sum(own.names, own.body) for own in wordings],
        "label": labels,
        "opening": [own.body[:OPENING_WORDS] for own in wordings],
        # The first word and the last, marked as such: families are often named by one of them.
        "ends": list(map(_ends, labels)),
        "genus ends": list(map(_ends, genus_heads)),
        "noun": [head[-1:] for head in heads],
        "genus noun": [head[-1:] for head in genus_heads],
    }
    items = {kind: Ragged.of(own) for kind, own in bags.items()}
    items["spelling"] = trigrams([own.label for own in wordings])
    return {kind: Ragged.of(own) for kind, own in phrases.items()} | {
        f"bag: {kind}": Bags.of(own).items for kind, own in items.items()
    }


def _numbers(encodings: Encodings, texts: list[list[Text]], width: int) -> Tensor:
    """Of the encoded words of each term [terms, width]; 0, the empty text, where there is none."""
    lengths = torch.tensor(list(map(len, texts)))
    return Ragged(encodings.numbers(text for own in texts for text in own), lengths).padded(width)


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
