"""What the reranker learns from: shortlists of terms that neither scorer has been fitted to."""

import random
from itertools import islice

import torch

from rama_obo.engine.evidence.query_batch import QueryBatch
from rama_obo.engine.index.ontology_index import OntologyIndex
from rama_obo.engine.loading import learn
from rama_obo.engine.ragged import Ragged
from rama_obo.engine.reranking.shortlist import FEATURES
from rama_obo.engine.scoring import Scoring
from rama_obo.engine.settings import Settings
from rama_obo.engine.training.episodes import episodes
from rama_obo.engine.training.examples import held_out
from tools.pretrain.questions import family_sizes

KINDS = ("definitions", "labels", "reworded", "referenced", "given", "alone", "few", "slipped", "hidden")
KINDS += ("young", "stranger")
HIDDEN = 100  # old terms that are placed alone, as in the papers' protocol
UNMEASURED = 0.05  # the share of queries whose model does not know how well it places hidden terms
_BROADENED = [place for place, name in enumerate(FEATURES) if name.startswith("broadened")]


@torch.no_grad()
def shortlists_of(desk, asked, start, hidden=HIDDEN):
    """Columns with a row for each query. `start` has never seen this ontology."""
    model = learn(desk.catalog, desk.texts, desk.encoder, Settings(), start).model
    chance = random.Random(desk.step.name)

    def columns(kind, batch, given, right, sizes, most):
        _, listed = Scoring(model, start, batch, given).shortlisted(Settings.candidates, model.scorer)
        listed.features[torch.rand(len(right)) < UNMEASURED, :, FEATURES.index("hidden terms placed right")] = 0
        rows = [row for row, parents in enumerate(right) if parents]
        if kind == "referenced":  # those for which a reference may matter
            rows = [row for row in rows if listed.features[row][:, _BROADENED].any()]
        rows, right = torch.tensor(chance.sample(rows, min(most, len(rows))), dtype=torch.long), Ragged.of(right)
        is_right = torch.isin(rows[:, None] << 32 | listed.nodes[rows], right.owners << 32 | right.values)
        about = {
            "right": is_right & listed.real[rows],
            "kind": torch.full_like(rows, KINDS.index(kind)),
            "family": torch.tensor(sizes)[rows],
            "opens table": (torch.arange(len(rows)) == 0) | batch.independent,
        }
        return listed.take(rows)._asdict() | about

    parts = []
    for question in asked:
        batch, right, _ = desk.batch(question)
        given = desk.nodes(question, [term.parents for term in question.terms])
        parts.append(columns(question.kind, batch, given, right, family_sizes(question), question.most))
    usable = held_out(desk.catalog) & desk.may_be_asked
    for episode in islice(episodes(desk.catalog, desk.texts.vectors["whole"], 1, growth=False), 4):
        if sum(len(part["kind"]) for part in parts[len(asked) :]) < hidden:
            rows = [row for row, node in enumerate(episode.queries) if usable[node]][:HIDDEN]
            if wordings := [episode.wordings[row] if row % 4 else episode.wordings[row].bare() for row in rows]:
                batch = QueryBatch(OntologyIndex(desk.catalog, desk.texts, episode.graph), desk.queries(wordings), True)
                right = [[node for node in episode.parents[row] if node] for row in rows]
                parts.append(columns("hidden", batch, [[]] * len(rows), right, [1] * len(rows), HIDDEN))
    return {name: torch.cat([part[name] for part in parts]) for name in parts[0]}
