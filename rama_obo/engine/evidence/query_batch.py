"""A batch of queries in a index. Unless they are independent, its rows are terms too, numbered after the graph's."""

from collections.abc import Iterable, Sequence

import torch
from torch import Tensor
from torch.nn import functional

from rama_obo.engine.devices import batch_scale
from rama_obo.engine.index.ontology_index import OntologyIndex
from rama_obo.engine.index.similarity import MEASURES, Profile, compare
from rama_obo.engine.ragged import Ragged
from rama_obo.engine.text.mentions import Mentions, mentions
from rama_obo.engine.text.texts import Texts

CELLS = 1 << 19  # terms times queries compared at once, which bounds memory
SHARPNESS = 16  # of votes: a term that is 0.1 less alike has a fifth of the say


class QueryBatch:
    def __init__(self, index: OntologyIndex, texts: Texts, independent: bool) -> None:
        graph, extra = index.graph, 0 if independent else len(texts)
        self.graph, self.independent, self.queries = graph, independent, Profile(texts, index.habits)
        self.terms = index.terms
        self._groups = [index.terms] if independent else [index.terms, self.queries]
        self.visible = functional.pad(graph.visible, (0, extra), value=True)
        self.up, self.down = (
            Ragged(way.values, functional.pad(way.lengths, (0, extra))) for way in (graph.up, graph.down)
        )
        self.texts = torch.cat([group.texts.rows for group in self._groups])
        self._voters = (graph.up.lengths > 0).float().log()[:, None]

        seen = self.visible.split([len(group.texts) for group in self._groups])
        self._says = mentions(
            texts, [(group.texts, visible) for group, visible in zip(self._groups, seen, strict=True)]
        )
        heard = mentions(index.terms.texts, [(texts, torch.ones(len(texts), dtype=torch.bool))])
        self._is_named = Mentions(heard.named, heard.speaker, heard.how).take(graph.visible[heard.speaker])

        self.facts = {name: functional.pad(values, (0, extra)) for name, values in index.facts.items()}
        self.facts["is a row"] = (torch.arange(len(self)) >= len(graph)).float()
        self.facts |= {name: torch.cat([group.traits[name] for group in self._groups]) for name in index.terms.traits}

    def __len__(self) -> int:
        return len(self.visible)

    def chunks(self, candidates: int = 1) -> Sequence[Tensor]:
        """The queries, a few at a time."""
        cells = CELLS * batch_scale(self.visible.device)
        size = min(max(16, cells // len(self)), cells // 32 // candidates + 1)
        return torch.arange(len(self.queries.texts)).split(size)

    def compare(self, rows: Tensor, ways: Iterable[str] = MEASURES) -> dict[str, Tensor]:
        """For each way, a matrix [terms, rows]."""
        similarity = {}
        for way in ways:
            parts = [compare(group, self.queries, rows, way) for group in self._groups]
            if not self.independent:
                parts[1][rows, torch.arange(len(rows))] = 0  # a row says nothing about itself
            similarity[way] = parts[0] if self.independent else torch.cat(parts)
        return similarity

    def allowed(self, rows: Tensor) -> Tensor:
        """[terms, rows]: what is visible, and is not the query itself."""
        return self.visible[:, None] & (torch.arange(len(self))[:, None] != len(self.graph) + rows)

    def says(self, rows: Tensor) -> Mentions:
        """The terms that these queries name."""
        return _of_rows(self._says, rows)

    def is_named(self, rows: Tensor) -> Mentions:
        """The terms that name these queries, with the roles turned round: `speaker` is still the query."""
        return _of_rows(self._is_named, rows)

    def neighbours(self, similarity: Tensor) -> Tensor:
        """The say of each term of the graph in a vote [graph's terms, rows]; the most alike have most."""
        return torch.add(self._voters, similarity[: len(self.graph)], alpha=SHARPNESS).softmax(0).nan_to_num_()

    def votes(self, similarity: Tensor) -> Tensor:
        """The say that each term's children have together [terms, rows]."""
        return self.down.reduce(self.neighbours(similarity), "sum")


def _of_rows(found: Mentions, rows: Tensor) -> Mentions:
    own = found.take(((found.speaker >= rows[0]) & (found.speaker <= rows[-1])).nonzero()[:, 0])
    return own._replace(speaker=own.speaker - rows[0])
