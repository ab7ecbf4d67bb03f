"""The accuracy tables of docs/accuracy.md.

    python -m benchmarks.placement [SET ...] [--preset best] [--part val] [--cache DIR]

A set is the name of one of the benchmark's, or a folder of the same layout.
Each is run through the command, with a cache of its own, and scored by the benchmark's scorer.
"""

import argparse
import json
import sys
import tempfile
from pathlib import Path

from benchmarks.common import BENCH, RAMA_OBO, print_table, protocol, run, score

RELEASES = ["envo-releases", "doid-releases", "aro-releases"]
HOLD_OUTS = ["envo", "aro", "doid", "semeval-food", "mesh", "wordnet-verb", "semeval-env", "semeval-sci"]
RELEASE_COLUMNS = ["terms", "parent_top1", "parent_top5", "confident_share", "confident_precision", "calibration_error"]
HOLD_OUT_COLUMNS = ["terms", "hit1", "scaled_mrr", "parent_top1", "confident_share", "confident_precision"]


def measure(name, kind, arguments, cache):
    table, out = BENCH / name / f"{arguments.part}_{kind}.tsv", cache / f"out-{kind}"
    command = [*RAMA_OBO, "suggest", BENCH / name / "ontology.obo", table, "--preset", arguments.preset, "-o", out]
    run([*command, *protocol(name)], cache)
    figures = score(name, out, arguments.part)
    print(name, kind, json.dumps(figures), file=sys.stderr)
    title = Path(name).name + ("" if kind == "terms" else ", labels only")
    if protocol(name):
        return [title, *map(figures.get, HOLD_OUT_COLUMNS)]
    return [title, *map(figures.get, RELEASE_COLUMNS)]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sets", nargs="*", default=RELEASES + HOLD_OUTS)
    parser.add_argument("--preset", default="default")
    parser.add_argument("--part", choices=["test", "val"], default="test", help="val, for choosing settings")
    parser.add_argument("--cache", type=Path, help="keep each set's model in DIR/SET")
    arguments = parser.parse_args()
    releases, hold_outs = [], []
    with tempfile.TemporaryDirectory() as scratch:
        for name in arguments.sets:
            if arguments.part == "val" and name in RELEASES:
                name += "-val"
            if not (BENCH / name).is_dir():
                name = str(Path(name).resolve())
            cache = (arguments.cache or Path(scratch)) / Path(name).name
            if protocol(name):
                hold_outs.append(measure(name, "terms", arguments, cache))
            else:
                releases += [measure(name, kind, arguments, cache) for kind in ("terms", "labels")]
    print_table(["Set", *RELEASE_COLUMNS], releases)
    print_table(["Set", *HOLD_OUT_COLUMNS], hold_outs)


if __name__ == "__main__":
    main()
