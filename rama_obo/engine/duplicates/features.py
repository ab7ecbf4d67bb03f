"""The terms nearest to each query, and what speaks for and against their being the same term."""

from typing import NamedTuple

import torch
from torch import Tensor

from rama_obo.engine.devices import batch_scale, products
from rama_obo.engine.evidence.query_batch import CELLS
from rama_obo.engine.index.graph import Graph
from rama_obo.engine.ragged import Ragged
from rama_obo.engine.text.bags import BUCKETS, Bags
from rama_obo.engine.text.phrases import words
from rama_obo.engine.text.texts import Texts
from rama_obo.engine.text.word_sums import Lookup

NEAREST = 5
WORDS = 20  # of a label, that are compared
TRIALS = 32  # names on which the difference between two labels is tried
_LINKS = words("a an the of in within inside at on for from with and")  # which do not count as words here
Features = dict[str, Tensor]  # each [queries, nearest]


class Pairs(NamedTuple):
    nodes: Tensor  # [queries, nearest]
    real: Tensor  # false where the ontology has too few terms
    of_labels: Features  # these read nothing of a query but its label
    of_definitions: Features


class Known:
    """An ontology's terms, with what is looked up in their names."""

    def __init__(self, texts: Texts) -> None:
        self.texts, names = texts, texts.names
        self.names_with_word = Lookup(names.words.values, names.words.owners)
        self.words_of_names = _joined(Ragged(torch.arange(len(names.words)), names.sums.lengths), names.words)


class _Side:
    """One term of each pair, with the words of its label [queries, nearest, WORDS]."""

    def __init__(self, texts: Texts, rows: Tensor) -> None:
        self.texts, self.rows, rarity = texts, rows.flatten(), texts.rarity["label"]
        self.summands, hashes = (
            each.take(self.rows).padded(WORDS).view(*rows.shape, WORDS)
            for each in (texts.label_sums.words, texts.labels)
        )
        self.words = hashes * ~torch.isin(hashes, torch.tensor(_LINKS))
        self.rarity = rarity[hashes % BUCKETS] / rarity.max() * (self.words != 0)
        self.label, self.body = texts.labels.take(self.rows), texts.bodies.take(self.rows)

    def outside(self, texts: Ragged) -> Tensor:
        """The rarity of each word that is not in its pair's one of `texts`, and zero for the others."""
        pair, place = self.words.view(-1, WORDS).nonzero().T
        keys = pair * BUCKETS + self.words.view(-1, WORDS)[pair, place] % BUCKETS
        found = _places(keys, _keys(texts).sort().values) >= 0
        return self.rarity.flatten().index_fill(0, (pair * WORDS + place)[found], 0).view_as(self.rarity)


def pairs(known: Known, graph: Graph, queries: Texts, rows: Tensor) -> Pairs:
    """For the queries in `rows`."""
    terms = known.texts
    size = max(64, 4 * CELLS * batch_scale(rows.device) // len(terms))
    alike, nodes = map(torch.cat, zip(*(_nearest(terms, graph, queries, own) for own in rows.split(size)), strict=True))
    ours, theirs = _Side(queries, rows[:, None].expand_as(nodes)), _Side(terms, nodes)
    extra, lacking = ours.outside(theirs.label), theirs.outside(ours.label)  # the words that the query adds and lacks
    ours_not_in_ours, ours_not_in_theirs = ours.outside(ours.body), ours.outside(theirs.body)
    theirs_not_in_ours, theirs_not_in_theirs = theirs.outside(ours.body), theirs.outside(theirs.body)
    vectors = {kind: terms.vectors[kind][nodes].float() for kind in ("label", "whole", "definition", "genus")}

    def cosine(our_kind: str, their_kind: str) -> Tensor:
        return (vectors[their_kind] @ queries.vectors[our_kind][rows, :, None].float())[..., 0]

    def shared(kind: str) -> Tensor:
        return _product(queries.bags[kind].take(ours.rows), terms.bags[kind].take(theirs.rows)).view_as(nodes)

    synonyms = known.words_of_names.take(theirs.rows)
    parents = _joined(graph.up.take(theirs.rows), terms.labels)
    of_labels = {
        **_contested("label", cosine("label", "label")),
        **_contested("label and the term's text", cosine("label", "whole")),
        **_contested("label words", shared("label")),
        "same noun": shared("noun"),
        "is the term's genus": cosine("label", "genus"),
        "term's label has a lookalike": _closest(vectors["label"]),
        "term's children": graph.down.lengths[nodes].log1p(),
        "term is defined": terms.defined[nodes].float(),
        "lookalikes with the shared words": _others((extra[:, None] <= extra[:, :, None]).all(3)).sum(2),
        **_named("extra words", _unmatched(ours, extra, theirs) | _tried(known, ours, extra, theirs, lacking)),
        **_named("lacking words", _unmatched(theirs, lacking, theirs) | _tried(known, theirs, lacking, ours, extra)),
        "extra words: not in the term's definition": _weight(extra, ours_not_in_theirs),
        "extra words: not in the term's synonyms": _weight(extra, ours.outside(synonyms)),
        "lacking words: not in the term's definition": _weight(lacking, theirs_not_in_theirs),
        "lacking words: not in the parents' labels": _weight(lacking, theirs.outside(parents)),
    }
    of_definitions = {
        **_contested("text", cosine("whole", "whole")),
        **_contested("definition", cosine("definition", "definition")),
        **_contested("words", shared("words")),
        "opening": shared("opening"),
        **{f"definitions: {name}": own.view_as(nodes) for name, own in _patterned(ours.body, theirs.body).items()},
        "genus": cosine("genus", "genus"),
        "has the term as genus": cosine("genus", "label"),
        "text and the term's label": cosine("whole", "label"),
        "term's definition has a lookalike": _closest(vectors["definition"]),
        "lacking words: not in the query's definition": _weight(lacking, theirs_not_in_ours),
        # Patterned definitions differ just where their labels do.
        "lacking words: only in the term's definition": _weight(
            lacking, theirs_not_in_ours * (theirs_not_in_theirs == 0)
        ),
        "extra words: only in the query's definition": _weight(extra, ours_not_in_theirs * (ours_not_in_ours == 0)),
    }
    return Pairs(nodes, alike.isfinite(), of_labels, of_definitions)


def _nearest(terms: Texts, graph: Graph, queries: Texts, rows: Tensor) -> tuple[Tensor, Tensor]:
    alike = terms.bags["label"].dot(queries.bags["label"].take(rows)).mul_(0.5)
    alike += products(terms.vectors["label"], queries.vectors["label"][rows])
    alike += products(terms.vectors["whole"], queries.vectors["whole"][rows] + queries.vectors["definition"][rows])
    places, names = terms.names.with_sums(queries.label_sums.totals[rows])
    alike[terms.names.owners[names], places] += 1  # a synonym may have the query's words
    alike[~graph.visible | (terms.labels.lengths == 0)] = -torch.inf
    return alike.T.topk(min(NEAREST, len(alike)))


def _unmatched(side: _Side, rarity: Tensor, nearest: _Side) -> Features:
    """Of the words that have a `rarity` here."""
    query, pair, place = rarity.nonzero().T
    has = (side.words[query, pair, place, None, None] == nearest.words[query]).any(2)
    has[torch.arange(len(pair)), pair] = False
    return {
        "label length": (side.words != 0).sum(2).log1p(),
        "count": (rarity > 0).sum(2).log1p(),
        "any": rarity.any(2).float(),
        "share": rarity.sum(2) / side.rarity.sum(2).clamp(min=0.01),
        "rarest": rarity.amax(2),
        "commonest": rarity.where(rarity > 0, 1).amin(2),
        "unknown": (rarity == 1).any(2).float(),
        "first": (rarity[..., 0] > 0).float(),
        "in lookalikes": torch.ones_like(rarity).index_put_((query, pair, place), has.sum(1) / NEAREST).amin(2),
    }


def _tried(known: Known, side: _Side, removed: Tensor, other: _Side, added: Tensor) -> Features:
    """The edit that turns one label into the other, tried on the ontology's names.

    "cardiac" for "heart" mostly gives a synonym of the same term, and "automatic" for "manual" another term's label.
    """
    names = known.texts.names
    change = (other.summands * (added > 0)).sum(2) - (side.summands * (removed > 0)).sum(2)
    rarest = (side.words * (removed > 0)).gather(2, removed.argmax(2, keepdim=True))
    pair, name = known.names_with_word(rarest.flatten(), TRIALS)
    trial, result = names.with_sums(names.sums.values[name] + change.flatten()[pair])
    is_same = names.owners[result] == names.owners[name[trial]]
    trials, synonyms, others = (
        torch.bincount(own, minlength=change.numel()).view_as(change)
        for own in (pair, pair[trial[is_same]], pair[trial[~is_same & names.is_label[result]]])
    )
    return {
        "trials": trials.log1p(),
        "give synonyms": synonyms.log1p(),
        "give other terms": others.log1p(),
        "rate of synonyms": synonyms / (trials + 2),
        "rate of other terms": (others / (trials + 2)).clamp(max=1),
    }


def _patterned(ours: Ragged, theirs: Ragged) -> Features:
    """A sibling's definition fills the same pattern with another word, and a paraphrase changes a little all over."""
    longest = ours.lengths.maximum(theirs.lengths).clamp(min=1)
    their_words = torch.cat([theirs.values, torch.tensor([-1])])

    def same_words(shifts: Tensor) -> Tensor:
        places = ours.places + shifts[ours.owners]
        inside = (places >= 0) & (places < theirs.lengths[ours.owners])
        same = their_words[(theirs.starts[ours.owners] + places).where(inside, -1)] == ours.values
        return torch.bincount(ours.owners[same], minlength=len(ours)) / longest

    return {
        "length": longest.log(),
        "same length": (ours.lengths == theirs.lengths).float(),
        "query's length": ours.lengths / longest,
        "term's length": theirs.lengths / longest,
        "same words from the start": same_words(torch.zeros_like(longest)),
        "same words from the end": same_words(theirs.lengths - ours.lengths),
    }


def _weight(unmatched: Tensor, outside: Tensor) -> Tensor:
    return unmatched.minimum(outside).sum(2).log1p()


def _joined(lists: Ragged, texts: Ragged) -> Ragged:
    """For each list, the words of all the `texts` that it numbers."""
    own = texts.take(lists.values)
    return Ragged(own.values, torch.zeros_like(lists.lengths).index_add_(0, lists.owners, own.lengths))


def _product(ours: Bags, theirs: Bags) -> Tensor:
    """Of each bag with the one in the same row."""
    places = _places(_keys(ours.items), _keys(theirs.items))
    weights = torch.cat([theirs.weights, torch.zeros(1)])[places]
    return Bags(ours.items, ours.weights * weights).totals()


def _keys(texts: Ragged) -> Tensor:
    return texts.owners * BUCKETS + texts.values % BUCKETS


def _places(keys: Tensor, ascending: Tensor) -> Tensor:
    """Where each key stands among the others, or -1."""
    places = torch.searchsorted(ascending, keys)
    return places.where(torch.cat([ascending, torch.tensor([-1])])[places] == keys, -1)


def _others(table: Tensor) -> Tensor:
    """[queries, nearest, nearest], with nothing where a term meets itself."""
    return table * (1 - torch.eye(table.shape[2]))


def _closest(vectors: Tensor) -> Tensor:
    """How like another of the nearest each is. In a family of patterned terms, being alike says little."""
    return _others(vectors @ vectors.transpose(1, 2)).amax(2)


def _contested(name: str, values: Tensor) -> Features:
    return {name: values, f"{name}: lead": values - _others(values[:, None]).amax(2)}


def _named(group: str, features: Features) -> Features:
    return {f"{group}: {name}": values for name, values in features.items()}
