"""Similarity of queries to terms, by each measure that counts as evidence."""

from torch import Tensor

from rama_obo.engine.devices import products
from rama_obo.engine.index.edge_statistics import EdgeStatistics
from rama_obo.engine.text.texts import Texts

# Which vector or bag of a term meets which of the query.
_BY_VECTOR = {
    **{kind: (kind, kind) for kind in ("whole", "label", "definition", "genus", "noun", "family")},
    **{f"expected {kind}": (kind, f"expected {kind}") for kind in ("whole", "label")},
    **{f"expects {kind}": (f"expected {kind}", kind) for kind in ("whole", "label")},
    "is genus": ("label", "genus"),
    "has as genus": ("genus", "label"),
    "is noun": ("label", "noun"),
}
_BY_BAG = {
    **{kind: (kind, kind) for kind in ("words", "opening", "spelling", "ends", "genus ends")},
    "label words": ("label", "label"),
    "same noun": ("noun", "noun"),
    "has the genus's noun": ("noun", "genus noun"),
}
_BY_WORDS = [f"{how} {kind}" for how in ("inherited", "contained in", "containing in") for kind in ("label", "words")]
MEASURES = (*_BY_VECTOR, *_BY_BAG, *_BY_WORDS)
# Measures by which a query may resemble its siblings. These are also summed up over each candidate's children.
PEER_MEASURES = tuple(name for name, (theirs, ours) in (_BY_VECTOR | _BY_BAG).items() if theirs == ours)
# Those that are followed further, to grandchildren, parents and other rows. "overall" is the sum of the above.
WIDER_MEASURES = ("overall", "family", "spelling")


class Profile:
    """Terms as the statistics of the ontology's edges see them."""

    def __init__(self, texts: Texts, statistics: EdgeStatistics) -> None:
        self.texts = texts
        self.vectors = texts.vectors | {"family": statistics.family_vectors(texts)}
        self.vectors |= {f"expected {kind}": statistics.expected_parent(texts, kind) for kind in ("whole", "label")}
        self.inheritance = {kind: statistics.inheritance(texts, kind) for kind in ("label", "words")}
        self.traits = texts.traits | statistics.standing(texts)


def compare(terms: Profile, queries: Profile, rows: Tensor, measure: str) -> Tensor:
    """[terms, rows], for the queries in `rows`."""
    theirs, ours = terms.texts, queries.texts
    if measure in _BY_VECTOR:
        return products(terms.vectors[_BY_VECTOR[measure][0]], queries.vectors[_BY_VECTOR[measure][1]][rows])
    if measure in _BY_BAG:
        return theirs.bags[_BY_BAG[measure][0]].dot(ours.bags[_BY_BAG[measure][1]].take(rows))
    how, _, kind = measure.rpartition(" ")
    if how == "containing in":
        return theirs.sets[kind].dot(ours.label_shares.take(rows))
    if how == "contained in":
        return theirs.label_shares.dot(ours.sets[kind].take(rows))
    weights, bias = terms.inheritance[kind]
    return weights.dot(ours.sets[kind].take(rows)).add_(bias[:, None]).div_(10).tanh_()
