"""BERT's forward pass, straight from its weights.

Importing transformers takes longer than all the rest of a warm run, so frozen BERT encoders go through this.
The tests hold it equal to transformers' own.
"""

from collections.abc import Mapping
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional


def is_plain_bert(config: Mapping[str, Any], weights: Mapping[str, Tensor]) -> bool:
    return (
        config.get("model_type") == "bert"
        and config.get("hidden_act") == "gelu"
        and config.get("position_embedding_type", "absolute") == "absolute"
        and not config.get("is_decoder")
        and {"num_hidden_layers", "num_attention_heads", "layer_norm_eps"} <= config.keys()
        and config.get("type_vocab_size", 2) > 1
        and "embeddings.LayerNorm.weight" in weights
        and f"encoder.layer.{config['num_hidden_layers'] - 1}.output.LayerNorm.bias" in weights
    )


class FrozenBert:
    def __init__(
        self, config: Mapping[str, Any], weights: Mapping[str, Tensor], device: torch.device, dtype: torch.dtype
    ) -> None:
        self.config = config
        # The embedding tables are left as they are mapped from disk: a run reads few of their rows.
        self.weights = {
            name: tensor.to(device, tensor.dtype if name.startswith("embeddings.") else dtype)
            for name, tensor in weights.items()
        }
        self.dtype = dtype

    def __call__(self, ids: Tensor, segments: Tensor, mask: Tensor) -> Tensor:
        """Token ids, segment numbers and mask, each [texts, tokens] -> states [texts, tokens, width]."""
        tokens = mask.flatten().nonzero()[:, 0]  # only attention sees the padding
        states = (
            self.weights["embeddings.word_embeddings.weight"][ids.flatten()[tokens]]
            + self.weights["embeddings.token_type_embeddings.weight"][segments.flatten()[tokens]]
            + self.weights["embeddings.position_embeddings.weight"][tokens % ids.shape[1]]
        )
        states = self._norm(states, "embeddings").to(self.dtype)
        for number in range(self.config["num_hidden_layers"]):
            layer = f"encoder.layer.{number}"
            states = self._add(self._attend(states, mask, tokens, layer), states, f"{layer}.attention.output")
            states = self._add(
                functional.gelu(self._linear(states, f"{layer}.intermediate.dense")), states, f"{layer}.output"
            )
        return _padded(states, mask, tokens)

    def _attend(self, states: Tensor, mask: Tensor, tokens: Tensor, layer: str) -> Tensor:
        heads = (self.config["num_attention_heads"], -1)
        query, key, value = (
            _padded(self._linear(states, f"{layer}.attention.self.{part}"), mask, tokens).unflatten(2, heads)
            for part in ("query", "key", "value")
        )
        attended = functional.scaled_dot_product_attention(
            query.transpose(1, 2), key.transpose(1, 2), value.transpose(1, 2), mask[:, None, None]
        )
        attended = attended.transpose(1, 2).reshape(mask.numel(), -1)
        return attended if len(tokens) == len(attended) else attended.index_select(0, tokens)

    def _add(self, update: Tensor, states: Tensor, name: str) -> Tensor:
        return self._norm(self._linear(update, f"{name}.dense").add_(states), name)

    def _linear(self, states: Tensor, name: str) -> Tensor:
        return functional.linear(states, self.weights[f"{name}.weight"], self.weights[f"{name}.bias"])

    def _norm(self, states: Tensor, name: str) -> Tensor:
        weight, bias = (self.weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return functional.layer_norm(states, weight.shape, weight, bias, self.config["layer_norm_eps"])


def _padded(states: Tensor, mask: Tensor, tokens: Tensor) -> Tensor:
    """[real tokens, width] -> [texts, tokens, width], given their places in the flattened mask."""
    if len(tokens) < mask.numel():
        states = states.new_zeros(mask.numel(), states.shape[1]).index_copy_(0, tokens, states)
    return states.unflatten(0, mask.shape)
