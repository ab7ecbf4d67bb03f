"""How often a term that a label or definition names is the parent, by the words around its name.

"X that occurs in dogs" may never be a kind of X, in an ontology where "X that is caused by" always is.
"""

import torch
from torch import Tensor
from torch.nn import functional

from rama_obo.engine.index.graph import Graph
from rama_obo.engine.index.tally import Tally, key_of
from rama_obo.engine.links import Links
from rama_obo.engine.text.mentions import Occurrences, occurrences
from rama_obo.engine.text.texts import Texts

USUAL_RATE = 0.2  # where the ontology gives no case of a kind of mention


class MentionRates:
    def __init__(self, texts: Texts, graph: Graph, cases: Tensor) -> None:
        """Rates are measured on the terms `cases`."""
        found = occurrences(texts, [(texts, graph.visible)], cases)
        found = found.take(found.longest)
        keys, direct = _contexts(texts, found), graph.has_edges(found.text, found.named)
        ones = torch.ones_like(direct)
        self._direct = {name: Tally(own, direct, ones) for name, own in keys.items()}
        heads = _heads(texts, found)
        above = graph.is_below(found.text[heads], found.named[heads])
        self._above = {name: Tally(keys[name][heads], above, ones[heads]) for name in ("place", "pattern")}

    def of(self, queries: Texts, found: Occurrences) -> Links:
        found = found.take(found.longest)
        keys, heads = _contexts(queries, found), _heads(queries, found)
        rates = _rates(self._direct, keys, "parent by") | {
            name: rate * heads for name, rate in _rates(self._above, keys, "ancestor by").items()
        }
        parts = {"definition": found.in_label == 0, "label": found.in_label == 1}
        values = {f"{part} mention: {name}": rate * own for part, own in parts.items() for name, rate in rates.items()}
        return Links(found.text, found.named, values | {"mention rate": rates["parent by next word"]})


def _rates(tallies: dict[str, Tally], keys: dict[str, Tensor], prefix: str) -> dict[str, Tensor]:
    usual = tallies["place"].rate(keys["place"], USUAL_RATE)
    return {
        f"{prefix} {name}": usual if name == "place" else own.rate(keys[name], usual) for name, own in tallies.items()
    }


def _heads(texts: Texts, found: Occurrences) -> Tensor:
    """The mentions that open a definition, or hold the noun of its genus or of the label."""
    noun = torch.where(found.in_label == 1, texts.lengths["head"][found.text], texts.lengths["genus head"][found.text])
    return (found.start < noun) & (found.start + found.length >= noun) | (found.start + found.in_label == 0)


def _contexts(texts: Texts, found: Occurrences) -> dict[str, Tensor]:
    """Keys for the place of each mention, alone and with what stands around it."""
    in_label, end = found.in_label == 1, found.start + found.length

    def word(place: Tensor) -> Tensor:
        own = []
        for words in (texts.labels, texts.bodies):
            inside = (place >= 0) & (place < words.lengths[found.text])
            own.append(functional.pad(words.values, (0, 1))[(words.starts[found.text] + place).where(inside, -1)])
        return own[0].where(in_label, own[1])

    phrase_end = torch.where(in_label, texts.lengths["head"][found.text], texts.lengths["genus"][found.text])
    place = key_of(in_label, found.start == 0, (end - phrase_end).sign(), found.by_label)
    return {
        "place": place,
        "word before": key_of(place, word(found.start - 1)),
        "next word": key_of(place, word(end)),
        "pattern": key_of(place, word(end), word(end + 1), word(end + 2)),
        "term": key_of(place, found.named),
    }
