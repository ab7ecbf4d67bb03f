"""The default preset on each device, for docs/training.md.

    python -m benchmarks.devices [DEVICE ...]

Cold is DOID's held-out terms from an empty cache. Warm is a batch of 1,747 other terms against the same ontology.
"""

import os
import sys
import tempfile
import time
from pathlib import Path

import rama_obo
from benchmarks.common import BENCH, RAMA_OBO, print_table, protocol, run, score

ONTOLOGY = BENCH / "doid" / "ontology.obo"
BATCH = BENCH / "aro-releases" / "test_terms.tsv"


def measure(device, folder):
    suggest = [*RAMA_OBO, "suggest", "--device", device, "-o", folder / "out", ONTOLOGY]
    cold = run([*suggest, BENCH / "doid" / "test_terms.tsv", *protocol("doid")], folder / "cache")
    figures = score("doid", folder / "out")
    warm = run([*suggest, BATCH], folder / "cache")

    os.environ["RAMA_OBO_CACHE"] = str(folder / "cache")
    suggester, terms = rama_obo.Suggester(ONTOLOGY, device=device).fit(), rama_obo.load_terms(BATCH)
    start = time.perf_counter()
    suggester.suggest(terms)
    rates = [round(len(terms) / seconds) for seconds in (warm.seconds, time.perf_counter() - start)]
    return [device, f"{cold.seconds:.1f} s", f"{figures['hit1']} / {figures['scaled_mrr']}", *rates]


def main():
    rows = []
    for device in sys.argv[1:] or ["cuda", "cpu"]:
        with tempfile.TemporaryDirectory() as scratch:
            rows.append(measure(device, Path(scratch)))
    print_table(
        ["Device", "Cold", "hit1 / scaled_mrr", "Terms a second, command", "The same, fitted `Suggester`"], rows
    )


if __name__ == "__main__":
    main()
