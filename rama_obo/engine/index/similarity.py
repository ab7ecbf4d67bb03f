"""Likeness of queries to terms, in each of the ways that count as evidence."""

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
# Ways in which a query may resemble its siblings. These are also summed up over each candidate's children.
PEER_MEASURES = tuple(way for way, (theirs, ours) in (_BY_VECTOR | _BY_BAG).items() if theirs == ours)
# Those that are followed further, to grandchildren, parents and other rows. "overall" is the sum of the above.
WIDER_MEASURES = ("overall", "family", "spelling")


class Profile:
    """Terms as the ontology's habits see them."""

    def __init__(self, texts: Texts, habits: EdgeStatistics) -> None:
        self.texts = texts
        self.vectors = texts.vectors | {"family": habits.family_vectors(texts)}
        self.vectors |= {f"expected {kind}": habits.expected_parent(texts, kind) for kind in ("whole", "label")}
        self.inheritance = {kind: habits.inheritance(texts, kind) for kind in ("label", "words")}
        self.traits = texts.traits | habits.standing(texts)


def compare(terms: Profile, queries: Profile, rows: Tensor, way: str) -> Tensor:
    """[terms, rows], for the queries in `rows`."""
    theirs, ours = terms.texts, queries.texts
    if way in _BY_VECTOR:
        return products(terms.vectors[_BY_VECTOR[way][0]], queries.vectors[_BY_VECTOR[way][1]][rows])
    if way in _BY_BAG:
        return theirs.bags[_BY_BAG[way][0]].dot(ours.bags[_BY_BAG[way][1]].take(rows))
    how, _, kind = way.rpartition(" ")
    if how == "containing in":
        return theirs.sets[kind].dot(ours.label_shares.take(rows))
    if how == "contained in":
        return theirs.label_shares.dot(ours.sets[kind].take(rows))
    weights, bias = terms.inheritance[kind]
    return weights.dot(ours.sets[kind].take(rows)).add_(bias[:, None]).div_(10).tanh_()
