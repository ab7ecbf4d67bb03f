"""How one term names another: where in its label or definition the other's name stands."""

from typing import NamedTuple

import torch
from torch import Tensor

from rama_obo.engine.links import Links
from rama_obo.engine.text.texts import Texts

Groups = list[tuple[Texts, Tensor]]  # terms, numbered on from group to group, and which of them are visible


class Occurrences(NamedTuple):
    """Names in the labels and definitions of terms; each tensor is [occurrences]."""

    text: Tensor  # the term in whose text a name stands
    named: Tensor
    start: Tensor  # in words
    length: Tensor
    namesakes: Tensor
    by_label: Tensor  # and not by a synonym
    in_label: Tensor  # and not in the definition
    longest: Tensor  # no longer name starts or ends where it does

    def take(self, kept: Tensor) -> "Occurrences":
        return Occurrences(*(column[kept] for column in self))


def occurrences(texts: Texts, groups: Groups, among: Tensor | None = None) -> Occurrences:
    """Of the groups' visible terms, in all the `texts` or those `among`."""
    columns = []
    for in_label, sequences in enumerate((texts.bodies, texts.labels)):
        offset = 0
        for group, visible in groups:
            found = group.names.search.find(sequences if among is None else sequences.take(among))
            text, named = found.text if among is None else among[found.text], group.names.owners[found.name]
            kept = visible[named] & ((named != text) | (group is not texts))
            how = group.names.is_label[found.name], torch.full_like(named, in_label)
            columns.append(torch.stack([text, named + offset, *found[2:], *how])[:, kept])
            offset += len(group)
    text, named, start, length, namesakes, by_label, in_label = torch.cat(columns, 1)
    longest = _longest(text, start * 2 + in_label, length) & _longest(text, (start + length) * 2 + in_label, length)
    return Occurrences(text, named, start, length, namesakes, by_label, in_label, longest)


def mentions(texts: Texts, found: Occurrences) -> Links:
    """From each text to the terms that it names, with values in 0..1 for how it does."""
    lengths, in_label = {kind: values[found.text] for kind, values in texts.lengths.items()}, found.in_label.float()
    how = {f"definition: {name}": own * (1 - in_label) for name, own in _in_definition(found, lengths).items()}
    how |= {f"label: {name}": own * in_label for name, own in _in_label(found, lengths).items()}
    return Links(
        found.text, found.named, how | {"by label": found.by_label.float(), "unambiguous": found.namesakes**-0.5}
    )


def shared_names(texts: Texts, groups: Groups) -> Links:
    """From each text to the terms with a name that is its label or a synonym, or stands in a synonym."""
    parts, offset = [], 0
    for group, visible in groups:
        found = group.names.search.find(texts.names.words)
        text, named = texts.names.owners[found.text], group.names.owners[found.name]
        whole, in_label = found.length == texts.names.words.lengths[found.text], texts.names.is_label[found.text]
        values = {
            "label is its synonym": in_label & whole & ~group.names.is_label[found.name],
            "synonym is its name": ~in_label & whole,
            "synonym holds its name": ~in_label * found.length / texts.names.words.lengths[found.text],
        }
        links = Links(text, named + offset, {name: own.float() for name, own in values.items()})
        parts.append(links.take(visible[named] & ((named != text) | (group is not texts))))
        offset += len(group)
    return Links.joined(parts)


def _in_definition(found: Occurrences, lengths: dict[str, Tensor]) -> dict[str, Tensor]:
    end, opens = found.start + found.length, found.start == 0
    early, length = 0.85**found.start, 1 - 0.8**found.length
    return {
        "anywhere": end > 0,
        "opens": opens,
        "early": early,
        "in genus": end <= lengths["genus"],
        "ends genus": end == lengths["genus"],
        "has the noun": (found.start < lengths["genus head"]) & (end >= lengths["genus head"]),
        "is genus": opens & found.longest & (end >= lengths["genus"]),
        "length": length,
        "opening length": opens * length,
        "longest": found.longest * early,
    }


def _in_label(found: Occurrences, lengths: dict[str, Tensor]) -> dict[str, Tensor]:
    end, opens, share = found.start + found.length, found.start == 0, found.length / lengths["label"].clamp(min=1)
    has_noun = (found.start < lengths["head"]) & (end >= lengths["head"])
    return {
        "anywhere": end > 0,
        "opens": opens,
        "ends": end == lengths["label"],
        "share": share,
        "has the noun": has_noun,
        "share with the noun": has_noun * share,
        "longest with the noun": has_noun & found.longest,
        "after the noun": found.start >= lengths["head"],
        "is label": share == 1,
        "longest": found.longest,
        "is stem": opens & (end == lengths["stem"]) & (share < 1),
    }


def _longest(text: Tensor, place: Tensor, length: Tensor) -> Tensor:
    """Whether no longer mention in the same text has the same `place`."""
    distinct, group = (text << 32 | place).unique(return_inverse=True)
    return torch.zeros_like(distinct).scatter_reduce_(0, group, length, "amax")[group] == length
