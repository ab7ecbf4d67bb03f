"""What the last, linear step weighs to turn the networks' scores into the chance of being a direct parent.

The networks learn with half of their features hidden, and so hedge. This step hides nothing, and is fitted to their
scores for ontologies that they never saw.
"""

import torch
from torch import Tensor

from rama_obo.engine.evidence.candidates import Candidates
from rama_obo.engine.networks.scorer import IMPOSSIBLE
from rama_obo.engine.reranking.shortlist import Shortlist

IS_GENUS = "names in definition: is genus"
_OF_SCORES = ("odds", "lead", "odds above zero", "disagreement", "bias")
_FEATURES = (
    *("is a row", "peers' claims", "near rows", "given vote", "hidden terms placed right"),
    *("own share", "general share", "rewrite rate"),
)
# These count for a candidate whose name is the definition's genus.
_OF_GENUS = ("definition mention: parent by place", "definition mention: parent by pattern", "descendants' chance")
SIGNS = (
    *(*_OF_SCORES, *_FEATURES, "is a modifier", "is genus", "rivals a genus", "genus share"),
    *(f"is genus, by {name}" for name in (*_OF_GENUS, "odds", "genus share")),
    "rivals a genus, by genus share",
)
# Each has a threshold of its own.
ANSWERS = ("without a definition", "with a definition", "modifier")


def genus_shares(listed: Shortlist, tables: Tensor) -> Tensor:
    """For each query [Q], how many of the other definitions in its one of `tables` [Q] open with a term's very name.

    Where most do, their author had the ontology at hand, and means that term.
    """
    has_genus, defined = (listed.feature(name).amax(1) for name in (IS_GENUS, "query is defined"))
    found, cases = (own.new_zeros(len(own)).index_add_(0, tables, own)[tables] - own for own in (has_genus, defined))
    return (found + 2 / 3) / (cases + 2)  # drawn towards a third where there are few


def signs(opinions: Tensor, listed: Shortlist, genus_share: Tensor) -> Tensor:
    """[Q, S, SIGNS], from each network's logits [networks, Q, S]."""
    logits, is_genus = opinions.mean(0), listed.feature(IS_GENUS)
    share, genus_share = logits.log_softmax(1), genus_share[:, None].expand_as(logits)
    lead, is_rival = share - (1 - share.exp()).clamp(min=1e-3).log(), is_genus.amax(1, keepdim=True) - is_genus
    columns = [
        *(logits, lead, logits.relu(), opinions.std(0, correction=0), torch.ones_like(logits)),
        *(*map(listed.feature, _FEATURES), modifiers(listed), is_genus, is_rival, genus_share),
        *(is_genus * own for own in (*map(listed.feature, _OF_GENUS), logits, genus_share)),
        is_rival * genus_share,
    ]
    return torch.stack(columns, 2)


def kind_of_answer(listed: Shortlist, first: Tensor) -> Tensor:
    """The place in `ANSWERS` [Q], given the slot of each first parent."""
    return (listed.feature("query is defined") + modifiers(listed)).gather(1, first[:, None])[:, 0].long()


def modifiers(listed: Shortlist | Candidates) -> Tensor:
    """[Q, S]: whether a name stands in the genus phrase without being its noun, as in "A butter substitute"."""
    in_genus, has_noun = (listed.feature(f"names in definition: {how}") for how in ("in genus", "has the noun"))
    return in_genus * (1 - has_noun) * (1 - listed.feature(IS_GENUS))


def calibrated(table: Tensor, curves: Tensor, listed: Shortlist) -> Tensor:
    """Logits [Q, S] from `signs` and the `curves` [2, SIGNS] for queries without a definition and with one."""
    own = curves[listed.feature("query is defined")[:, 0].long()]
    return (table @ own[..., None])[..., 0].masked_fill(~listed.real, IMPOSSIBLE)
