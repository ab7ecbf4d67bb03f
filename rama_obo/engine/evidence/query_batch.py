"""A batch of queries against an ontology. Unless independent, its rows are terms too, numbered after the graph's."""

import math
import re
from collections.abc import Iterable, Sequence

import torch
from torch import Tensor
from torch.nn import functional

from rama_obo.engine.devices import batch_scale
from rama_obo.engine.index.ontology_index import OntologyIndex
from rama_obo.engine.index.similarity import MEASURES, Profile, compare
from rama_obo.engine.links import Links
from rama_obo.engine.ragged import Ragged
from rama_obo.engine.text.mentions import mentions, occurrences, shared_names
from rama_obo.engine.text.phrases import MAX_CHARACTERS
from rama_obo.engine.text.texts import Texts

CELLS = 1 << 19  # terms times queries compared at once, which bounds memory
SHARPNESS = 16  # of votes: a term that is 0.1 less alike has a fifth of the say
_CURIE = re.compile(r"\b([A-Za-z]{2,20})[:_](\d{3,12})\b")


class QueryBatch:
    def __init__(self, index: OntologyIndex, texts: Texts, independent: bool) -> None:
        graph, extra = index.graph, 0 if independent else len(texts)
        self.graph, self.independent, self.queries = graph, independent, Profile(texts, index.statistics)
        self.catalog, self.terms, self.word_edits = index.catalog, index.terms, index.word_edits
        self.groups = [index.terms] if independent else [index.terms, self.queries]
        self.visible = functional.pad(graph.visible, (0, extra), value=True)
        self.up, self.down = self.with_rows(graph.up), self.with_rows(graph.down)
        self.texts = torch.cat([group.texts.rows for group in self.groups])
        self.namespaces = torch.cat([group.texts.namespaces for group in self.groups])
        self.label_words = torch.cat([group.texts.label_words for group in self.groups])
        self.query_words = texts.label_words
        self._voters = (graph.up.lengths > 0).float()[:, None]

        seen = self.visible.split([len(group.texts) for group in self.groups])
        groups = [(group.texts, visible) for group, visible in zip(self.groups, seen, strict=True)]
        found = occurrences(texts, groups)
        self.says, self.mention_rates = mentions(texts, found), index.mention_rates.of(texts, found)
        self.shared_names = shared_names(texts, groups)
        self.citations = _citations(texts, index)
        self.rewrites = index.rewrites.of(texts, independent=independent)
        found = occurrences(index.terms.texts, [(texts, torch.ones(len(texts), dtype=torch.bool))])
        heard = mentions(index.terms.texts, found.take(graph.visible[found.text]))
        self.is_named = Links(heard.target, heard.source, heard.values)  # from each query to the terms that name it
        numbers = index.catalog.target_numbers
        targets = Ragged.of([[numbers[each] for each in own.targets if each in numbers] for own in texts.wordings])
        self.targets = Links(targets.owners, targets.values, {})

        self.facts = {name: functional.pad(values, (0, extra)) for name, values in index.facts.items()}
        self.facts["is a row"] = (torch.arange(len(self)) >= len(graph)).float()
        self.facts |= {name: torch.cat([group.traits[name] for group in self.groups]) for name in index.terms.traits}

    def __len__(self) -> int:
        return len(self.visible)

    def with_rows(self, lists: Ragged) -> Ragged:
        """Lists for the ontology's terms, with an empty one for each row."""
        return Ragged(lists.values, functional.pad(lists.lengths, (0, len(self) - len(lists))))

    def chunks(self, candidates: int = 1) -> Sequence[Tensor]:
        """The queries, a few at a time."""
        cells = CELLS * batch_scale(self.visible.device)
        size = min(max(16, cells // len(self)), cells // 32 // candidates + 1)
        return torch.arange(len(self.queries.texts)).split(size)

    def compare(self, rows: Tensor, measures: Iterable[str] = MEASURES) -> dict[str, Tensor]:
        """For each measure, a matrix [terms, rows]."""
        similarity = {}
        for measure in measures:
            parts = [compare(group, self.queries, rows, measure) for group in self.groups]
            if not self.independent:
                parts[1][rows, torch.arange(len(rows))] = 0  # a row says nothing about itself
            similarity[measure] = parts[0] if self.independent else torch.cat(parts)
        return similarity

    def allowed(self, rows: Tensor) -> Tensor:
        """[terms, rows]: what is visible, and is not the query itself."""
        return self.visible[:, None] & (torch.arange(len(self))[:, None] != len(self.graph) + rows)

    def neighbours(self, similarity: Tensor) -> Tensor:
        """The say of each term of the graph in a vote [graph's terms, rows]; the most alike have most."""
        say = (similarity[: len(self.graph)] * (SHARPNESS / math.log(2))).exp2_().mul_(self._voters)
        return say.div_(say.sum(0).clamp_(min=1e-30))  # torch's softmax down the columns takes twice as long

    def votes(self, similarity: Tensor) -> Tensor:
        """The say that each term's children have together [terms, rows]."""
        return self.down.reduce(self.neighbours(similarity), "sum")


def _citations(texts: Texts, index: OntologyIndex) -> Links:
    """From each definition to the terms whose IDs it cites; the first counts most."""
    to_id, numbers = index.catalog.ontology.to_id, index.catalog.numbers
    cited = (map(":".join, _CURIE.findall(own.definition[:MAX_CHARACTERS])) for own in texts.wordings)
    nodes = Ragged.of([[numbers[each] for each in map(to_id, own) if each in numbers] for own in cited])
    return Links(nodes.owners, nodes.values, {"cited by ID": 1 / (1 + nodes.places)}).take(
        index.graph.visible[nodes.values]
    )
