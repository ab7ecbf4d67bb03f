"""Where tensors live, and in what precision."""

import contextlib
from collections.abc import Callable

import torch
from torch.nn.attention import SDPBackend, sdpa_kernel

from rama_obo.engine.ragged import concatenated
from rama_obo.errors import RamaError

FEWEST_TEXTS_FOR_A_GPU = 4000  # about 1,500 terms; with fewer, a GPU would mostly wait for its next step


def choose_device(name: str | None = None) -> torch.device:
    """The named device, or else CUDA, then MPS, then the CPU."""
    if name in (None, "auto"):
        name = "cuda" if torch.cuda.is_available() else "mps" if torch.backends.mps.is_available() else "cpu"
    try:
        return torch.zeros(1, device=name).cpu().to(name).device
    except (RuntimeError, AssertionError, ImportError) as error:  # torch raises each of these for a missing backend
        raise RamaError(f"device '{name}' cannot be used here; try cpu, cuda or mps") from error


def evidence_device(device: torch.device, texts: int) -> torch.device:
    """Where evidence is gathered for networks that run on `device`. MPS lacks some of the operations."""
    return device if device.type == "cuda" and texts >= FEWEST_TEXTS_FOR_A_GPU else torch.device("cpu")


def working_on(device: torch.device) -> contextlib.AbstractContextManager[object]:
    """New tensors are made on `device`. That slows every call a little, which the CPU is spared."""
    return contextlib.nullcontext() if device.type == "cpu" else device


def fast_dtype(device: torch.device) -> torch.dtype:
    """bfloat16 where the hardware computes in it. Emulated, it is several times slower than float32."""
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()
    return torch.bfloat16 if native else torch.float32


def compact(vectors: torch.Tensor) -> torch.Tensor:
    """Vectors that are only compared need few digits."""
    return vectors.bfloat16()


def in_pieces(mapping: Callable[[torch.Tensor], torch.Tensor], vectors: torch.Tensor, size: int = 4096) -> torch.Tensor:
    """Compact vectors mapped in float32, `size` rows at a time to spare memory."""
    return concatenated(([mapping(piece.float())] for piece in vectors.split(size)), [len(vectors)])[0]


def products(rows: torch.Tensor, columns: torch.Tensor) -> torch.Tensor:
    """Of compact vectors [n, width] and [m, width], as float32 [n, m]. Rows are widened a few at a time, if need be."""
    if len(columns) == 1:  # widening would take several times as long as the product
        return rows.mv(columns[0]).float()[:, None]
    if fast_dtype(rows.device) == rows.dtype:
        return (rows @ columns.T).float()
    wide = columns.float().T
    return in_pieces(lambda piece: piece @ wide, rows, 2048 * batch_scale(rows.device))


def mixed_precision(device: torch.device, *, wanted: bool) -> torch.autocast:
    return torch.autocast(device.type, torch.bfloat16, enabled=wanted and fast_dtype(device) == torch.bfloat16)


def shape_free_attention() -> contextlib.AbstractContextManager[object]:
    """Leave out cuDNN's attention, which spends a tenth of a second planning each new shape. Ours seldom repeat."""
    return sdpa_kernel([SDPBackend.FLASH_ATTENTION, SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH])


def batch_scale(device: torch.device) -> int:
    """How many times larger than on a CPU a batch may be: one for each 2 GB of a GPU."""
    return max(1, torch.cuda.get_device_properties(device).total_memory >> 31) if device.type == "cuda" else 1
