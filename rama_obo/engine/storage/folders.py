"""A trained model in a folder of the user's."""

import hashlib
import json
import re
from pathlib import Path
from typing import Any

from rama_obo.engine.storage.packing import FORMAT, VERSION, Trained, describe, pack, unpack
from rama_obo.errors import RamaError
from rama_obo.plumbing.atomic import write_files

DESCRIPTION = "model.json"
_OURS = re.compile(r"(weights-[0-9a-f]{16}|checkpoint-[0-9a-f]{16}\.\w+)\.safetensors")


def write_folder(trained: Trained, folder: Path, ontology: dict[str, Any]) -> None:
    """The description names the weights and is replaced last, so the folder always holds one whole model."""
    weights = pack(trained)
    name = f"weights-{hashlib.sha256(weights).hexdigest()[:16]}.safetensors"
    description = {"ontology": ontology, "weights": name} | describe(trained)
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
        if description["version"] not in range(1, VERSION + 1):
            raise RamaError(f"{folder} has model format {description['version']}, which needs a newer rama-obo")
        weights = (folder / Path(description["weights"]).name).read_bytes()
        if hashlib.sha256(weights).hexdigest()[:16] not in description["weights"]:
            raise ValueError("the weights do not match their checksum")
        return unpack(weights, description)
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
