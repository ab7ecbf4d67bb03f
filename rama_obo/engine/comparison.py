"""Likeness of queries to terms, in each of the ways that count as evidence."""

from typing import NamedTuple

import torch
from torch import Tensor

from rama_obo.engine.habits import Habits
from rama_obo.engine.mentions import Found
from rama_obo.engine.texts import Texts

# Ways in which a query may resemble its siblings. These are also summed up over each candidate's children.
PEER_WAYS = ("whole", "label", "genus", "family", "words", "label words", "opening", "spelling", "ends")
IN_DEFINITION = (
    "anywhere",
    "opens",
    "early",
    "in genus",
    "ends genus",
    "is genus",
    "length",
    "opening length",
    "longest",
)
IN_LABEL = ("anywhere", "opens", "ends", "share", "ending share", "is label")
MENTION_WAYS = (
    *(f"definition: {way}" for way in IN_DEFINITION),
    *(f"label: {way}" for way in IN_LABEL),
    "by label",
    "unambiguous",
)


class Profile:
    """Terms as the ontology's habits see them."""

    def __init__(self, texts: Texts, habits: Habits) -> None:
        self.texts = texts
        self.family = habits.family_vectors(texts)
        self.inheritance = {kind: habits.inheritance(texts, kind) for kind in ("label", "words")}
        self.shapes = torch.cat([texts.shapes, habits.standing(texts)], 1)


class Queries(Profile):
    def __init__(self, texts: Texts, habits: Habits) -> None:
        super().__init__(texts, habits)
        self.expected = {kind: habits.expected_parent(texts, kind) for kind in ("whole", "label")}


def compare(terms: Profile, queries: Queries, rows: Tensor) -> dict[str, Tensor]:
    """For the queries in `rows`, a matrix [terms, rows] for each way."""
    theirs, ours = terms.texts, queries.texts
    vectors = {kind: table[rows].T for kind, table in ours.vectors.items()}
    sets = {kind: ours.sets[kind].take(rows) for kind in ("label", "words")}
    likeness = {kind: theirs.vectors[kind] @ vectors[kind] for kind in vectors}
    likeness["family"] = terms.family @ queries.family[rows].T
    for kind, bags in theirs.bags.items():
        likeness["label words" if kind == "label" else kind] = bags.dot(ours.bags[kind].take(rows))
    for kind, expected in queries.expected.items():
        likeness[f"expected {kind}"] = theirs.vectors[kind] @ expected[rows].T
    for kind, (bags, bias) in terms.inheritance.items():
        likeness[f"inherited {kind}"] = bags.dot(sets[kind]).add_(bias[:, None]).div_(10).tanh_()
        likeness[f"contained in {kind}"] = theirs.label_shares.dot(sets[kind])
        likeness[f"containing in {kind}"] = theirs.sets[kind].dot(ours.label_shares.take(rows))
    likeness["is genus"] = theirs.vectors["label"] @ vectors["genus"]
    likeness["has as genus"] = theirs.vectors["genus"] @ vectors["label"]
    return likeness


class Mentions(NamedTuple):
    speaker: Tensor  # [mentions], the term in whose text a name stands
    named: Tensor  # [mentions]
    how: Tensor  # [mentions, MENTION_WAYS], each in 0..1


def mentions(speakers: Texts, named: list[tuple[Texts, Tensor]]) -> Mentions:
    """Mentions of the visible terms of each (texts, visible) group, which are numbered on from group to group."""
    parts = []
    for in_label, sequences in enumerate((speakers.bodies, speakers.labels)):
        groups, offset = [], 0
        for texts, visible in named:
            found = texts.names.find(sequences)
            owner, by_label = texts.name_owners.owners[found.name], texts.name_owners.places[found.name] == 0
            kept = visible[owner] & ((owner != found.text) | (texts is not speakers))
            groups.append(torch.stack([*found._replace(name=owner + offset), by_label])[:, kept])
            offset += len(texts)
        *columns, by_label = torch.cat(groups, 1)
        found = Found(*columns)
        how = torch.zeros(len(by_label), len(MENTION_WAYS))
        if in_label:
            how[:, len(IN_DEFINITION) : -2] = _in_label(found, sequences.lengths[found.text])
        else:
            how[:, : len(IN_DEFINITION)] = _in_definition(found, speakers.genus_lengths[found.text])
        how[:, -2], how[:, -1] = by_label, found.namesakes**-0.5
        parts.append((found.text, found.name, how))
    return Mentions(*map(torch.cat, zip(*parts, strict=True)))


def _in_definition(found: Found, genus_length: Tensor) -> Tensor:
    end, opens, length = found.start + found.length, found.start == 0, 1 - 0.8**found.length
    longest = _longest(found, found.start) & _longest(found, end)
    ends_genus = end == genus_length
    early = 0.85**found.start
    ways = [end > 0, opens, early, end <= genus_length, ends_genus, opens & ends_genus, length, opens * length]
    return torch.stack([*ways, longest * early], 1)


def _in_label(found: Found, label_length: Tensor) -> Tensor:
    ends, share = found.start + found.length == label_length, found.length / label_length
    return torch.stack([share > 0, found.start == 0, ends, share, ends * share, share == 1], 1)


def _longest(found: Found, place: Tensor) -> Tensor:
    """Whether no longer mention in the same text has the same `place`."""
    distinct, group = (found.text * 1024 + place).unique(return_inverse=True)
    return torch.zeros_like(distinct).scatter_reduce_(0, group, found.length, "amax")[group] == found.length
