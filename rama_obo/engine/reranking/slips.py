"""Whether definitions have slipped by a row, as when a column of a spreadsheet is pasted one cell too low.

One row seldom shows it, since a label may share nothing with its definition. A run of rows does.
"""

import torch
from torch import Tensor
from torch.nn import functional

from rama_obo.engine.text.bags import BUCKETS
from rama_obo.engine.text.texts import Texts

REACHES = (0, 2, 8)  # in rows, above and below
MEASURES = ("label in definition", "label and genus")
SIGNS = (*(f"neighbour's {name}, within {reach}" for reach in REACHES for name in MEASURES), "bias")


def signs(texts: Texts, labels: Tensor, definitions: Tensor) -> Tensor:
    """[rows, 2, SIGNS]: how much better the definitions fit the labels above them, and below them, than their own.

    Row i has the label of text `labels[i]` and the definition of text `definitions[i]`.
    """
    own = _fit(texts, labels, definitions)
    gains = torch.cat([_fit(texts, labels.roll(shift), definitions) - own for shift in (1, -1)])  # [2 * 2, rows]
    sums = (functional.avg_pool1d(gains, 2 * reach + 1, 1, reach) * (2 * reach + 1) ** 0.5 for reach in REACHES)
    table = torch.cat([each.T.unflatten(1, (2, len(MEASURES))) for each in sums], 2)
    return functional.pad(table, (0, 1), value=1.0)


def odds(own: Tensor, curve: Tensor) -> Tensor:
    """The log odds [rows] of a slip either way, from its `signs`."""
    return (own @ curve).logsumexp(1)


def _fit(texts: Texts, labels: Tensor, definitions: Tensor) -> Tensor:
    """[MEASURES, rows]; zero for a row without a definition."""
    shares, bodies = texts.label_shares.take(labels), texts.bodies.take(definitions)
    found = torch.isin(
        shares.items.owners * BUCKETS + shares.items.values, bodies.owners * BUCKETS + bodies.values % BUCKETS
    )
    words = torch.zeros(len(labels)).index_add_(0, shares.items.owners, shares.weights * found)
    return torch.stack([words, (texts.vectors["label"][labels].float() * texts.vectors["genus"][definitions]).sum(1)])
