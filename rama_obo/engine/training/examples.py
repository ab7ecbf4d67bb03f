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
from rama_obo.engine.evidence.query_batch import QueryBatch
from rama_obo.engine.evidence.retrieval import Retrieval
from rama_obo.engine.index.catalog import Catalog
from rama_obo.engine.index.ontology_index import OntologyIndex
from rama_obo.engine.networks.calibration import kind_of
from rama_obo.engine.ragged import Ragged, concatenated
from rama_obo.engine.settings import Settings
from rama_obo.engine.text.texts import Texts
from rama_obo.engine.training.episodes import MAX_FAMILY, MAX_HIDDEN, Episode, episode_size, episodes
from rama_obo.plumbing import progress

CANDIDATES = 48
MOST_EPISODES = 40
LARGE = 12_000  # terms, from which an ontology gets fewer examples, as each is compared with all of them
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


def joined(parts: Iterable[Examples], most: int) -> Examples:
    """Up to `most` examples in one piece."""
    split = len(Candidates._fields)
    columns = concatenated(
        ([*part.candidates, *part[1:]] for part in parts), [most] * (split + len(Examples._fields) - 1)
    )
    return Examples(Candidates(*columns[:split]), *columns[split:])


def held_out(catalog: Catalog) -> Tensor:
    """Whether each term is kept for validation."""
    return torch.tensor([zlib.crc32(term.id.encode(errors="replace")) % HELD_OUT == 0 for term in catalog.terms])


def prepare(catalog: Catalog, texts: Texts, settings: Settings, retrieval: Retrieval) -> Examples:
    queries = min(settings.queries, settings.queries * LARGE // len(catalog) + MAX_HIDDEN)
    count = min(MOST_EPISODES, -(-queries // episode_size(catalog)))
    chosen = islice(episodes(catalog, texts.vectors["whole"], settings.seed, growth=settings.evidence), count)
    shown = progress.track(chosen, "Hiding terms", count)
    with working_on(texts.encodings.device):
        held = held_out(catalog)
        parts = (part for episode in shown for part in _examples(episode, catalog, texts, settings, retrieval, held))
        return joined(parts, count * (episode_size(catalog) + MAX_FAMILY + 1))


def _examples(
    episode: Episode, catalog: Catalog, texts: Texts, settings: Settings, retrieval: Retrieval, held_out: Tensor
) -> Iterator[Examples]:
    queries = Texts(episode.wordings, texts.encodings, texts)
    parents, children = Ragged.of(episode.parents), Ragged.of(episode.children)
    kinds, terms = kind_of(queries.defined, episode.independent), torch.tensor(episode.queries)
    forced = () if settings.evidence else _right_and_random(episode)
    batch = QueryBatch(OntologyIndex(catalog, texts, episode.graph), queries, episode.independent)
    evidence = Evidence(batch, retrieval, min(CANDIDATES, len(texts)), min(settings.reach, 8))
    for rows, candidates in evidence.candidates(forced):
        right = candidates.among(parents.take(rows)), candidates.among(children.take(rows))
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
