"""Trained models on disk: in a folder of the user's, or in the cache."""

import dataclasses
import hashlib
import json
import re
from pathlib import Path
from typing import Any, NamedTuple

import safetensors.torch
import torch
from torch import Tensor

from rama_obo.engine.index.catalog import Catalog
from rama_obo.engine.networks.model import Model
from rama_obo.engine.settings import Settings
from rama_obo.engine.storage.shipped import STARTING_WEIGHTS
from rama_obo.errors import RamaError
from rama_obo.plumbing import cache
from rama_obo.plumbing.atomic import write_files

FORMAT, VERSION = "rama-obo model", 2
DESCRIPTION = "model.json"
RETRAIN_SHARE = 0.05  # of an ontology's terms new or changed, past which a cached model no longer serves
_OURS = re.compile(r"(weights-[0-9a-f]{16}|checkpoint-[0-9a-f]{16}\.\w+)\.safetensors")


class Trained(NamedTuple):
    model: Model
    encoder_weights: dict[str, Tensor]  # empty unless the encoder was tuned
    encoder_fingerprint: str
    terms: Tensor  # [terms, 2]: hashes of the ID and of the content of each term that it was trained on


def write_folder(trained: Trained, folder: Path, ontology: dict[str, Any]) -> None:
    """The description names the weights and is replaced last, so the folder always holds one whole model."""
    weights = _pack(trained)
    name = f"weights-{hashlib.sha256(weights).hexdigest()[:16]}.safetensors"
    description = _description(trained) | {"ontology": ontology, "weights": name}
    write_files({folder / name: weights, folder / DESCRIPTION: json.dumps(description, indent=2).encode() + b"\n"})
    for path in list(folder.iterdir()):
        if _OURS.fullmatch(path.name) and path.name != name:
            path.unlink()


def check_writable(folder: Path) -> None:
    """Refuse, before any training, a folder whose model.json belongs to something else."""
    folder.mkdir(parents=True, exist_ok=True)
    if (folder / DESCRIPTION).exists() and FORMAT.encode() not in (folder / DESCRIPTION).read_bytes():
        raise RamaError(f"{folder / DESCRIPTION} is not rama-obo's and would be overwritten; choose another folder")


def read_folder(folder: Path) -> Trained:
    if not (folder / DESCRIPTION).is_file():
        raise RamaError(f"{folder} is not a model folder: it has no {DESCRIPTION}. `rama-obo train` makes one")
    try:
        description = json.loads((folder / DESCRIPTION).read_bytes())
        if description.get("format") != FORMAT:
            raise RamaError(f"{folder} holds a model of another program, not one from `rama-obo train`")
        if description["version"] not in (1, VERSION):
            raise RamaError(f"{folder} has model format {description['version']}, which needs a newer rama-obo")
        weights = (folder / Path(description["weights"]).name).read_bytes()
        if hashlib.sha256(weights).hexdigest()[:16] not in description["weights"]:
            raise ValueError("the weights do not match their checksum")
        return _unpack(safetensors.torch.load(weights), description)
    except (
        ValueError,
        LookupError,
        TypeError,
        AttributeError,
        RuntimeError,
        AssertionError,
        FileNotFoundError,
    ) as error:
        cause = str(error).partition("\n")[0]
        raise RamaError(f"the model in {folder} is damaged ({cause}); copy or train it again") from error


def remember(trained: Trained) -> None:
    cache.put("models", _group(trained.model.settings, trained.encoder_fingerprint), _pack(trained))


def recall(catalog: Catalog, settings: Settings, encoder_fingerprint: str) -> Trained | None:
    """The cached model nearest to this ontology, if it is near enough.

    One that saw terms which the ontology lacks never serves: they may be the very terms that it is now asked about.
    """
    usable = []
    for path in cache.entries("models", _group(settings, encoder_fingerprint)):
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
            tensors = safetensors.torch.load(content)
            return _unpack(tensors, json.loads(tensors["description"].numpy().tobytes()))
    return None


def run_name(catalog: Catalog, settings: Settings, encoder_fingerprint: str) -> str:
    """Tells one training run from any that would end otherwise."""
    return hashlib.sha256(
        _group(settings, encoder_fingerprint).encode() + catalog.hashes.numpy().tobytes()
    ).hexdigest()[:16]


def _group(settings: Settings, encoder_fingerprint: str) -> str:
    """Includes the engine's own code, so that a model is never reused after the way of training has changed."""
    digest = hashlib.sha256(f"{settings}{encoder_fingerprint}".encode())
    for path in sorted([*Path(__file__).parents[1].rglob("*.py"), STARTING_WEIGHTS]):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:24]


def _description(trained: Trained) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "version": VERSION,
        "settings": dataclasses.asdict(trained.model.settings),
        "sizes": trained.model.sizes,
        "encoder_fingerprint": trained.encoder_fingerprint,
    }


def _pack(trained: Trained) -> bytes:
    description = torch.frombuffer(bytearray(json.dumps(_description(trained)).encode()), dtype=torch.uint8)
    tensors = {"terms": trained.terms, "description": description}
    for part, weights in (("model", trained.model.state_dict()), ("encoder", trained.encoder_weights)):
        tensors |= {f"{part}.{name}": tensor.cpu().contiguous().clone() for name, tensor in weights.items()}
    return safetensors.torch.save(tensors)


def _unpack(tensors: dict[str, Tensor], description: dict[str, Any]) -> Trained:
    model_weights, encoder_weights = (
        {name.removeprefix(part): tensor for name, tensor in tensors.items() if name.startswith(part)}
        for part in ("model.", "encoder.")
    )
    with torch.random.fork_rng([]):
        model = Model(Settings(**description["settings"]), **description["sizes"])
    if description["version"] == 1:
        del model_weights["calibration.genus_habit"]  # which is now read from the ontology
        model_weights["calibration.indirect_genus"] = model.calibration.indirect_genus  # unmeasured, so the usual one
    model.load_state_dict(model_weights)
    return Trained(model.eval(), encoder_weights, description["encoder_fingerprint"], tensors["terms"])
