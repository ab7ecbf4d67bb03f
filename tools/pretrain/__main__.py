"""Make rama_obo/engine/storage/shipped.safetensors and duplicates/weights.json: all that the engine has fitted.

    python -m tools.pretrain FOLDER

FOLDER takes downloads and what each stage leaves, so that an interrupted run resumes. Empty FOLDER/stages whenever
the evidence or the networks change. It needs ../shared/growth, Debian's apt, and about 12 GB of memory.
"""

import argparse
import json
import multiprocessing
import os
import sys
import warnings
from functools import cached_property
from itertools import islice, product
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file

from benchmarks import other_releases
from benchmarks.common import print_table
from rama_obo import Ontology, RamaWarning, load_ontology
from rama_obo.engine.evidence.candidates import Candidates
from rama_obo.engine.evidence.retrieval import Retrieval
from rama_obo.engine.index.taxonomy import Taxonomy
from rama_obo.engine.networks.scorer import EvidenceScorer
from rama_obo.engine.ragged import concatenated
from rama_obo.engine.reranking.confidence import ANSWERS
from rama_obo.engine.reranking.reranker import MEMBERS, Reranker
from rama_obo.engine.reranking.shortlist import Shortlist
from rama_obo.engine.settings import DEFAULT_ENCODER, Settings
from rama_obo.engine.storage import shipped
from rama_obo.engine.text.encoder import Encoder
from rama_obo.engine.text.phrases import head_of
from rama_obo.engine.training.examples import Examples, joined
from tools.pretrain import duplicates, steps
from tools.pretrain.desk import Desk
from tools.pretrain.questions import questions, traps
from tools.pretrain.reranker import Data, calibrate, fit_member, logits_of, validation_table
from tools.pretrain.retrieval import fit_retrieval
from tools.pretrain.scorer import examples_of, fit_scorer
from tools.pretrain.shortlists import shortlists_of
from tools.pretrain.slips import fit_slips, tables_of

FOLDS = 4  # of whole ontologies
MOST_QUERIES = 150_000


class Stages:
    """Each stage leaves files, and skips those that are there."""

    def __init__(self, folder):
        self.folder, self.encoder = folder / "stages", Encoder(DEFAULT_ENCODER, "cpu")
        self.folder.mkdir(parents=True, exist_ok=True)
        other_releases.write_sets(folder, other_releases.UNSEEN)
        self.banned = steps.banned_names(folder)
        histories = dict(steps.histories(folder))
        self.steps = [step for own in histories.values() for step in own]
        young = (steps.young(step, self.banned) for own in histories.values() for step in own[-2:])
        self.young = [step for step in young if step.terms]
        names = sorted({step.ontology_name for step in self.steps})
        self.folds = {step.name: names.index(step.ontology_name) % FOLDS for step in self.steps + self.young}
        references = {name: load_ontology(steps.debian_file(folder, name)) for name in steps.OLD_ONTOLOGIES}
        references["uberon"] = next(step.before for step in self.steps[::-1] if step.name.startswith("uberon-"))
        self.references = {name: Taxonomy.of_reference(own, Ontology([])) for name, own in references.items()}

    def desk(self, step):
        return Desk(step, self.encoder, self.references, self.banned)

    def retrieval(self):
        if not (path := self.folder / "retrieval.json").exists():
            asked = (list(islice(questions(step), 3))[number % 3] for number, step in enumerate(self.steps))
            batches = (self.desk(step).batch(question) for step, question in zip(self.steps, asked, strict=True))
            path.write_text(json.dumps(fit_retrieval(batches)._asdict()))
        return Retrieval(**json.loads(path.read_text()))

    def examples(self, step):
        examples, weights = examples_of(self.desk(step), step, list(islice(questions(step), 3)), self.retrieval())
        return {str(number): column for number, column in enumerate([*examples.candidates, *examples[1:], weights])}

    def scorer(self, fold):
        """From the ontologies of the other folds; of all, for a fold that is none."""
        files = [self.path("examples", step.name) for step in self.steps if self.folds[step.name] != fold]
        tables = [[own[str(number)] for number in range(len(own))] for own in map(load_file, files)]
        weights, split = torch.cat([columns[-1] for columns in tables]), len(Candidates._fields)
        examples = joined((Examples(Candidates(*own[:split]), *own[split:-1]) for own in tables), len(weights))
        return fit_scorer(examples, weights).state_dict()

    def start(self, fold, reranker=None):
        scorer = EvidenceScorer(Settings.evidence_width).eval()
        scorer.load_state_dict(load_file(self.path("scorer", fold)))
        return shipped.Shipped(DEFAULT_ENCODER, self.encoder.fingerprint, self.retrieval(), scorer, reranker)

    def shortlists(self, step):
        return shortlists_of(self.desk(step), list(questions(step)), self.start(self.folds[step.name]))

    def traps(self, step):
        others = (other for other in self.steps if other.ontology_name != step.ontology_name)
        nouns = [head_of(term.label).rpartition(" ")[2] for other in others for term in other.terms]
        return shortlists_of(self.desk(step), list(traps(step, nouns)), self.start(self.folds[step.name]), hidden=0)

    def slips(self, step):
        return tables_of(self.desk(step))

    @cached_property
    def data(self):
        """Copied in file by file, so that nothing is held twice."""
        names = sorted({step.ontology_name for step in self.steps})

        def columns(step):
            own = load_file(self.path("traps" if step.name.endswith("-young") else "shortlists", step.name))
            about = names.index(step.ontology_name), step.dated, self.folds[step.name]
            ours = (own[name] for name in (*Shortlist._fields, "right", "kind", "family", "opens table"))
            return [*ours, *(torch.tensor(each).expand(len(own["kind"])) for each in about)]

        split = len(Shortlist._fields)
        table = concatenated(map(columns, self.steps + self.young), [MOST_QUERIES] * (split + len(Data._fields) - 1))
        return Data(Shortlist(*table[:split]), *table[split:])

    def member(self, key):
        """One that left out a fold gives its logits for that fold, and one of all the folds its weights."""
        member, rows = fit_member(self.data, *key), (self.data.fold == key[0]).nonzero()[:, 0]
        return {"logits": logits_of(member, self.data, rows)} if len(rows) else member.state_dict()

    def opinions(self, with_rama):
        """Of the members that never saw each query's ontology [members, Q, S]."""
        opinions = torch.zeros(MEMBERS, *self.data.right.shape)
        for fold, seed in product(range(FOLDS), range(MEMBERS)):
            opinions[seed, self.data.fold == fold] = load_file(self.path("member", (fold, seed, with_rama)))["logits"]
        return opinions

    def ship(self):
        reranker = Reranker()
        for seed, member in enumerate(reranker.members):
            member.load_state_dict(load_file(self.path("member", (FOLDS, seed, True))))
        tables = [load_file(self.path("slips", step.name)) for step in self.young]
        reranker.slip_curve.copy_(fit_slips(**{key: torch.cat([own[key] for own in tables]) for key in tables[0]}))
        without_rama, _ = calibrate(Reranker(), self.data, self.opinions(with_rama=False))
        logits, is_confident = calibrate(reranker, self.data, self.opinions(with_rama=True))
        shipped.write(self.start(FOLDS, reranker))
        print_table(*validation_table(self.data, logits, without_rama, is_confident))
        print_table(["`confident` begins", *ANSWERS], [["at", *map("{:.2f}".format, reranker.confident_from)]])

    def path(self, stage, name):
        return self.folder / f"{stage}.{name}.safetensors"

    def run(self, stage, items, jobs):
        """`stage` of each of the `items`, which are by name, in `jobs` processes."""

        def work(share):
            for name, item in share:
                torch.manual_seed(0)
                draft = self.path(stage.__name__, f"{name}.part")
                save_file({key: own.contiguous() for key, own in stage(item).items()}, draft)
                draft.rename(self.path(stage.__name__, name))
                print(stage.__name__, name, file=sys.stderr, flush=True)

        missing = [(name, item) for name, item in items.items() if not self.path(stage.__name__, name).exists()]
        fork = multiprocessing.get_context("fork")
        workers = [fork.Process(target=work, args=[missing[job::jobs]]) for job in range(jobs)]
        for worker in workers:
            worker.start()
        for worker in workers:
            worker.join()
        if any(worker.exitcode for worker in workers):
            sys.exit(f"the stage {stage.__name__} failed")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--jobs", type=int, default=2)
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", RamaWarning)
    os.environ.setdefault("RAMA_OBO_CACHE", str(arguments.folder / "cache"))
    torch.set_num_threads(1)  # so that the result does not depend on the machine, and forks are safe
    stages, jobs = Stages(arguments.folder), arguments.jobs
    stages.retrieval()
    by_name = {step.name: step for step in stages.steps}
    stages.run(stages.examples, by_name, jobs)
    stages.run(stages.scorer, {fold: fold for fold in range(FOLDS + 1)}, jobs)
    stages.run(stages.shortlists, by_name, jobs)
    for stage in (stages.traps, stages.slips):
        stages.run(stage, {step.name: step for step in stages.young}, jobs)
    members = [*product(range(FOLDS + 1), range(MEMBERS), [True]), *product(range(FOLDS), range(MEMBERS), [False])]
    print(f"{len(stages.data.kind):,} queries", file=sys.stderr)  # read before the workers are forked
    stages.run(stages.member, {key: key for key in members}, jobs)
    stages.ship()
    duplicates.ship(arguments.folder, stages.encoder)


if __name__ == "__main__":
    main()
