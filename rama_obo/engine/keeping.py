"""What is slow to derive from an ontology may be kept from one run to the next, as named tensors."""

import json
from collections.abc import Callable
from dataclasses import fields
from typing import Any, TypeVar

import torch
from torch import Tensor

Tensors = dict[str, Tensor]
Keeper = Callable[[str, Callable[[], Tensors]], Tensors]  # gives what a function gives, or gave under that title
T = TypeVar("T")


def afresh(title: str, derive: Callable[[], Tensors]) -> Tensors:
    """The Keeper that keeps nothing."""
    return derive()


def kept_as(keep: Keeper, title: str, kind: type[T], derive: Callable[[], dict[str, T]]) -> dict[str, T]:
    """What `derive` gives, by way of `keep`. `kind` is a dataclass of tensors."""
    parts = _field_names(kind)
    flat = keep(title, lambda: {f"{name}.{p}": getattr(own, p) for name, own in derive().items() for p in parts})
    names = sorted({key.rpartition(".")[0] for key in flat})
    return {name: kind(*(flat[f"{name}.{part}"] for part in parts)) for name in names}


def kept_json(keep: Keeper, title: str, derive: Callable[[], object]) -> Any:
    """What `derive` gives, as JSON gives it back."""
    flat = keep(title, lambda: {title: torch.frombuffer(bytearray(json.dumps(derive()), "ascii"), dtype=torch.uint8)})
    return json.loads(flat[title].numpy(force=True).tobytes())


def _field_names(kind: Any) -> list[str]:
    return [field.name for field in fields(kind)]
