"""Which words of a query move the score of a parent, measured by scoring it again without what they show."""

import torch
from torch import Tensor

from rama_obo.engine.evidence import schema
from rama_obo.engine.evidence.candidates import Candidates
from rama_obo.engine.networks.scorer import EvidenceScorer
from rama_obo.engine.reranking.alignment import OF_PARENT_WORDS
from rama_obo.engine.reranking.shortlist import Shortlist
from rama_obo.engine.text.wording import DEFINITION_WORDS

EXPLAINED = 5  # of the best parents
# What a candidate's words show by standing in a label, and in a definition.
_SHOWN = (
    ("names in label", "label mention", "mention rate", "inherited label", "contained in label"),
    ("names in definition", "definition mention", "mention rate", "inherited words", "contained in words", "is genus"),
)
_KEPT = [[[not name.startswith(own) for name in names] for own in _SHOWN] for names in (schema.COMPARED, schema.OTHER)]


def without_words(scorer: EvidenceScorer, found: Candidates) -> Tensor:
    """The parent logits [Q, K] if no candidate's words stood in the query's definition, or else its label."""
    defined = found.feature("query is defined")[:, :1].long()
    compared, other = (torch.tensor(kept, device=defined.device)[defined] for kept in _KEPT)
    return scorer(found._replace(compared=found.compared * compared, other=found.other * other))[0].parent


def word_influence(listed: Shortlist, logits: Tensor, fall: Tensor) -> tuple[Tensor, Tensor]:
    """The best slots [Q, n], and for each the influence in 0..1 of the words [Q, n, DEFINITION_WORDS].

    The words are those of the definition, or else of the label. A word has influence where RAMA makes it the partner
    of a word of the parent's label, in so far as the `logits` [Q, S] `fall` without them, and the parent is likely.
    """
    best = logits.topk(min(EXPLAINED, logits.shape[1])).indices
    queries = torch.arange(len(best), device=best.device)[:, None]
    columns = map(OF_PARENT_WORDS.index, ("in label", "in definition", "rarity"))
    in_label, in_definition, rarity = listed.parent_words[queries, best][..., list(columns)].float().unbind(3)
    match = (2 * in_definition.where(listed.feature("query is defined")[:, :1, None] > 0, in_label) - 1).relu()
    shares = match * rarity / rarity.amax(2, keepdim=True).clamp(min=1e-3)
    weights = shares * (fall.clamp(0, 1) * logits.sigmoid().sqrt()).gather(1, best)[..., None]
    table = weights.new_zeros(*best.shape, DEFINITION_WORDS)
    return listed.slots.gather(1, best), table.scatter_reduce_(
        2, listed.partners[queries, best].long(), weights, "amax"
    )
