"""The RAMA engine: from an ontology and new terms to ranked positions. torch is imported on first use."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rama_obo.engine.settings import choose_settings
from rama_obo.errors import RamaError
from rama_obo.ontology import Ontology

if TYPE_CHECKING:
    from rama_obo.engine.ranker import Ranker as Ranker


def load_ranker(
    ontology: Ontology,
    *,
    model: Path | None = None,
    encoder: str | None = None,
    preset: str = "default",
    device: str | None = None,
    references: Sequence[Ontology] = (),
    **settings: Any,
) -> Ranker:
    """A ranker from the folder `model`, or else from the cache, trained first if need be."""
    chosen = choose_settings(preset, encoder=encoder, **settings)
    if model is not None and (preset != "default" or settings):
        raise RamaError(f"the model in {model} has its own settings; give a preset to `rama-obo train` instead")
    from rama_obo.engine import loading

    if model is not None:
        return loading.from_folder(ontology, model, encoder, device, references)
    return loading.from_cache(ontology, chosen, device, references)
