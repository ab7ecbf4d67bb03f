"""A trained model as tensors and a description, in today's format or an earlier one."""

import dataclasses
import json
from pathlib import Path
from typing import Any, NamedTuple

import safetensors.torch
import torch
from torch import Tensor

from rama_obo.engine.evidence import schema
from rama_obo.engine.evidence.retrieval import Retrieval
from rama_obo.engine.networks.calibration import KINDS
from rama_obo.engine.networks.inputs import with_features
from rama_obo.engine.networks.model import Model, new_model
from rama_obo.engine.settings import Settings

FORMAT, VERSION = "rama-obo model", 3
Weights = dict[str, Tensor]


class Trained(NamedTuple):
    model: Model
    encoder_weights: Weights  # empty unless the encoder was tuned
    encoder_fingerprint: str
    terms: Tensor  # [terms, 2]: hashes of the ID and of the content of each term that it was trained on


def describe(trained: Trained) -> dict[str, Any]:
    model = trained.model
    return {
        "format": FORMAT,
        "version": VERSION,
        "settings": dataclasses.asdict(model.settings),
        "encoder_fingerprint": trained.encoder_fingerprint,
        "encoder_width": model.encoder_width,
        "retrieval": model.retrieval._asdict(),
        "features": schema.FEATURES if model.settings.evidence else (),
    }


def pack(trained: Trained) -> bytes:
    description = torch.frombuffer(bytearray(json.dumps(describe(trained)).encode()), dtype=torch.uint8)
    tensors = {"terms": trained.terms, "description": description}
    for part, weights in (("model", trained.model.state_dict()), ("encoder", trained.encoder_weights)):
        tensors |= {f"{part}.{name}": tensor.cpu().contiguous().clone() for name, tensor in weights.items()}
    return safetensors.torch.save(tensors)


def unpack(content: bytes, description: dict[str, Any] | None = None) -> Trained:
    tensors = safetensors.torch.load(content)
    description = description or json.loads(tensors["description"].numpy().tobytes())
    weights, encoder_weights = (
        {name.removeprefix(part): tensor for name, tensor in tensors.items() if name.startswith(part)}
        for part in ("model.", "encoder.")
    )
    if description["version"] < VERSION:
        weights, description = _from_format_2(weights, description)
    settings, retrieval = Settings(**description["settings"]), Retrieval(**description["retrieval"])
    with torch.random.fork_rng([]):
        model = new_model(settings, description["encoder_width"], retrieval)
    model.load_state_dict(with_features(weights, description["features"], schema.FEATURES))
    return Trained(model.eval(), encoder_weights, description["encoder_fingerprint"], tensors["terms"])


def _from_format_2(weights: Weights, description: dict[str, Any]) -> tuple[Weights, dict[str, Any]]:
    """Formats 1 and 2 left their features and retrieval unsaid, and held inputs of corrections that are now learned."""
    settings, migrated = description["settings"], {}
    renamed = {"weigher.alone.": "scorer.features.", "weigher.mean": "scorer.features.mean"}
    renamed |= {"weigher.scale": "scorer.features.scale", "weigher.": "scorer."}
    for name, tensor in weights.items():
        if not name.startswith(("general.", "calibration.genus_habit", "calibration.indirect_genus")):
            old = next((old for old in renamed if name.startswith(old)), "")
            new = renamed.get(old, "") + name.removeprefix(old)
            migrated[new] = tensor / settings["width"] if name.startswith("rama.matrices.") else tensor
    migrated["calibration.accuracy"] = torch.zeros(KINDS)
    unsaid = json.loads(Path(__file__).with_name("format_2.json").read_bytes())
    return migrated, description | unsaid | {"encoder_width": description["sizes"]["encoder_width"]}
