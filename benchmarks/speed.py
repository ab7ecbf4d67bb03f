"""The tables of docs/speed.md: whole processes, timed beside the peer script in one run.

    python -m benchmarks.speed [--reference chebi.obo] [--large mondo.obo]...

The peer needs `pip install obonet sentence-transformers`. Both encoders should be downloaded already.
"""

import argparse
import itertools
import os
import statistics
import sys
import tempfile
import time
import warnings
from pathlib import Path

import rama_obo
from benchmarks import scale
from benchmarks.common import BENCH, RAMA_OBO, print_table, run

ONTOLOGY = BENCH / "envo-releases" / "ontology.obo"
HEADER, *ROWS = (BENCH / "envo-releases" / "test_terms.tsv").read_text(encoding="utf-8").splitlines()
REPEATS = 3
WITHOUT_BFLOAT16 = "import torch, rama_obo.cli; torch.cpu._is_avx512_bf16_supported = lambda: False; rama_obo.cli.run()"


class Desk:
    """A cache, and tables of 50 terms that neither program has seen."""

    def __init__(self, folder):
        self.folder, self.cache = folder, folder / "cache"
        self.starts = itertools.cycle(range(0, len(ROWS) - 50, 50))

    def table(self):
        start, path = next(self.starts), self.folder / "terms.tsv"
        path.write_text("\n".join([HEADER, *ROWS[start : start + 50]]), encoding="utf-8")
        return path

    def ours(self, *arguments):
        return run([*RAMA_OBO, *arguments], self.cache, allowed=(0, 1))

    def suggest(self, ontology, table, *options):
        return self.ours("suggest", ontology, table, "-o", self.folder / "out", *options)

    def side_by_side(self):
        table = self.table()
        return self.suggest(ONTOLOGY, table), run(
            [sys.executable, BENCH / "peer.py", ONTOLOGY, table, self.folder / "peer"]
        )

    def edited(self, number):
        """The ontology with 10 terms added and 10 reworded."""
        text = ONTOLOGY.read_text(encoding="utf-8").replace('def: "A ', f'def: "A (wording {number}) ', 10)
        for n, row in enumerate(ROWS[-10 * number - 10 :][:10]):
            _, label, definition = row.replace('"', "").split("\t")
            text += f'\n[Term]\nid: ENVO:8800{n}\nname: {label}\ndef: "{definition}" []\nis_a: ENVO:00010483\n'
        (path := self.folder / "edited.obo").write_text(text, encoding="utf-8")
        return path


def median(runs):
    return statistics.median(each.seconds for each in runs)


def in_process(cache):
    """Seconds for one term as a row, and as the text of a request."""
    os.environ["RAMA_OBO_CACHE"] = str(cache)
    suggester, terms = rama_obo.Suggester(ONTOLOGY).fit(), rama_obo.load_terms(ONTOLOGY.with_name("test_terms.tsv"))
    requests = [f"### Preferred term label\n\n{t.label}\n\n### Definition\n\n{t.definition}" for t in terms[40:80]]

    def seconds(asked):
        start = time.perf_counter()
        suggester.suggest(asked)
        return time.perf_counter() - start

    return [statistics.median(map(seconds, each)) for each in ([[term] for term in terms[:40]], requests)]


def large(path):
    with tempfile.TemporaryDirectory() as scratch:
        desk = Desk(Path(scratch))
        runs = [desk.suggest(path, desk.table()) for _ in range(2)]
    return scale.row(f"{path}, {len(rama_obo.load_ontology(path).live):,} terms", *runs)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--reference", type=Path, help="also time a warm run with this one")
    parser.add_argument("--large", type=Path, action="append", default=[], help="also time this ontology")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", rama_obo.RamaWarning)
    with tempfile.TemporaryDirectory() as scratch:
        desk = Desk(Path(scratch))
        cold, peer_cold = desk.side_by_side()
        warm_runs, peer_runs = zip(*(desk.side_by_side() for _ in range(REPEATS)), strict=True)
        warm, peer_warm = median(warm_runs), median(peer_runs)
        edited = median(desk.suggest(desk.edited(n), desk.table()) for n in range(REPEATS))
        patch = median(
            desk.ours("patch", desk.folder / "edited.obo", desk.folder / "out" / "suggestions.tsv")
            for _ in range(REPEATS)
        )
        desk.ours("check", desk.edited(REPEATS), "--base", ONTOLOGY)  # the first check also trains the verifier
        check = median(desk.ours("check", desk.edited(REPEATS + 1 + n), "--base", ONTOLOGY) for n in range(REPEATS))
        batch = desk.suggest(ONTOLOGY, BENCH / "aro-releases" / "test_terms.tsv")
        command = [sys.executable, "-c", WITHOUT_BFLOAT16, "suggest", ONTOLOGY, desk.table(), "-o", desk.folder / "out"]
        wide, (row, request) = run(command, desk.folder / "another cache"), in_process(desk.cache)
        rows = [
            [
                "Cold `suggest`",
                f"{cold.seconds:.1f} s",
                f"{peer_cold.seconds:.1f} s",
                f"{cold.seconds / peer_cold.seconds:.2f} times the peer's",
            ],
            [
                "The same without bfloat16",
                f"{wide.seconds:.1f} s",
                None,
                f"{wide.seconds / peer_cold.seconds:.2f} times",
            ],
            ["Warm `suggest`", f"{warm:.2f} s", f"{peer_warm:.2f} s", f"{peer_warm / warm:.1f} times faster"],
            ["`suggest` after 20 terms changed", f"{edited:.2f} s", None, f"{edited / warm:.2f} times warm"],
            ["`check` of those 20 terms", f"{check:.2f} s", None, f"{check / warm:.2f} times warm"],
            ["A batch of 1,747, warm", f"{batch.seconds:.1f} s", None, f"{1747 / batch.seconds:.0f} terms a second"],
            ["One term, fitted `Suggester`", f"{row * 1000:.0f} ms", None, None],
            ["One request, the same", f"{request * 1000:.0f} ms", None, None],
            ["`--help`", f"{median(desk.ours('--help') for _ in range(REPEATS)):.2f} s", None, None],
            ["`patch`", f"{patch:.2f} s", None, None],
            ["Peak memory, cold", f"{cold.gigabytes:.2f} GB", f"{peer_cold.gigabytes:.2f} GB", None],
            ["Peak memory, warm", f"{warm_runs[0].gigabytes:.2f} GB", f"{peer_runs[0].gigabytes:.2f} GB", None],
        ]
        if arguments.reference:
            informed = desk.suggest(ONTOLOGY, desk.table(), "--reference", arguments.reference)
            rows.append([f"Warm, with {arguments.reference.name}", f"{informed.seconds:.1f} s", None, None])
    print_table(["", "rama-obo", "peer.py", ""], rows)
    generated = [scale.row(name, *scale.measure(name)) for name in ("20000-rows", "100000-terms")]
    print_table(scale.COLUMNS, [*map(large, arguments.large), *generated])


if __name__ == "__main__":
    main()
