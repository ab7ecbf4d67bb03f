"""The weights that ship. `python -m tools.pretrain` makes them from how other ontologies grew."""

import json
from functools import cache
from pathlib import Path
from typing import NamedTuple

import safetensors.torch
import torch
from torch import Tensor

from rama_obo.engine.evidence import schema
from rama_obo.engine.evidence.retrieval import Retrieval
from rama_obo.engine.networks.scorer import EvidenceScorer
from rama_obo.engine.reranking import alignment, confidence, shortlist, slips
from rama_obo.engine.reranking.reranker import Reranker
from rama_obo.engine.settings import Settings
from rama_obo.errors import RamaError

PATH = Path(__file__).with_name("shipped.safetensors")
_SCHEMA = {
    "scorer": schema.FEATURES,
    "reranker": shortlist.FEATURES,
    "words": (*alignment.OF_PARENT_WORDS, *alignment.OF_QUERY_WORDS, *alignment.OF_PAIRS),
    "calibration": (*confidence.SIGNS, *confidence.ANSWERS, *slips.SIGNS),
}


class Shipped(NamedTuple):
    encoder: str  # the name of the one that they were learned on
    encoder_fingerprint: str
    retrieval: Retrieval
    scorer: EvidenceScorer  # which training on an ontology starts from
    reranker: Reranker


@cache
def read(device: torch.device) -> Shipped:
    with safetensors.safe_open(PATH, "pt") as file:
        about = json.loads(file.metadata()["about"])
    if about["schema"] != json.loads(json.dumps(_SCHEMA)):
        raise RamaError(f"{PATH} was made for other features; remake it with `python -m tools.pretrain`")
    with torch.random.fork_rng([]):
        scorer, reranker = EvidenceScorer(Settings.evidence_width), Reranker()
    networks = _networks(scorer, reranker)
    networks.load_state_dict(safetensors.torch.load_file(PATH))
    networks.to(device).eval().requires_grad_(False)
    return Shipped(about["encoder"], about["fingerprint"], Retrieval(**about["retrieval"]), scorer, reranker)


def write(shipped: Shipped) -> None:
    about = {"encoder": shipped.encoder, "fingerprint": shipped.encoder_fingerprint, "schema": _SCHEMA}
    about["retrieval"] = shipped.retrieval._asdict()
    weights: dict[str, Tensor] = _networks(shipped.scorer, shipped.reranker).state_dict()
    small = {name: own.half() if own.dim() > 1 else own for name, own in weights.items()}
    safetensors.torch.save_file(small, PATH, {"about": json.dumps(about)})


def _networks(scorer: EvidenceScorer, reranker: Reranker) -> torch.nn.ModuleDict:
    return torch.nn.ModuleDict({"scorer": scorer, "reranker": reranker})
