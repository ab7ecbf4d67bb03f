"""A pretrained text encoder, by Hugging Face name or folder."""

import hashlib
import json
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn import functional

from rama_obo.engine.devices import batch_scale, choose_device, fast_dtype, shape_free_attention
from rama_obo.engine.settings import REVISIONS
from rama_obo.engine.text.bert import FrozenBert, is_plain_bert
from rama_obo.errors import RamaError
from rama_obo.plumbing import progress

Text = tuple[str, str]  # a label, and a definition that may be empty
PADDING, SPECIAL, LABEL, DEFINITION = range(4)  # what a token is part of
MAX_TOKENS = 80
TOKENS_A_BATCH = 2048
FEW_TOKENS = 1024  # with their padding; these go in one batch, since each pass reads all the weights
TOKENIZER_FILES = ("tokenizer*", "*.txt", "*.model", "vocab.json")


class Tokens(NamedTuple):
    """`[CLS] label [SEP] definition [SEP]` for several texts; each tensor is [texts, tokens]."""

    ids: Tensor
    segments: Tensor
    parts: Tensor


class Encoder:
    def __init__(self, name: str, device: str | None = None) -> None:
        self.name = name
        self.device = choose_device(device)
        self._tuned: dict[str, Tensor] = {}
        try:
            self.folder = _find(name)
            self.config = json.loads((self.folder / "config.json").read_bytes())
            self.tokenizer = _load_tokenizer(self.folder, self.config)
        except Exception as error:  # the hub, tokenizers and transformers share no narrower class
            raise self._unavailable(error) from error

    @cached_property
    def fingerprint(self) -> str:
        """Changes with the encoder's files. It samples the weights, as reading them whole would slow every run."""
        digest = hashlib.sha256()
        for path in sorted([self.folder / "config.json", *self.folder.glob("*.safetensors")]):
            with path.open("rb") as file:
                size = path.stat().st_size
                for offset in range(0, size, max(size // 256, 4096)):
                    file.seek(offset)
                    digest.update(file.read(4096))
        for name in sorted(self._tuned):
            digest.update(self._tuned[name].flatten()[:4096].cpu().numpy().tobytes())
        return digest.hexdigest()[:24]

    @cached_property
    def cache_key(self) -> str:
        """Changes with the tokenizer too."""
        digest = hashlib.sha256(self.fingerprint.encode())
        for path in sorted(path for pattern in TOKENIZER_FILES for path in self.folder.glob(pattern)):
            digest.update(path.read_bytes())
        return digest.hexdigest()[:24]

    def with_weights(self, weights: dict[str, Tensor]) -> "Encoder":
        """The same encoder after tuning."""
        tuned = Encoder(self.name, str(self.device))
        tuned._tuned = weights
        return tuned

    def unload(self) -> None:
        """Give back the memory of the weights until they are next needed."""
        self.__dict__.pop("_frozen", None)

    def tokenize(self, texts: Sequence[Text]) -> Tokens:
        encoded = self.tokenizer.encode_batch_fast([pair if pair[1] else pair[0] for pair in map(_cut, texts)])
        table = np.zeros((3, len(texts), max(map(len, encoded))), np.int64)
        for row, one in enumerate(encoded):
            parts = [SPECIAL if sequence is None else LABEL + sequence for sequence in one.sequence_ids]
            table[:, row, : len(one)] = one.ids, one.type_ids, parts
        return Tokens(*torch.from_numpy(table))

    def batches(self, texts: Sequence[Text]) -> Iterator[tuple[Tensor, Tensor, Tensor]]:
        """Encode texts of like length together: their numbers [n], states [n, tokens, width] and parts [n, tokens]."""
        tokens = self.tokenize(texts)
        lengths, order = (tokens.parts != PADDING).sum(1).clamp(min=1).sort(descending=True, stable=True)
        start = 0
        while start < len(texts):
            longest = int(lengths[start])
            are_few = (len(texts) - start) * longest <= FEW_TOKENS
            alike = len(texts) if are_few else int((lengths[start:] * 3 >= longest * 2).sum())
            rows = order[start : start + min(alike, TOKENS_A_BATCH * batch_scale(self.device) // longest)]
            ids, segments, parts = (tensor[rows, :longest].to(self.device) for tensor in tokens)
            try:
                with torch.no_grad(), shape_free_attention():
                    states = self._frozen(ids, segments, parts != PADDING).float()
            except (ValueError, TypeError, LookupError, AttributeError) as error:  # it takes or gives something else
                raise self._unavailable(error) from error
            yield rows, states, parts
            start += len(rows)

    def embed(self, texts: Sequence[str]) -> Tensor:
        """Unit vectors [texts, width], on the CPU."""
        chunks = [torch.empty(0, self.width)]
        for start in progress.track(range(0, len(texts), 4096), "Encoding"):
            chunk = [(text, "") for text in texts[start : start + 4096]]
            chunks.append(torch.empty(len(chunk), self.width))
            for rows, states, parts in self.batches(chunk):
                chunks[-1][rows] = pool(states, parts != PADDING).cpu()
        return torch.cat(chunks)

    @cached_property
    def width(self) -> int:
        stated = next((self.config[key] for key in ("hidden_size", "dim", "d_model") if key in self.config), None)
        return stated or next(self.batches([("", "")]))[1].shape[2]

    def module(self) -> "TransformersModel":
        """A fresh copy that can be tuned."""
        from transformers import AutoConfig, AutoModel, AutoModelForTextEncoding
        from transformers.utils import logging

        logging.set_verbosity_error()
        logging.disable_progress_bar()
        try:
            is_t5 = "t5" in AutoConfig.from_pretrained(self.folder).model_type  # of which only the encoder is wanted
            model, loading = (AutoModelForTextEncoding if is_t5 else AutoModel).from_pretrained(
                self.folder, use_safetensors=True, dtype=torch.float32, output_loading_info=True
            )
            if missing := sorted(name for name in loading["missing_keys"] if "pooler" not in name):
                raise ValueError(f"its weights lack {missing[0]}")
        except Exception as error:
            raise self._unavailable(error) from error
        if self._tuned:
            model.load_state_dict(self._tuned)
        return TransformersModel(model).to(self.device)

    @cached_property
    def _frozen(self) -> Callable[[Tensor, Tensor, Tensor], Tensor]:
        dtype = fast_dtype(self.device)
        if (path := self.folder / "model.safetensors").exists():
            try:
                weights = self._tuned or load_file(path)
            except Exception as error:
                raise self._unavailable(error) from error
            if is_plain_bert(self.config, weights):
                return FrozenBert(self.config, weights, self.device, dtype)
        return self.module().to(dtype).eval()

    def _unavailable(self, error: Exception) -> RamaError:
        cause = str(error).strip().partition("\n")[0] or type(error).__name__
        return RamaError(f"cannot load the encoder '{self.name}' (a Hugging Face name or a folder): {cause}")


class TransformersModel(torch.nn.Module):
    """Any encoder that transformers knows, called like FrozenBert."""

    def __init__(self, model: torch.nn.Module) -> None:
        super().__init__()
        self.model = model
        self.has_segments = getattr(model.config, "type_vocab_size", 0) > 1

    def forward(self, ids: Tensor, segments: Tensor, mask: Tensor) -> Tensor:
        extra = {"token_type_ids": segments} if self.has_segments else {}
        return self.model(input_ids=ids, attention_mask=mask.long(), **extra).last_hidden_state


def pool(states: Tensor, mask: Tensor) -> Tensor:
    """The direction of the mean token: [texts, tokens, width] -> [texts, width]."""
    return functional.normalize((states * mask[..., None]).sum(1), dim=-1)


def _cut(text: Text) -> Text:
    """Far more than fits. The tokenizer pairs up all that overflows, which for two long texts fills the memory."""
    return text[0][: 10 * MAX_TOKENS], text[1][: 10 * MAX_TOKENS]


def _find(name: str) -> Path:
    """The encoder's folder. The network is used only if Hugging Face's cache lacks the weights or the tokenizer."""
    if Path(name).is_dir():
        return Path(name)
    from huggingface_hub.constants import HF_HUB_CACHE  # the rest of the library is slow to import

    cached = Path(HF_HUB_CACHE, "--".join(["models", *name.split("/")]))
    revision, main = REVISIONS.get(name), cached / "refs" / "main"
    if revision or main.is_file():
        folder = cached / "snapshots" / (revision or main.read_text().strip())
        if all(any(folder.glob(pattern)) for pattern in ("config.json", "*.safetensors", "tokenizer*")):
            return folder
    from huggingface_hub import snapshot_download

    wanted = ["*.json", "*.txt", "*.model", "model*.safetensors"]
    return Path(snapshot_download(name, revision=revision, allow_patterns=wanted, ignore_patterns="*/*"))


def _load_tokenizer(folder: Path, config: dict[str, Any]) -> Tokenizer:
    if (folder / "tokenizer.json").exists():
        tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    else:
        from transformers import AutoTokenizer

        tokenizer = AutoTokenizer.from_pretrained(folder).backend_tokenizer
    size = tokenizer.get_vocab_size()
    if not size <= (expected := config.get("vocab_size", size)) <= 2 * size:
        raise ValueError(
            f"its tokenizer knows {size:,} tokens and its model {expected:,}; is a vocabulary file missing?"
        )
    tokenizer.no_padding()
    tokenizer.enable_truncation(min(MAX_TOKENS, config.get("max_position_embeddings", 512) - 2))  # RoBERTa keeps two
    return tokenizer
