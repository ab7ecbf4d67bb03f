"""A batch of queries in a scene. Unless they are independent, its rows are terms too, numbered after the graph's."""

from collections.abc import Iterable, Sequence

import torch
from torch import Tensor
from torch.nn import functional

from rama_obo.engine.comparison import WAYS, Profile, compare
from rama_obo.engine.devices import batch_scale
from rama_obo.engine.mentions import Mentions, mentions
from rama_obo.engine.ragged import Ragged
from rama_obo.engine.scene import Scene
from rama_obo.engine.texts import Texts

CELLS = 1 << 19  # terms times queries compared at once, which bounds memory
SHARPNESS = 16  # of votes: a term that is 0.1 less alike has a fifth of the say


class Batch:
    def __init__(self, scene: Scene, texts: Texts, independent: bool) -> None:
        graph, extra = scene.graph, 0 if independent else len(texts)
        self.graph, self.independent, self.queries = graph, independent, Profile(texts, scene.habits)
        self.terms = scene.terms
        self._groups = [scene.terms] if independent else [scene.terms, self.queries]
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
        heard = mentions(scene.terms.texts, [(texts, torch.ones(len(texts), dtype=torch.bool))])
        self._is_named = Mentions(heard.named, heard.speaker, heard.how).take(graph.visible[heard.speaker])

        self.facts = {name: functional.pad(values, (0, extra)) for name, values in scene.facts.items()}
        self.facts["is a row"] = (torch.arange(len(self)) >= len(graph)).float()
        self.facts |= {name: torch.cat([group.traits[name] for group in self._groups]) for name in scene.terms.traits}

    def __len__(self) -> int:
        return len(self.visible)

    def chunks(self, candidates: int = 1) -> Sequence[Tensor]:
        """The queries, a few at a time."""
        cells = CELLS * batch_scale(self.visible.device)
        size = min(max(16, cells // len(self)), cells // 32 // candidates + 1)
        return torch.arange(len(self.queries.texts)).split(size)

    def compare(self, rows: Tensor, ways: Iterable[str] = WAYS) -> dict[str, Tensor]:
        """For each way, a matrix [terms, rows]."""
        likeness = {}
        for way in ways:
            parts = [compare(group, self.queries, rows, way) for group in self._groups]
            if not self.independent:
                parts[1][rows, torch.arange(len(rows))] = 0  # a row says nothing about itself
            likeness[way] = parts[0] if self.independent else torch.cat(parts)
        return likeness

    def allowed(self, rows: Tensor) -> Tensor:
        """[terms, rows]: what is visible, and is not the query itself."""
        return self.visible[:, None] & (torch.arange(len(self))[:, None] != len(self.graph) + rows)

    def says(self, rows: Tensor) -> Mentions:
        """The terms that these queries name."""
        return _of_rows(self._says, rows)

    def is_named(self, rows: Tensor) -> Mentions:
        """The terms that name these queries, with the roles turned round: `speaker` is still the query."""
        return _of_rows(self._is_named, rows)

    def neighbours(self, likeness: Tensor) -> Tensor:
        """The say of each term of the graph in a vote [graph's terms, rows]; the most alike have most."""
        return torch.add(self._voters, likeness[: len(self.graph)], alpha=SHARPNESS).softmax(0).nan_to_num_()

    def votes(self, likeness: Tensor) -> Tensor:
        """The say that each term's children have together [terms, rows]."""
        return self.down.reduce(self.neighbours(likeness), "sum")


def _of_rows(found: Mentions, rows: Tensor) -> Mentions:
    own = found.take(((found.speaker >= rows[0]) & (found.speaker <= rows[-1])).nonzero()[:, 0])
    return own._replace(speaker=own.speaker - rows[0])
