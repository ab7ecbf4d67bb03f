"""Trained models, and what else is fitted to an ontology, in the cache."""

import hashlib
from collections.abc import Callable
from pathlib import Path

import safetensors.torch
import torch
from torch import Tensor

from rama_obo.engine.index.catalog import Catalog
from rama_obo.engine.settings import Settings
from rama_obo.engine.storage import shipped
from rama_obo.engine.storage.packing import Trained, pack, unpack
from rama_obo.plumbing import cache

RETRAIN_SHARE = 0.05  # of an ontology's terms new or changed, past which a cached model no longer serves


def remember(trained: Trained, encoder_key: str) -> None:
    cache.put("models", _group(trained.model.settings, encoder_key), pack(trained))


def recall(catalog: Catalog, settings: Settings, encoder_key: str) -> Trained | None:
    """The cached model nearest to this ontology, if it is near enough.

    One that saw terms which the ontology lacks never serves: they may be the very terms that it is now asked about.
    """
    usable = []
    for path in cache.entries("models", _group(settings, encoder_key)):
        try:
            with safetensors.safe_open(path, "pt") as file:
                ids, contents = file.get_tensor("terms").T
        except (OSError, safetensors.SafetensorError):
            cache.discard(path)
            continue
        changed = int((~torch.isin(catalog.hashes[:, 1], contents)).sum())
        if changed <= RETRAIN_SHARE * len(catalog) and torch.isin(ids, catalog.known_ids).all():
            usable.append((changed + abs(len(ids) - len(catalog)), path))
    for _, path in sorted(usable):
        if content := cache.get(path):
            return unpack(content)
    return None


def fitted(name: str, fit: Callable[[], dict[str, Tensor]]) -> dict[str, Tensor]:
    """What `fit` gives, on the CPU. It is called only once for each `run_name`."""
    for path in cache.entries("encodings", name):
        if content := cache.get(path):
            return safetensors.torch.load(content)
    tensors = {key: own.cpu() for key, own in fit().items()}
    cache.put("encodings", name, safetensors.torch.save(tensors))
    return tensors


def run_name(catalog: Catalog, settings: Settings, encoder_key: str) -> str:
    """Tells one training run from any that would end otherwise."""
    return hashlib.sha256(_group(settings, encoder_key).encode() + catalog.hashes.numpy().tobytes()).hexdigest()[:16]


def _group(settings: Settings, encoder_key: str) -> str:
    """Includes the engine's own code, so that a model is never reused after the way of training has changed."""
    digest = hashlib.sha256(f"{settings}{encoder_key}".encode())
    for path in sorted([*Path(__file__).parents[1].rglob("*.py"), shipped.PATH]):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:24]
