"""Time and memory on generated ontologies that are large or oddly shaped.

    python -m benchmarks.scale [CASE ...]

A child takes words of its parent's label, and its definition names that parent and goes on in words of real ones.
"""

import random
import sys
import tempfile
from pathlib import Path

import rama_obo
from benchmarks.common import BENCH, RAMA_OBO, print_table, run

CHANCE = random.Random(0)
COLUMNS = ["", "Cold", "Cold, processor time", "Warm", "Peak memory"]


def natural(number):
    """Gives many leaves, some large families, and a depth of about ten."""
    return int(number * CHANCE.random() ** 2)


# The number of terms, the parent of each, and the rows of the table.
CASES = {
    "10000-terms": (10_000, natural, 50),
    "100000-terms": (100_000, natural, 50),
    "20000-children": (20_001, lambda number: 0, 50),
    "5000-deep": (5_000, lambda number: number - 1, 50),
    "20000-rows": (10_000, natural, 20_000),
}


def generate(folder, size, parent_of, rows):
    real = rama_obo.load_ontology(BENCH / "envo" / "ontology.obo").live
    prose = [word for term in real for word in term.definition.split() if word.isalpha()]
    vocabulary, labels, stanzas, table = (
        sorted(set(prose)),
        ["entity"],
        ["[Term]\nid: EX:0\nname: entity\n"],
        ["label\tdefinition"],
    )
    for number in range(1, size + rows):
        parent, start = parent_of(min(number, size)), CHANCE.randrange(len(prose))
        labels.append(" ".join([*CHANCE.choices(vocabulary, k=2), *labels[parent].split()[-CHANCE.randint(1, 2) :]]))
        definition = f"A {labels[parent]} which {' '.join(prose[start : start + CHANCE.randint(6, 26)])}."
        if number < size:
            stanzas.append(f'[Term]\nid: EX:{number}\nname: {labels[-1]}\ndef: "{definition}" []\nis_a: EX:{parent}\n')
        else:
            table.append(f"{labels[-1]}\t{definition}")
    (folder / "ontology.obo").write_text("\n".join(["format-version: 1.2\n", *stanzas]), encoding="utf-8")
    (folder / "terms.tsv").write_text("\n".join(table), encoding="utf-8")


def measure(name):
    """A cold run and a warm one."""
    CHANCE.seed(0)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        generate(folder, *CASES[name])
        command = [*RAMA_OBO, "suggest", folder / "ontology.obo", folder / "terms.tsv", "-o", folder / "out"]
        return [run(command, folder / "cache") for _ in range(2)]


def row(name, cold, warm):
    times = f"{cold.seconds:.0f} s", f"{cold.processor_seconds:.0f} s", f"{warm.seconds:.1f} s"
    return [name, *times, f"{max(cold.gigabytes, warm.gigabytes):.1f} GB"]


if __name__ == "__main__":
    print_table(COLUMNS, [row(name, *measure(name)) for name in sys.argv[1:] or CASES])
