"""Likeness of queries to terms, in each of the ways that count as evidence."""

from torch import Tensor

from rama_obo.engine.devices import products
from rama_obo.engine.habits import Habits
from rama_obo.engine.texts import Texts

# Which vector or bag of a term meets which of the query.
_VECTOR_WAYS = {
    **{kind: (kind, kind) for kind in ("whole", "label", "definition", "genus", "noun", "family")},
    **{f"expected {kind}": (kind, f"expected {kind}") for kind in ("whole", "label")},
    **{f"expects {kind}": (f"expected {kind}", kind) for kind in ("whole", "label")},
    "is genus": ("label", "genus"),
    "has as genus": ("genus", "label"),
    "is noun": ("label", "noun"),
}
_BAG_WAYS = {
    **{kind: (kind, kind) for kind in ("words", "opening", "spelling", "ends", "genus ends")},
    "label words": ("label", "label"),
    "same noun": ("noun", "noun"),
    "has the genus's noun": ("noun", "genus noun"),
}
_WORD_WAYS = [f"{how} {kind}" for how in ("inherited", "contained in", "containing in") for kind in ("label", "words")]
WAYS = (*_VECTOR_WAYS, *_BAG_WAYS, *_WORD_WAYS)
# Ways in which a query may resemble its siblings. These are also summed up over each candidate's children.
PEER_WAYS = tuple(way for way, (theirs, ours) in (_VECTOR_WAYS | _BAG_WAYS).items() if theirs == ours)
# Those that are followed further, to grandchildren, parents and other rows. "overall" is the sum of the above.
WIDER_WAYS = ("overall", "family", "spelling")


class Profile:
    """Terms as the ontology's habits see them."""

    def __init__(self, texts: Texts, habits: Habits) -> None:
        self.texts = texts
        self.vectors = texts.vectors | {"family": habits.family_vectors(texts)}
        self.vectors |= {f"expected {kind}": habits.expected_parent(texts, kind) for kind in ("whole", "label")}
        self.inheritance = {kind: habits.inheritance(texts, kind) for kind in ("label", "words")}
        self.traits = texts.traits | habits.standing(texts)


def compare(terms: Profile, queries: Profile, rows: Tensor, way: str) -> Tensor:
    """[terms, rows], for the queries in `rows`."""
    theirs, ours = terms.texts, queries.texts
    if way in _VECTOR_WAYS:
        return products(terms.vectors[_VECTOR_WAYS[way][0]], queries.vectors[_VECTOR_WAYS[way][1]][rows])
    if way in _BAG_WAYS:
        return theirs.bags[_BAG_WAYS[way][0]].dot(ours.bags[_BAG_WAYS[way][1]].take(rows))
    how, _, kind = way.rpartition(" ")
    if how == "containing in":
        return theirs.sets[kind].dot(ours.label_shares.take(rows))
    if how == "contained in":
        return theirs.label_shares.dot(ours.sets[kind].take(rows))
    weights, bias = terms.inheritance[kind]
    return weights.dot(ours.sets[kind].take(rows)).add_(bias[:, None]).div_(10).tanh_()
