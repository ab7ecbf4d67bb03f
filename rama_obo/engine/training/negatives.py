"""The paper's examples: a right position, and wrong ones drawn afresh from all that the ontology has."""

import torch
from torch import Tensor

from rama_obo.engine.devices import working_on
from rama_obo.engine.evidence.relatives import Relatives
from rama_obo.engine.index.catalog import Catalog
from rama_obo.engine.index.graph import NOBODY, ROOT_NODE, Graph
from rama_obo.engine.networks.rama import Positions
from rama_obo.engine.settings import Settings
from rama_obo.engine.text.texts import Texts
from rama_obo.engine.training.examples import Examples

NEAR_SHARE = 0.5  # of the negatives, which come from the query's retrieved candidates


class PositionSampler:
    """Ranking covers every position, so a network that met only near ones would misjudge the far ones."""

    def __init__(self, catalog: Catalog, texts: Texts, examples: Examples, settings: Settings) -> None:
        self._examples, self._texts = examples, texts
        self._near = round(settings.negatives * NEAR_SHARE)
        self._far = settings.negatives - self._near
        with working_on(texts.rows.device):
            self._graph, nodes = Graph(catalog.parents), torch.arange(len(catalog))
            ancestors, _ = self._graph.nearest_ancestors(nodes, settings.reach)
            child, way = (ancestors != NOBODY).nonzero().T
            # Every position as (parent, child), where the root stands for no child.
            self._all = torch.stack([torch.cat([nodes, ancestors[child, way]]), torch.cat([nodes * 0, child])], 1)

    def draw(self, rows: Tensor) -> Positions:
        """For each example in turn: a right position, and then its negatives."""
        examples = self._examples.take(rows)
        parts = zip(_among_candidates(examples, self._near), self._far_from(examples), strict=True)
        parent, child, siblings = (torch.cat([near, far.to(near)], 1) for near, far in parts)
        query = examples.candidates.query[:, None].expand_as(parent)
        return Positions(query.flatten(), parent.flatten(), child.flatten(), siblings.flatten(0, 1))

    def _far_from(self, examples: Examples) -> tuple[Tensor, Tensor, Tensor]:
        """Text numbers. A position that has the query in it, or is under one of its parents, is drawn again."""
        texts, graph = self._texts, self._graph
        with working_on(texts.rows.device):
            terms = examples.term.to(texts.rows.device)
            drawn = self._all[torch.randint(len(self._all), (len(terms), 4 * self._far))]
            is_parent = graph.has_edges(terms.repeat_interleave(drawn.shape[1]), drawn[..., 0].flatten())
            unfit = (drawn == terms[:, None, None]).any(2) | is_parent.view(len(terms), -1)
            kept = unfit.byte().argsort(dim=1, stable=True)[:, : self._far]
            parent, child = drawn.take_along_dim(kept[..., None], 1).unbind(2)
            similarity = texts.bags["words"].dot(texts.bags["words"].take(terms))
            siblings = Relatives(graph.down, parent.T).extremes(similarity).clamp(min=ROOT_NODE)
            return texts.rows[parent], texts.rows[child], texts.rows[siblings]


def _among_candidates(examples: Examples, negatives: int) -> tuple[Tensor, Tensor, Tensor]:
    """Text numbers of a right position [Q, 1 + negatives] and of wrong ones."""
    found, right = examples.candidates, examples.right_positions().flatten(1)
    pools = (right, 1), (found.valid_positions().flatten(1) & ~right, negatives)
    chosen = torch.cat([torch.multinomial(pool + 1e-9, count, replacement=True) for pool, count in pools], 1)
    ways, query = 1 + found.above.shape[2], torch.arange(len(chosen), device=chosen.device)[:, None]
    slot, way = chosen // ways, chosen % ways
    parent = slot.where(way == 0, found.above[query, slot, way - 1]).clamp(max=found.nodes.shape[1] - 1)
    return found.texts[query, parent], found.texts[query, slot * (way > 0)], found.siblings[query, parent]
