import re
from pathlib import Path

import pytest
import torch

import rama_obo
from rama_obo.engine import load_ranker
from rama_obo.engine.evidence.features import Evidence
from rama_obo.engine.evidence.query_batch import QueryBatch
from rama_obo.engine.evidence.schema import FEATURES
from rama_obo.engine.index.catalog import Catalog
from rama_obo.engine.loading import read_texts
from rama_obo.engine.ranker import Ranker
from rama_obo.engine.text.texts import Texts
from rama_obo.engine.text.wording import Wording

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture(scope="session")
def kitchen_path():
    return EXAMPLES / "kitchen.obo"


@pytest.fixture(scope="session")
def kitchen(kitchen_path):
    return rama_obo.load_ontology(kitchen_path)


@pytest.fixture(scope="session")
def ranker(kitchen):
    """The default model on the real encoder."""
    return load_ranker(kitchen, device="cpu")


@pytest.fixture(scope="session")
def ask(ranker):
    """Gives the evidence about new terms in a small ontology: `ask(terms, rows)[row][label][feature]`."""

    def evidence(terms, rows, references=(), independent=False):
        catalog, rows = (
            Catalog(rama_obo.Ontology(terms)),
            [rama_obo.NewTerm(r) if isinstance(r, str) else r for r in rows],
        )
        own = Ranker(
            catalog, read_texts(catalog, ranker.encoder), ranker.encoder, ranker.model, ranker.shipped, references
        )
        wordings = list(map(Wording.of, rows))
        batch = QueryBatch(own.index([]), Texts(wordings, own.encode(wordings), own.texts), independent)
        ((_, found),) = Evidence(batch, ranker.model.retrieval, len(batch), 4).candidates()
        labels = [term.label for term in (*catalog.terms, *rows)]
        return [
            {labels[node]: dict(zip(FEATURES, values, strict=True)) for node, values in zip(*row, strict=True)}
            for row in zip(found.nodes.tolist(), found.evidence().tolist(), strict=True)
        ]

    return evidence


@pytest.fixture(scope="session")
def toy_encoder(tmp_path_factory, kitchen_path):
    """Makes the folder of a small untrained encoder, of the kind "bert" or "distilbert", over the example's words."""
    import transformers
    from tokenizers.implementations import BertWordPieceTokenizer

    def make(kind="bert", seed=0, **changes):
        folder = tmp_path_factory.mktemp(kind)
        found = sorted(set(re.findall("[a-z]+", kitchen_path.read_text(encoding="utf-8").lower())))
        vocabulary = {
            word: number for number, word in enumerate(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *found])
        }
        BertWordPieceTokenizer(vocabulary).save(str(folder / "tokenizer.json"))
        sizes = {
            "hidden_size": 16,
            "num_hidden_layers": 2,
            "num_attention_heads": 2,
            "intermediate_size": 24,
            "hidden_dim": 24,
        }
        torch.manual_seed(seed)
        config = transformers.AutoConfig.for_model(
            kind, vocab_size=len(vocabulary), initializer_range=0.3, **sizes | changes
        )
        transformers.AutoModel.from_config(config).save_pretrained(folder)
        return str(folder)

    return make


@pytest.fixture(scope="session")
def quick(toy_encoder):
    """Settings that train in a moment."""
    return {"encoder": toy_encoder(), "queries": 40}


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("RAMA_OBO_CACHE", str(tmp_path / "the cache"))
    return tmp_path / "the cache"
