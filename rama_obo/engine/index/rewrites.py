"""Label rewrites: ways from a term's label to its parent's, each with how often it is right in this ontology.

mined       what an edge changed, done again: "positive regulation of X" to "regulation of X"
shortened   some words are dropped: "lake formed by ice" to "lake"
broadened   a phrase that names a term gives way to a broader one: "citrulline level" to "amino acid level"
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from rama_obo.engine.index.graph import Graph
from rama_obo.engine.index.tally import Tally, key_of
from rama_obo.engine.index.taxonomy import Taxonomy
from rama_obo.engine.index.word_edits import WordEdits
from rama_obo.engine.keeping import Keeper, afresh, kept_as
from rama_obo.engine.links import Links
from rama_obo.engine.text.texts import Texts
from rama_obo.engine.text.word_sums import Lookup, Phrases

RULES_A_PHRASE = 12  # the commonest
USUAL_RATE = 0.2  # of a kind of rewrite that the ontology gives no case of
# From asking terms [n] and sums of words [n]: the places of those that name a term, that term, and if by its label.
Resolver = Callable[[Tensor, Tensor], tuple[Tensor, Tensor, Tensor]]


class Hits(NamedTuple):
    """Rewritten labels that name a term; each tensor is [hits]."""

    source: Tensor
    target: Tensor
    kind: Tensor  # a key for a wide class of rewrites, whose rate stands in for that of a rare rule
    rule: Tensor

    def take(self, kept: Tensor) -> "Hits":
        return Hits(*(column[kept] for column in self))


class Rewrites:
    def __init__(
        self, texts: Texts, graph: Graph, edits: WordEdits, taxonomies: Sequence[Taxonomy], cases: Tensor, keep: Keeper
    ) -> None:
        """Rates are measured on the terms `cases`. The first taxonomy is the ontology's own."""
        self._texts, self._graph, self._taxonomies = texts, graph, taxonomies
        removed, change = edits.commonest_first()
        self._rules = Lookup(removed, change)
        keep = keep if len(taxonomies) == 1 else afresh  # a keeper knows nothing of references
        self._tallies = kept_as(keep, "rewrites", Tally, lambda: self._count(cases))

    def of(self, queries: Texts, *, independent: bool) -> Links:
        """From each query to the terms, and unless `independent` the rows, that its label is rewritten into."""
        resolve = _resolver(queries, self._texts, self._graph, with_rows=not independent)
        parts = []
        for name, hits in self._hits(queries, torch.arange(len(queries)), resolve).items():
            by_kind, by_rule = self._tallies[f"{name} by kind"], self._tallies[f"{name} by rule"]
            right, cases = by_rule[hits.rule]
            # A mined rule is right for the edge that it came from, so its kind's rate would flatter it.
            rate = (
                right / (cases + 1) if name == "mined" else by_rule.rate(hits.rule, by_kind.rate(hits.kind, USUAL_RATE))
            )
            values = {
                f"{name}: found": torch.ones_like(rate),
                f"{name}: rate": rate,
                f"{name}: cases": cases.log1p() / 3,
            }
            parts.append(Links(hits.source, hits.target, values | {"rewrite rate": rate}))
        return Links.joined(parts)

    def _count(self, cases: Tensor) -> dict[str, Tally]:
        texts, tallies = self._texts, {}
        for name, hits in self._hits(texts, cases, _resolver(texts, texts, self._graph, with_rows=False)).items():
            right = self._graph.has_edges(hits.source, hits.target)
            for by, keys in (("kind", hits.kind), ("rule", hits.rule)):
                tallies[f"{name} by {by}"] = Tally.of(keys, right, torch.ones_like(right))
        return tallies

    def _hits(self, texts: Texts, terms: Tensor, resolve: Resolver) -> dict[str, Hits]:
        phrases = texts.label_sums.phrases(terms)
        broadened = [self._broadened(texts, terms, number, resolve) for number in range(len(self._taxonomies))]
        nearest, further = (Hits(*map(torch.cat, zip(*hits, strict=True))) for hits in zip(*broadened, strict=True))
        shortened = _shortened(texts, phrases, resolve)
        return {
            "mined": self._mined(texts, terms, phrases, resolve),
            **shortened,
            "broadened least": nearest,
            "broadened more": further,
        }

    def _mined(self, texts: Texts, terms: Tensor, phrases: Phrases, resolve: Resolver) -> Hits:
        """The empty phrase stands for the rules that only add words."""
        sums = texts.label_sums
        labels, removed = torch.cat([phrases.label, terms]), torch.cat([sums.of(phrases), torch.zeros_like(terms)])
        place, change = self._rules(removed, RULES_A_PHRASE)
        source = labels[place]
        found, target, _ = resolve(source, sums.totals[source] + change)
        return _distinct(Hits(source[found], target, torch.zeros_like(target), change[found]))

    def _broadened(self, texts: Texts, terms: Tensor, number: int, resolve: Resolver) -> tuple[Hits, Hits]:
        """For each phrase, the hits that go the fewest steps, and the others."""
        taxonomy, sums = self._taxonomies[number], texts.label_sums
        found = taxonomy.names.search.find(texts.labels.take(terms))
        source, named = terms[found.text], taxonomy.names.owners[found.name]
        kept = taxonomy.graph.visible[named] & ((named != source) | (texts.names is not taxonomy.names))
        phrases = Phrases(source[kept], found.start[kept], (found.start + found.length)[kept])
        distinct, inverse = named[kept].unique(return_inverse=True)
        broader = taxonomy.broader(distinct)
        phrase, way = Lookup(broader.place, torch.arange(len(broader.place)))(inverse, most=200)
        names = taxonomy.names.sums.take(broader.term[way])
        phrase, way = phrase[names.owners], way[names.owners]
        frame = (sums.totals[phrases.label] - sums.of(phrases))[phrase]

        place, target, by_label = resolve(phrases.label[phrase], frame + names.values)
        phrase, way, frame = phrase[place], way[place], frame[place]
        steps, related = broader.steps[way], broader.related[way]
        groups = (phrase * 2 + related) * 2 + (steps == 0)
        least = torch.zeros(4 * len(inverse), dtype=torch.long).scatter_reduce(
            0, groups, steps, "amin", include_self=False
        )
        is_least = (steps == least[groups]) & (steps > 0)
        kind = key_of(
            number, related, steps == 0, frame == 0, by_label, taxonomy.names.is_label[found.name[kept][phrase]]
        )
        hits = Hits(phrases.label[phrase], target, kind, key_of(kind, frame))
        return _distinct(hits.take(is_least)), _distinct(hits.take(~is_least))


def _shortened(texts: Texts, phrases: Phrases, resolve: Resolver) -> dict[str, Hits]:
    """The same hits twice: with rules by the first word that is dropped, and by the last."""
    sums = texts.label_sums
    found, target, by_label = resolve(phrases.label, sums.totals[phrases.label] - sums.of(phrases))
    source, start, end = (column[found] for column in phrases)
    shortest = torch.zeros(len(texts), dtype=torch.long).scatter_reduce(
        0, source, end - start, "amin", include_self=False
    )
    kind = key_of(start == 0, end == texts.labels.lengths[source], end - start == shortest[source], by_label)
    first, last = (texts.labels.values[texts.labels.starts[source] + place] for place in (start, end - 1))
    return {
        "shortened from": _distinct(Hits(source, target, kind, key_of(kind, first))),
        "shortened up to": _distinct(Hits(source, target, kind, key_of(kind, last))),
    }


def _resolver(asking: Texts, terms: Texts, graph: Graph, *, with_rows: bool) -> Resolver:
    def resolve(sources: Tensor, sums: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        parts = []
        for group, offset in [(terms, 0), (asking, len(terms))][: 1 + with_rows]:
            place, name = group.names.with_sums(sums)
            target = group.names.owners[name]
            kept = ((target != sources[place]) | (group is not asking)) & (offset > 0 or graph.visible[target])
            parts.append((place[kept], target[kept] + offset, group.names.is_label[name[kept]]))
        places, targets, by_label = map(torch.cat, zip(*parts, strict=True))
        return places, targets, by_label

    return resolve


def _distinct(hits: Hits) -> Hits:
    """A rule counts once for a pair of terms, however many of their names it joins."""
    keys, order = key_of(hits.source, hits.target, hits.rule).sort(stable=True)
    return hits.take(order[keys.diff(prepend=keys[:1] - 1) != 0])
