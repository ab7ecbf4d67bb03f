"""The first layer of a network that reads named features."""

from collections.abc import Mapping, Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional


class FeatureLayer(nn.Linear):
    """Standardises its inputs. Training hides a share `dropout` of the features, for all of a query's candidates."""

    mean: Tensor
    scale: Tensor

    def __init__(self, features: int, width: int, dropout: float) -> None:
        super().__init__(features, width)
        self.dropout = dropout
        self.register_buffer("mean", torch.zeros(features))
        self.register_buffer("scale", torch.ones(features))

    def standardize(self, sample: Tensor) -> None:
        """Take each feature's scale from a sample [*, features]."""
        self.mean, self.scale = sample.float().mean(0), 1 / (sample.float().std(0, correction=0) + 0.05)

    def forward(self, features: Tensor) -> Tensor:
        """[Q, K, features] -> [Q, K, width]"""
        centred = features - self.mean
        if self.training and self.dropout:
            centred.mul_(functional.dropout(torch.ones_like(centred[:, :1]), self.dropout))
        return functional.linear(centred, self.weight * self.scale, self.bias)


def with_features(weights: Mapping[str, Tensor], theirs: Sequence[str], ours: Sequence[str]) -> dict[str, Tensor]:
    """Stored weights whose FeatureLayers read `theirs`, made to read `ours`, with no weight on those that they lack."""
    if unknown := sorted(set(theirs).difference(ours)):
        raise ValueError(f"they read the feature '{unknown[0]}', which this rama-obo lacks")
    places = {name: place for place, name in enumerate(theirs)}
    columns, changed = torch.tensor([places.get(name, len(theirs)) for name in ours]), dict(weights)
    for layer in (name.removesuffix("scale") for name in weights if name.endswith("features.scale")):
        if len(weights[f"{layer}scale"]) != len(theirs):
            raise ValueError(f"they name {len(theirs)} features and read {len(weights[f'{layer}scale'])}")
        for name in (f"{layer}{part}" for part in ("weight", "mean", "scale")):
            changed[name] = functional.pad(weights[name], (0, 1))[..., columns]
    return changed
