"""What the other rows of a batch say of a query's parents: by their own scores, and by the parents given for them."""

from collections.abc import Sequence

import torch
from torch import Tensor

from rama_obo.engine.evidence.query_batch import SHARPNESS, QueryBatch
from rama_obo.engine.evidence.row_votes import MANY
from rama_obo.engine.index.similarity import compare
from rama_obo.engine.index.tally import Tally, key_of
from rama_obo.engine.ragged import Ragged
from rama_obo.engine.text.bags import Bags

NEAREST = 12  # rows that are heard
SUGGESTING = 3  # of the nearest rows with given parents, whose parents are always candidates
_MEASURES = ("family", "family", "spelling", "words", "label words")

OF_ROWS = (
    *("peer vote", "broad peer vote", "best peer", "nearest row", "near rows", "peers' claims", "claims on the query"),
    *("row claims the query", "row shares a parent", "row is sure", "row is a leaf", "rows below", "inner rows below"),
)
OF_GIVEN = (
    *("given vote", "broad given vote", "best given", "nearest given", "times given", "given against the scores"),
    *("passed over in a like row", "given as scored", "given rows", "given with this edit", "row's given parent"),
)
_TEXT_MEASURES = ("label and definition", "label in definition", "label and genus")
OF_TEXT = (*_TEXT_MEASURES, *(f"another row's {name}" for name in _TEXT_MEASURES), "rows that fit another label")
FEATURES = (*OF_ROWS, *OF_GIVEN, *OF_TEXT)


class Peers:
    """A row with given parents hears nothing of any: rows must not vouch for a slip that they share."""

    def __init__(self, batch: QueryBatch, given: Sequence[Sequence[int]]) -> None:
        self._batch, self._given, queries = batch, Ragged.of(given), batch.queries
        self._rows = rows = torch.arange(len(given))
        self._teaches = (self._given.lengths > 0) & (not batch.independent)
        if batch.independent:
            return
        similarity = sum((compare(queries, queries, rows, measure).T for measure in _MEASURES), torch.tensor(0))
        similarity = similarity.div_(len(_MEASURES)).fill_diagonal_(-1)
        self._nearest = similarity.topk(min(NEAREST, len(rows)))
        similarity.masked_fill_(~self._teaches | self._teaches[:, None], -1)
        self._nearest_given = similarity.topk(min(NEAREST, len(rows)))

    def suggested(self) -> list[list[int]]:
        """For each row, the parents that were given for the rows most like it."""
        if not self._teaches.any():
            return [[] for _ in self._rows]
        similarity, rows = (part[:, :SUGGESTING] for part in self._nearest_given)
        parents = self._given.padded(2)[rows] * (similarity > -1)[..., None]
        return [[node for node in own if node] for own in parents.flatten(1).tolist()]

    def features(self, nodes: Tensor, chances: Tensor, leaves: Tensor) -> dict[str, Tensor]:
        """Of the shortlists `nodes` [Q, S], given the scorer's `chances` for them and for the query being a leaf."""
        features = self._of_text()
        if not self._batch.independent:
            # Columns are the distinct nodes that matter: those on a shortlist, those given, and the rows.
            parts = nodes.flatten(), self._given.values, self._rows + len(self._batch.graph)
            distinct, columns = torch.cat(parts).unique(return_inverse=True)
            listed, given, own = columns.split(list(map(len, parts)))
            listed = listed.view_as(nodes)
            scored = torch.zeros(len(nodes), len(distinct)).scatter_add_(1, listed, chances)
            features |= self._of_rows(nodes, listed, own, scored, chances, leaves)
            if self._teaches.any():
                is_given = torch.zeros_like(scored).index_put_((self._given.owners, given), torch.tensor(1.0))
                features |= self._of_given(nodes, listed, scored, is_given, chances)
        return {name: features.get(name, torch.zeros(1, 1)).expand_as(nodes) for name in FEATURES}

    def _as_rows(self, nodes: Tensor) -> tuple[Tensor, Tensor]:
        return (nodes - len(self._batch.graph)).clamp(min=0), nodes >= len(self._batch.graph)

    def _of_rows(
        self, nodes: Tensor, listed: Tensor, own: Tensor, scored: Tensor, chances: Tensor, leaves: Tensor
    ) -> dict[str, Tensor]:
        (similarity, nearest), (rows, is_row) = self._nearest, self._as_rows(nodes)
        theirs = scored[nearest[..., None], listed[:, None]] * (similarity > -1)[..., None]  # [Q, peers, S]
        above = scored[rows[..., None], listed[:, None]] * is_row[..., None]  # [Q, S as a row, S as its parent]
        claims = scored.sum(0).clamp_(max=MANY)
        return {
            **_votes("peer vote", similarity, theirs),
            "best peer": (similarity.relu()[..., None] * theirs).amax(1),
            "nearest row": similarity[:, :1].relu(),
            "near rows": similarity.relu().sum(1, keepdim=True) / NEAREST,
            "peers' claims": (claims[listed] - chances).relu().log1p(),
            "claims on the query": claims[own, None].log1p(),
            "row claims the query": scored[rows, own[:, None]] * is_row,
            "row shares a parent": (above * chances[:, None]).sum(2),
            "row is sure": chances.amax(1)[rows] * is_row,
            "row is a leaf": leaves[rows] * is_row,
            "rows below": (above * chances[..., None]).sum(1),
            "inner rows below": (above * (claims[listed].clamp(max=3) * chances.sqrt())[..., None]).amax(1),
        }

    def _of_given(
        self, nodes: Tensor, listed: Tensor, scored: Tensor, is_given: Tensor, chances: Tensor
    ) -> dict[str, Tensor]:
        (similarity, nearest), (rows, is_row) = self._nearest_given, self._as_rows(nodes)
        chosen, theirs = (
            table[nearest[..., None], listed[:, None]] * (similarity > -1)[..., None] for table in (is_given, scored)
        )
        alike, sums = similarity.relu()[..., None], self._batch.label_words.sum(1)
        own_sums = sums[len(self._batch.graph) :]
        edits = Tally.of(key_of(sums[self._given.values] - own_sums[self._given.owners]))
        features = {
            **_votes("given vote", similarity, chosen),
            "best given": (alike * chosen).amax(1),
            "nearest given": alike[:, 0],
            "times given": is_given.sum(0)[listed].clamp(max=MANY).log1p(),
            "given against the scores": (alike * chosen * (1 - theirs)).amax(1),
            "passed over in a like row": (alike * (1 - chosen) * theirs).amax(1),
            "given as scored": (scored * is_given).sum() / self._teaches.sum(),
            "given rows": self._teaches.sum().clamp(max=100).log1p() / 3,
            "given with this edit": edits[key_of(sums[nodes] - own_sums[:, None])][0].clamp(max=MANY).log1p(),
            "row's given parent": (is_given[rows[..., None], listed[:, None]] * chances[:, None]).sum(2) * is_row,
        }
        return {name: values * ~self._teaches[:, None] for name, values in features.items()}

    def _of_text(self) -> dict[str, Tensor]:
        """Whether the label and the definition belong together, or the definition has slipped from another row."""
        queries, defined = self._batch.queries, self._batch.queries.texts.defined
        labels, features = queries.vectors["label"].float(), {}
        tables = (
            queries.vectors["definition"].float() @ labels.T,
            queries.texts.label_shares.dot(Bags.of(queries.texts.bodies)).T,
            queries.vectors["genus"].float() @ labels.T,
        )
        for name, table in zip(_TEXT_MEASURES, tables, strict=True):  # each [definitions, labels]
            features[name] = own = (table.diagonal() * defined)[:, None]
            if not self._batch.independent and len(table) > 1:
                features[f"another row's {name}"] = (table.fill_diagonal_(-1).amax(1, True) - own) * defined[:, None]
        if (rival := features.get("another row's label in definition")) is not None:
            features["rows that fit another label"] = (rival > 0).sum() / (defined.sum() + 2)
        return features


def _votes(name: str, similarity: Tensor, theirs: Tensor) -> dict[str, Tensor]:
    """From the rows' similarity [Q, peers] and their chances for the candidates [Q, peers, S]."""
    sharpness = {name: SHARPNESS, f"broad {name}": SHARPNESS / 4}
    return {key: ((similarity * own).softmax(1)[..., None] * theirs).sum(1).sqrt() for key, own in sharpness.items()}
