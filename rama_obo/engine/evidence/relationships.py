"""Whether what a candidate is related to is what the query names, in its text or in its own columns."""

import torch
from torch import Tensor

from rama_obo.engine.evidence.query_batch import QueryBatch
from rama_obo.engine.evidence.relatives import Relatives
from rama_obo.engine.links import Links

STEPS = 4  # up from a named term, within which a target counts as met


def relationship_features(batch: QueryBatch, rows: Tensor, nodes: Tensor, children: Relatives) -> dict[str, Tensor]:
    """Evidence [K, Q] about the candidates `nodes` [K, Q]."""
    catalog, graph = batch.catalog, batch.graph
    stated, said = batch.targets.of_rows(rows), batch.says.of_rows(rows)
    said = said.take(said.target < len(graph))
    named = Links(torch.cat([stated.source, said.source]), torch.cat([stated.target, said.target]), {})
    known = named.take(named.target < len(graph))
    place, ancestor, _ = graph.upwards(known.target, STEPS)
    is_stated, is_named, is_above = (
        links.dense(torch.ones(len(links.source)), len(catalog.target_numbers), len(rows))
        for links in (stated, named, Links(known.source[place], ancestor, {}))
    )
    is_above = is_above.maximum(is_named)
    targets, differentiae = (Relatives(batch.with_rows(own), nodes) for own in (catalog.targets, catalog.differentiae))
    theirs, ours = batch.namespaces[nodes], batch.queries.texts.namespaces[rows]
    return {
        "targets named": targets.reduce(is_named, "mean"),
        "targets above one named": targets.reduce(is_above, "mean"),
        "differentiae met": differentiae.reduce(is_above, "mean"),
        "children's targets named": children.reduce(batch.with_rows(catalog.targets).reduce(is_named, "mean"), "mean"),
        "is the query's target": is_stated.gather(0, nodes * (nodes < len(graph))),
        "same namespace": (2.0 * (theirs == ours) - 1) * (theirs != 0) * (ours != 0),
    }
