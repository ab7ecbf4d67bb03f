"""The weights of the two retrieval sums: softmax regressions over all the terms of an ontology."""

import torch
from torch.nn import functional

from rama_obo.engine.evidence.features import mean_vote, survey
from rama_obo.engine.evidence.retrieval import Retrieval, child_summands, parent_summands
from rama_obo.engine.ragged import Ragged

QUERIES = 40  # of each batch
DECAY = 3e-4


def fit_retrieval(questions):
    """`questions` are (batch, right parents, right children). The children's sum takes the parents' as an input."""
    parents, children, surveys = [], [], []
    for batch, right_parents, right_children in questions:
        rows = torch.arange(min(QUERIES, len(right_parents)))
        (similarity, votes), allowed = survey(batch, rows), batch.allowed(rows)
        summands = dict(parent_summands(batch, rows, similarity, mean_vote(votes)))
        parents.append(_case(summands, allowed, Ragged.of(right_parents).take(rows)))
        summands = dict(child_summands(batch, rows, similarity, summands["vote"]))
        surveys.append((batch.up, summands, allowed, Ragged.of(right_children).take(rows)))
    parent = _regression(parents)
    weights = torch.tensor(list(parent.values()))
    for (_, inputs, _, _), (up, summands, allowed, right) in zip(parents, surveys, strict=True):
        prior = (inputs.float() @ weights).masked_fill(~allowed, -1e4).softmax(0)
        children.append(_case(summands | {"under a parent": up.reduce(prior, "sum").sqrt()}, allowed, right))
    return Retrieval(parent, _regression(children))


def _case(summands, allowed, right):
    inputs = torch.stack([summand.expand_as(allowed) for summand in summands.values()], 2).half()
    is_right = torch.zeros_like(allowed).index_put_((right.values, right.owners), torch.tensor(True))
    return list(summands), inputs, allowed, is_right & allowed


def _regression(cases):
    weights = torch.zeros(len(cases[0][0]), requires_grad=True)
    optimizer = torch.optim.LBFGS([weights], max_iter=40, line_search_fn="strong_wolfe")
    names, cases = cases[0][0], [[part[:, right.any(0)] for part in (*parts, right)] for _, *parts, right in cases]
    count = sum(right.shape[1] for *_, right in cases)

    def loss():
        optimizer.zero_grad()
        parts = [DECAY * weights.square().sum()]
        parts[0].backward()
        for inputs, allowed, right in cases:
            chances = functional.log_softmax((inputs.float() @ weights).masked_fill(~allowed, -1e4), 0)
            (part := -((chances * right).sum(0) / right.sum(0)).sum() / count).backward()
            parts.append(part)
        return sum(part.detach() for part in parts)

    optimizer.step(loss)
    return {name: round(weight, 3) for name, weight in zip(names, weights.tolist(), strict=True)}
