"""Two tiny networks that score a pair, one of them blind to the query's definition."""

import json
from functools import cache
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from rama_obo.engine.duplicates.features import Features, Pairs

PATH = Path(__file__).with_name("weights.json")  # made by `python -m tools.pretrain.duplicates`


class Network(NamedTuple):
    weights: dict[str, list[float]]  # from each feature to the hidden units
    biases: list[float]
    output: list[float]

    def __call__(self, features: Features) -> Tensor:
        inputs = torch.stack([features[name] for name in self.weights], -1)
        hidden = inputs @ torch.tensor(list(self.weights.values())) + torch.tensor(self.biases)
        return functional.gelu(hidden) @ torch.tensor(self.output)


class Thresholds(NamedTuple):
    """The scores from which a pair is the same term."""

    label_alone: float
    label_beside_definition: float  # so that a definition in other words does not hide a label that says the same
    definition: float


class Weights(NamedTuple):
    encoder_fingerprint: str  # of the one on whose vectors they were fitted
    of_labels: Network
    of_definitions: Network
    thresholds: Thresholds

    def margins(self, pairs: Pairs, defined: Tensor) -> Tensor:
        """By how much each pair passes its threshold [queries, nearest]."""
        label = self.of_labels(pairs.of_labels)
        definition = self.of_definitions(pairs.of_labels | pairs.of_definitions) - self.thresholds.definition
        either = definition.maximum(label - self.thresholds.label_beside_definition)
        return either.where(defined[:, None], label - self.thresholds.label_alone).where(pairs.real, -torch.inf)


@cache
def read() -> Weights:
    fingerprint, *networks, thresholds = json.loads(PATH.read_bytes()).values()
    of_labels, of_definitions = (Network(**each) for each in networks)
    return Weights(fingerprint, of_labels, of_definitions, Thresholds(**thresholds))
