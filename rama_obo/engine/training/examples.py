"""Training data: hidden terms with their candidates and the right answers."""

import random
import zlib
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import torch
from torch import Tensor

from rama_obo.engine.devices import working_on
from rama_obo.engine.evidence.candidates import Candidates
from rama_obo.engine.evidence.features import Evidence
from rama_obo.engine.index.catalog import Catalog
from rama_obo.engine.index.ontology_index import OntologyIndex
from rama_obo.engine.networks.calibration import USUAL_INDIRECT_GENUS, kind_of
from rama_obo.engine.ragged import Ragged, concatenated
from rama_obo.engine.settings import Settings
from rama_obo.engine.text.texts import Texts
from rama_obo.engine.training.episodes import MAX_FAMILY, Episode, episode_size, episodes
from rama_obo.plumbing import progress

CANDIDATES = 48
MOST_EPISODES = 40
HELD_OUT = 8  # one term in this many is kept for validation and calibration


class Examples(NamedTuple):
    candidates: Candidates
    parents: Tensor  # [Q, K], whether each candidate is a right parent
    children: Tensor  # [Q, K]
    is_leaf: Tensor  # [Q]
    kind: Tensor  # [Q], as calibration tells queries apart
    term: Tensor  # [Q]
    held_out: Tensor  # [Q]; a term that is held out for validation is never a query in training

    def take(self, rows: Tensor) -> "Examples":
        return Examples(self.candidates.take(rows), *(column[rows] for column in self[1:]))

    def to(self, device: torch.device) -> "Examples":
        return Examples(self.candidates.to(device), *(column.to(device) for column in self[1:]))

    def right_positions(self) -> Tensor:
        """[Q, K, 1 + reach]"""
        under_parent = self.candidates.of_ancestors(self.parents.float()) > 0
        return torch.cat(
            [(self.parents & self.is_leaf[:, None])[..., None], under_parent & self.children[..., None]], 2
        )

    def indirect_genus(self) -> float:
        """How often, in batches, a genus that is an ancestor is no direct parent. The usual share without data."""
        candidates, batched = self.candidates, self.kind == kind_of(torch.tensor(True), independent=False).item()
        above = candidates.at_ancestors(self.parents[..., None].expand_as(candidates.above).float()) > 0
        direct, either = (
            int((candidates.is_genus & right).any(1)[batched].sum()) for right in (self.parents, self.parents | above)
        )
        return (either - direct + 5 * USUAL_INDIRECT_GENUS) / (either + 5)


def joined(parts: Iterable[Examples], most: int) -> Examples:
    """Up to `most` examples in one piece."""
    split = len(Candidates._fields)
    columns = concatenated(
        ([*part.candidates, *part[1:]] for part in parts), [most] * (split + len(Examples._fields) - 1)
    )
    return Examples(Candidates(*columns[:split]), *columns[split:])


def prepare(catalog: Catalog, texts: Texts, settings: Settings) -> Examples:
    count = min(MOST_EPISODES, -(-settings.queries // episode_size(catalog)))
    chosen = islice(episodes(catalog, texts.vectors["whole"], settings.seed, growth=settings.evidence), count)
    shown = progress.track(chosen, "Hiding terms", count)
    with working_on(texts.encodings.device):
        held_out = torch.tensor([zlib.crc32(t.id.encode(errors="replace")) % HELD_OUT == 0 for t in catalog.terms])
        parts = (part for episode in shown for part in _examples(episode, texts, settings, held_out))
        return joined(parts, count * (episode_size(catalog) + MAX_FAMILY + 1))


def _examples(episode: Episode, texts: Texts, settings: Settings, held_out: Tensor) -> Iterator[Examples]:
    queries = Texts(episode.wordings, texts.encodings, texts)
    parents, children = Ragged.of(episode.parents), Ragged.of(episode.children)
    kinds, terms = kind_of(queries.defined, episode.independent), torch.tensor(episode.queries)
    forced = () if settings.evidence else _right_and_random(episode)
    index, reach = OntologyIndex(texts, episode.graph), min(settings.reach, 8)
    found = Evidence(index, queries, min(CANDIDATES, len(texts)), reach, independent=episode.independent).candidates(
        forced
    )
    for rows, candidates in found:
        right = _among(candidates, parents.take(rows)), _among(candidates, children.take(rows))
        yield Examples(candidates, *right, children.lengths[rows] == 0, kinds[rows], terms[rows], held_out[terms[rows]])


def _right_and_random(episode: Episode) -> list[Sequence[int]]:
    """A network that ranks every position must meet the right one, and far-off ones as well as near ones."""
    chance = random.Random(episode.queries[0])
    visible = episode.graph.visible.nonzero()[:, 0].tolist()
    forced: list[Sequence[int]] = []
    for parents, children in zip(episode.parents, episode.children, strict=True):
        far = chance.choices(visible, k=10)
        forced.append(
            [*parents[:3], *children[:3], *far, *(up for node in far for up in episode.graph.parents[node][:1])]
        )
    return forced


def _among(candidates: Candidates, right: Ragged) -> Tensor:
    rows = torch.arange(len(right))[:, None]
    return torch.isin(rows << 32 | candidates.nodes, right.owners << 32 | right.values) & candidates.real
