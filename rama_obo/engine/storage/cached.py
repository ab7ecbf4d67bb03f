"""Trained models, and what else is derived from an ontology, in the cache."""

import functools
import hashlib
from collections.abc import Callable
from pathlib import Path

import safetensors.torch
import torch

from rama_obo.engine.index.catalog import Catalog
from rama_obo.engine.keeping import Keeper, Tensors
from rama_obo.engine.settings import Settings
from rama_obo.engine.storage import shipped
from rama_obo.engine.storage.packing import Trained, pack, unpack
from rama_obo.plumbing import cache

RETRAIN_SHARE = 0.05  # of an ontology's terms new or changed, past which a cached model no longer serves


def remember(trained: Trained, encoder_key: str) -> None:
    cache.put("models", _digest(trained.model.settings, encoder_key), pack(trained))


def recall(catalog: Catalog, settings: Settings, encoder_key: str) -> Trained | None:
    """The cached model nearest to this ontology, if it is near enough.

    One that saw terms which the ontology lacks never serves: they may be the very terms that it is now asked about.
    """
    usable = []
    for path in cache.entries("models", _digest(settings, encoder_key)):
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


def keeper(catalog: Catalog, encoder_key: str) -> Keeper:
    """Derives each thing once for the whole of this very ontology."""
    name = _digest(catalog.fingerprint, encoder_key)

    def keep(title: str, derive: Callable[[], Tensors]) -> Tensors:
        group = f"{name}.{title}"
        if content := next(filter(None, map(cache.get, cache.entries("encodings", group))), None):
            return {key: own.to(torch.get_default_device()) for key, own in safetensors.torch.load(content).items()}
        tensors = derive()
        cache.put("encodings", group, safetensors.torch.save({key: own.cpu() for key, own in tensors.items()}))
        return tensors

    return keep


def run_name(catalog: Catalog, settings: Settings, encoder_key: str) -> str:
    """Tells one training run from any that would end otherwise."""
    return _digest(catalog.fingerprint, settings, encoder_key)[:16]


def _digest(*parts: object) -> str:
    """Includes the engine's own code, so that nothing is reused after the way of making it has changed."""
    return hashlib.sha256(repr((_engine_version(), *parts)).encode()).hexdigest()[:24]


@functools.cache
def _engine_version() -> str:
    digest = hashlib.sha256()
    for path in sorted([*Path(__file__).parents[1].rglob("*.py"), shipped.PATH]):
        digest.update(path.read_bytes())
    return digest.hexdigest()
