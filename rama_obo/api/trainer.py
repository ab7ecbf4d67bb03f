"""Training a model to keep or share."""

import os
from pathlib import Path
from typing import Any

from rama_obo.engine.settings import choose_settings
from rama_obo.readers import load_ontology


def train(
    ontology: object,
    folder: str | os.PathLike[str],
    *,
    preset: str = "default",
    device: str | None = None,
    **settings: Any,
) -> None:
    """Train on `ontology` and write the model into `folder`. Called again after an interruption, it resumes.

    `settings` change the preset's: `encoder`, `epochs`, `seed`, `interactions`, `unification`, and the other fields of
    `rama_obo.engine.settings.Settings`.
    """
    chosen, loaded = choose_settings(preset, **settings), load_ontology(ontology)
    from rama_obo.engine import loading

    loading.into_folder(loaded, Path(folder), chosen, device)
