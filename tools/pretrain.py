"""Make rama_obo/engine/pretrained.safetensors, the weights that training starts from.

    python -m tools.pretrain FOLDER

FOLDER holds the OBO files that docs/method.md lists. Any term that shares an ID or a label with a term of a benchmark
is left out, so that the benchmarks stay unseen. Run it again whenever the evidence or the networks change.
"""

import csv
import random
import sys
import warnings
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import safetensors.torch

from benchmarks.common import BENCH
from rama_obo import Ontology, load_ontology
from rama_obo.engine.index.catalog import Catalog
from rama_obo.engine.settings import Settings
from rama_obo.engine.storage.shipped import STARTING_WEIGHTS
from rama_obo.engine.text.encoder import Encoder
from rama_obo.engine.text.encodings import encode
from rama_obo.engine.text.texts import Texts, texts_to_encode
from rama_obo.engine.training.examples import joined, prepare
from rama_obo.engine.training.trainer import train_model
from rama_obo.ontology import reachable
from rama_obo.plumbing import progress

SETTINGS = Settings(pretrained=False, evidence_epochs=3, evidence_learning_rate=6e-3, learning_rate=2e-3)
SAMPLE = 4000  # terms of one taxonomy
LARGE = 1000  # terms under a root that make it a taxonomy of its own, as GO's three are
QUERIES_A_TERM = 3


def benchmark_names():
    names = set()
    for path in BENCH.glob("*/ontology.obo"):
        names.update(name.casefold() for term in load_ontology(path).values() for name in (term.id, term.label))
    for path in BENCH.glob("*/*_labels.tsv"):
        with path.open(encoding="utf-8", newline="") as file:
            names.update(row["label"].casefold() for row in csv.DictReader(file, delimiter="\t"))
    return names


def taxonomies(ontology):
    """The IDs under each large root, or all of them if there is none."""
    branches = [sorted(ontology.descendants(term.id) | {term.id}) for term in ontology.live if not term.parents]
    return [ids for ids in branches if len(ids) >= LARGE and len(ids) * 20 > len(ontology)] or [
        [term.id for term in ontology.live]
    ]


def sample(ontology, ids, banned):
    """Whole sets of siblings with their ancestors, bridged over the banned terms."""
    chosen = set()
    for term_id in random.Random(0).sample(ids, len(ids)):
        if len(chosen) < SAMPLE:
            family = [term_id, *(s for parent in ontology.parents(term_id)[:1] for s in ontology.children(parent)[:40])]
            chosen |= {*family, *reachable(family, ontology.parents)}
    kept = {i for i in chosen if i in ontology and banned.isdisjoint({i.casefold(), ontology.label(i).casefold()})}
    parents = defaultdict(tuple)
    for term_id in kept:
        above = reachable(
            [term_id],
            lambda other, start=term_id: ontology.parents(other) if other == start or other not in kept else (),
        )
        parents[term_id] = tuple(sorted(above & kept))
    return Ontology(ontology[term_id]._replace(parents=parents[term_id]) for term_id in sorted(kept))


def main(folder):
    banned, encoder = benchmark_names(), Encoder(SETTINGS.encoder)
    ontologies = map(load_ontology, sorted(Path(folder).glob("*.obo")))
    catalogs = [Catalog(sample(ontology, ids, banned)) for ontology in ontologies for ids in taxonomies(ontology)]
    progress.say(", ".join(f"{catalog.terms[1].id}: {len(catalog)} terms" for catalog in catalogs))
    wordings = [wording for catalog in catalogs for wording in catalog.wordings]
    encodings = encode(encoder, texts_to_encode(wordings), SETTINGS.state_width)
    examples = [
        prepare(catalog, Texts(catalog.wordings, encodings), replace(SETTINGS, queries=QUERIES_A_TERM * len(catalog)))
        for catalog in catalogs
    ]
    model, _ = train_model(joined(examples, sum(len(own.term) for own in examples)), encodings, encoder, SETTINGS)
    weights = {name: tensor.half() for name, tensor in model.state_dict().items() if not name.startswith("calibration")}
    safetensors.torch.save_file(weights, STARTING_WEIGHTS)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    with progress.shown():
        main(*sys.argv[1:])
