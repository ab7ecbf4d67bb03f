"""Likeness of queries to terms, in each of the ways that count as evidence."""

from typing import NamedTuple

import torch
from torch import Tensor

from rama_obo.engine.devices import compact
from rama_obo.engine.habits import Habits
from rama_obo.engine.mentions import Found
from rama_obo.engine.texts import Texts

# Which vector of a term meets which vector of the query.
_VECTOR_WAYS = {
    **{kind: (kind, kind) for kind in ("whole", "label", "definition", "genus", "family")},
    **{f"expected {kind}": (kind, f"expected {kind}") for kind in ("whole", "label")},
    **{f"expects {kind}": (f"expected {kind}", kind) for kind in ("whole", "label")},
    "is genus": ("label", "genus"),
    "has as genus": ("genus", "label"),
}
_BAG_WAYS = {"label words": "label", **{kind: kind for kind in ("words", "opening", "spelling", "ends", "head")}}
_WORD_WAYS = [f"{how} {kind}" for how in ("inherited", "contained in", "containing in") for kind in ("label", "words")]
WAYS = (*_VECTOR_WAYS, *_BAG_WAYS, *_WORD_WAYS)
# Ways in which a query may resemble its siblings. These are also summed up over each candidate's children.
PEER_WAYS = ("whole", "label", "definition", "genus", "family", *_BAG_WAYS)
# Those that are followed further, to grandchildren, parents and other rows. "overall" is the sum of the above.
WIDER_WAYS = ("overall", "family", "spelling")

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
IN_LABEL = ("anywhere", "opens", "ends", "share", "ending share", "is label", "longest", "is stem")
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
        self.vectors = {kind: compact(table) for kind, table in texts.vectors.items()}
        self.vectors["family"] = compact(habits.family_vectors(texts))
        self.vectors |= {
            f"expected {kind}": compact(habits.expected_parent(texts, kind)) for kind in ("whole", "label")
        }
        self.inheritance = {kind: habits.inheritance(texts, kind) for kind in ("label", "words")}
        self.traits = texts.traits | habits.standing(texts)


def compare(terms: Profile, queries: Profile, rows: Tensor, way: str) -> Tensor:
    """[terms, rows], for the queries in `rows`."""
    theirs, ours = terms.texts, queries.texts
    if way in _VECTOR_WAYS:
        return (terms.vectors[_VECTOR_WAYS[way][0]] @ queries.vectors[_VECTOR_WAYS[way][1]][rows].T).float()
    if way in _BAG_WAYS:
        return theirs.bags[_BAG_WAYS[way]].dot(ours.bags[_BAG_WAYS[way]].take(rows))
    how, _, kind = way.rpartition(" ")
    if how == "containing in":
        return theirs.sets[kind].dot(ours.label_shares.take(rows))
    if how == "contained in":
        return theirs.label_shares.dot(ours.sets[kind].take(rows))
    weights, bias = terms.inheritance[kind]
    return weights.dot(ours.sets[kind].take(rows)).add_(bias[:, None]).div_(10).tanh_()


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
            how[:, len(IN_DEFINITION) : -2] = _in_label(
                found, sequences.lengths[found.text], speakers.stem_lengths[found.text]
            )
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
    ways = [
        end > 0,
        opens,
        early,
        end <= genus_length,
        ends_genus,
        opens & longest & (end >= genus_length),
        length,
        opens * length,
    ]
    return torch.stack([*ways, longest * early], 1)


def _in_label(found: Found, label_length: Tensor, stem_length: Tensor) -> Tensor:
    ends, share = found.start + found.length == label_length, found.length / label_length
    longest = _longest(found, found.start) & _longest(found, found.start + found.length)
    is_stem = (found.start == 0) & (found.length == stem_length) & (share < 1)
    return torch.stack([share > 0, found.start == 0, ends, share, ends * share, share == 1, longest, is_stem], 1)


def _longest(found: Found, place: Tensor) -> Tensor:
    """Whether no longer mention in the same text has the same `place`."""
    distinct, group = (found.text * 1024 + place).unique(return_inverse=True)
    return torch.zeros_like(distinct).scatter_reduce_(0, group, found.length, "amax")[group] == found.length
