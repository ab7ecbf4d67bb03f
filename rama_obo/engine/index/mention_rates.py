"""How often a term that a label or definition names is the parent, by the words around its name.

"X that occurs in dogs" may never be a kind of X, in an ontology where "X that is caused by" always is.
"""

import torch
from torch import Tensor
from torch.nn import functional

from rama_obo.engine.index.graph import Graph
from rama_obo.engine.index.tally import Tally, key_of
from rama_obo.engine.keeping import Keeper, kept_as
from rama_obo.engine.links import Links
from rama_obo.engine.text.mentions import Occurrences, occurrences
from rama_obo.engine.text.texts import Texts

USUAL_RATE = 0.2  # where the ontology gives no case of a kind of mention
_OF_ANCESTORS = ("place", "pattern")  # the contexts by which more distant kin are counted too


class MentionRates:
    def __init__(self, texts: Texts, graph: Graph, cases: Tensor, keep: Keeper) -> None:
        """Rates are measured on the terms `cases`."""
        self._tallies = kept_as(keep, "mentions", Tally, lambda: _count(texts, graph, cases))

    def of(self, queries: Texts, found: Occurrences) -> Links:
        found = found.take(found.longest)
        keys, heads = _contexts(queries, found), _heads(queries, found)
        above = self._rates("ancestor", {name: keys[name] for name in _OF_ANCESTORS})
        rates = self._rates("parent", keys) | {name: rate * heads for name, rate in above.items()}
        parts = {"definition": found.in_label == 0, "label": found.in_label == 1}
        values = {f"{part} mention: {name}": rate * own for part, own in parts.items() for name, rate in rates.items()}
        return Links(found.text, found.named, values | {"mention rate": rates["parent by next word"]})

    def _rates(self, kin: str, keys: dict[str, Tensor]) -> dict[str, Tensor]:
        usual = self._tallies[f"{kin} by place"].rate(keys["place"], USUAL_RATE)
        return {
            f"{kin} by {name}": usual if name == "place" else self._tallies[f"{kin} by {name}"].rate(own, usual)
            for name, own in keys.items()
        }


def _count(texts: Texts, graph: Graph, cases: Tensor) -> dict[str, Tally]:
    found = occurrences(texts, [(texts, graph.visible)], cases)
    found = found.take(found.longest)
    keys, heads = _contexts(texts, found), _heads(texts, found)
    direct, above = graph.has_edges(found.text, found.named), graph.is_below(found.text[heads], found.named[heads])
    ones = torch.ones_like(direct)
    return {f"parent by {name}": Tally.of(own, direct, ones) for name, own in keys.items()} | {
        f"ancestor by {name}": Tally.of(keys[name][heads], above, ones[heads]) for name in _OF_ANCESTORS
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
