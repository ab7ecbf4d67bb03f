"""Which words of a query move the score of a parent, measured by scoring it again without what they show."""

import torch
from torch import Tensor

from rama_obo.engine.reranking.alignment import IN_DEFINITION, IN_LABEL, OF_PARENT_WORDS
from rama_obo.engine.reranking.reranker import Reranked, Reranker
from rama_obo.engine.reranking.shortlist import FEATURES, Shortlist
from rama_obo.engine.text.texts import DEFINITION_WORDS

EXPLAINED = 5  # of the best parents
# What the words of a label show, and of a definition: in the alignment, and among the features.
_ALIGNED = [[name in own for name in OF_PARENT_WORDS] for own in (IN_LABEL, IN_DEFINITION)]
_NAMED = [
    [name.startswith((f"names in {text}", f"{text} mention")) for name in FEATURES] for text in ("label", "definition")
]


def word_influence(reranker: Reranker, listed: Shortlist, reranked: Reranked) -> tuple[Tensor, Tensor]:
    """The best slots [Q, n], and for each the influence in 0..1 of the words [Q, n, DEFINITION_WORDS].

    The words are those of the definition, or else of the label. A word has influence where it is the partner of a
    word of the parent's label, in so far as the log odds fall without those matches, and the parent is likely.
    """
    best = reranked.logits.topk(min(EXPLAINED, reranked.logits.shape[1])).indices
    queries = torch.arange(len(best), device=best.device)[:, None]
    few = Shortlist(*(column[queries, best] for column in listed))
    defined = few.feature("query is defined")[:, 0].long()
    aligned, named = (torch.tensor(own, device=best.device)[defined, None] for own in (_ALIGNED, _NAMED))
    without = few._replace(features=few.features * ~named, parent_words=few.parent_words * ~aligned[:, :, None])
    fall = (reranker.opinions(few) - reranker.opinions(without)).mean(0).clamp(0, 1)

    columns = map(OF_PARENT_WORDS.index, ("in label", "in definition", "rarity"))
    in_label, in_definition, rarity = few.parent_words[..., list(columns)].float().unbind(3)
    match = (2 * in_definition.where(defined[:, None, None] > 0, in_label) - 1).relu()
    shares = match * rarity / rarity.amax(2, keepdim=True).clamp(min=1e-3)
    weights = shares * (fall * reranked.logits.gather(1, best).sigmoid().sqrt())[..., None]
    table = weights.new_zeros(*best.shape, DEFINITION_WORDS).scatter_reduce_(2, few.partners.long(), weights, "amax")
    return few.slots, table
