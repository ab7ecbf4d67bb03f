"""The weights that training starts from. `python -m tools.pretrain` makes them, from ontologies of no benchmark."""

from pathlib import Path

import safetensors.torch
from torch import Tensor

from rama_obo.engine.networks.model import Model

STARTING_WEIGHTS = Path(__file__).with_name("pretrained.safetensors")


def load_starting_weights(model: Model) -> None:
    """Load the weigher, and RAMA too where the settings leave it the shape that it was trained in."""
    weights = safetensors.torch.load_file(STARTING_WEIGHTS)
    for name, network in (("weigher.", model.weigher), ("weigher.", model.general), ("rama.", model.rama)):
        own = {key.removeprefix(name): tensor for key, tensor in weights.items() if key.startswith(name)}
        if network and _shapes(own) == _shapes(network.state_dict()):
            network.load_state_dict(own)


def _shapes(weights: dict[str, Tensor]) -> dict[str, tuple[int, ...]]:
    return {name: tuple(tensor.shape) for name, tensor in weights.items()}
