"""How one term names another: where in its label or definition the other's name stands."""

from typing import NamedTuple

import torch
from torch import Tensor

from rama_obo.engine.text.name_search import Found
from rama_obo.engine.text.texts import Texts


class Mentions(NamedTuple):
    speaker: Tensor  # [mentions], the term in whose text a name stands
    named: Tensor  # [mentions]
    how: dict[str, Tensor]  # [mentions] for each way, in 0..1

    def take(self, kept: Tensor) -> "Mentions":
        return Mentions(self.speaker[kept], self.named[kept], {way: values[kept] for way, values in self.how.items()})


def mentions(speakers: Texts, named: list[tuple[Texts, Tensor]]) -> Mentions:
    """Mentions of the visible terms of each (texts, visible) group, which are numbered on from group to group."""
    columns = []
    for in_label, sequences in enumerate((speakers.bodies, speakers.labels)):
        offset = 0
        for texts, visible in named:
            found = texts.names.find(sequences)
            owner, by_label = texts.name_owners.owners[found.name], texts.name_owners.places[found.name] == 0
            kept = visible[owner] & ((owner != found.text) | (texts is not speakers))
            where = torch.full_like(owner, in_label)
            columns.append(torch.stack([*found._replace(name=owner + offset), by_label, where])[:, kept])
            offset += len(texts)
    *rest, by_label, where = torch.cat(columns, 1)
    found = Found(*rest)
    lengths = {kind: values[found.text] for kind, values in speakers.lengths.items()}
    longest = _longest(found, found.start * 2 + where) & _longest(found, (found.start + found.length) * 2 + where)
    how = {f"definition: {way}": it * (1.0 - where) for way, it in _in_definition(found, lengths, longest).items()}
    how |= {f"label: {way}": it * where.float() for way, it in _in_label(found, lengths, longest).items()}
    return Mentions(found.text, found.name, how | {"by label": by_label.float(), "unambiguous": found.namesakes**-0.5})


def _in_definition(found: Found, lengths: dict[str, Tensor], longest: Tensor) -> dict[str, Tensor]:
    end, opens = found.start + found.length, found.start == 0
    early, length = 0.85**found.start, 1 - 0.8**found.length
    return {
        "anywhere": end > 0,
        "opens": opens,
        "early": early,
        "in genus": end <= lengths["genus"],
        "ends genus": end == lengths["genus"],
        "has the noun": (found.start < lengths["genus head"]) & (end >= lengths["genus head"]),
        "is genus": opens & longest & (end >= lengths["genus"]),
        "length": length,
        "opening length": opens * length,
        "longest": longest * early,
    }


def _in_label(found: Found, lengths: dict[str, Tensor], longest: Tensor) -> dict[str, Tensor]:
    end, opens, share = found.start + found.length, found.start == 0, found.length / lengths["label"].clamp(min=1)
    has_noun = (found.start < lengths["head"]) & (end >= lengths["head"])
    return {
        "anywhere": end > 0,
        "opens": opens,
        "ends": end == lengths["label"],
        "share": share,
        "has the noun": has_noun,
        "share with the noun": has_noun * share,
        "longest with the noun": has_noun & longest,
        "after the noun": found.start >= lengths["head"],
        "is label": share == 1,
        "longest": longest,
        "is stem": opens & (end == lengths["stem"]) & (share < 1),
    }


def _longest(found: Found, place: Tensor) -> Tensor:
    """Whether no longer mention in the same text has the same `place`."""
    distinct, group = (found.text << 32 | place).unique(return_inverse=True)
    return torch.zeros_like(distinct).scatter_reduce_(0, group, found.length, "amax")[group] == found.length
