"""The simple rule to beat: the label that opens the definition, or else the parents of the nearest terms."""

from collections.abc import Sequence

from rama_obo.engine.index.graph import ROOT_NODE
from rama_obo.engine.ranker import Ranker
from rama_obo.engine.text.encodings import encode
from rama_obo.engine.text.wording import Wording
from rama_obo.values.new_term import NewTerm

NEAREST = 30


def rule_parents(ranker: Ranker, terms: Sequence[NewTerm], independent: bool) -> list[list[str]]:
    """The rule's parents for each term, best first."""
    catalog = ranker.catalog
    wordings = [Wording.of(NewTerm(term.label, term.definition)) for term in terms]
    labels = {} if independent else {tuple(w.names[0]): term.id for term, w in zip(terms, wordings, strict=True)}
    labels |= {tuple(w.names[0]): term.id for term, w in zip(catalog.terms, catalog.wordings, strict=True)}

    texts = [wording.to_encode()[0] for wording in wordings]
    encodings = encode(ranker.encoder, texts, beside=ranker.texts.encodings)
    known = ranker.texts.vectors["whole"].float()
    answers = []
    for term, wording, vector in zip(terms, wordings, encodings.vectors(encodings.numbers(texts)), strict=True):
        openings = (labels.get(tuple(wording.body[:length])) for length in range(len(wording.body), 0, -1))
        named = [found for found in openings if found and found != term.id][:1]
        nearest = (known @ vector.float()).topk(min(NEAREST, len(known))).indices.tolist()
        inherited = [catalog.terms[up].id for node in nearest for up in catalog.parents[node] if up != ROOT_NODE]
        answers.append(list(dict.fromkeys(named + inherited)))
    return answers
