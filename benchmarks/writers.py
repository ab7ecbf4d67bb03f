"""Time everything after the engine: duplicates, placement, each writer, and `rama-obo patch`.

    python benchmarks/writers.py [ONTOLOGY]

The rankings are random and the ontologies generated, so no model is needed. ONTOLOGY adds a column for a real file.
"""

import random
import subprocess
import sys
import tempfile
import time
import warnings
from functools import partial
from pathlib import Path

import rama_obo
from rama_obo import NewTerm, stored
from rama_obo.duplicates import DuplicateFinder
from rama_obo.placement import Batch, Rules, place
from rama_obo.ranking import Position, RankedChild, RankedParent, Ranking
from rama_obo.writers import folder, markdown, report, review

SIZES = [(7_000, 50), (20_000, 2_000), (200_000, 20_000)]  # terms of the ontology, rows of the table
RANDOM = random.Random(0)
WORDS = ["".join(RANDOM.choices("abcdefghilmnoprstu", k=RANDOM.randint(4, 10))) for _ in range(20_000)]


def words(count):
    return " ".join(RANDOM.choices(WORDS, k=count))


def generate_ontology(path, size):
    stanzas = (
        f'[Term]\nid: EX:{n}\nname: {words(3)}\ndef: "{words(15)}" []\nsynonym: "{words(2)}" EXACT []\n'
        + (f"is_a: EX:{RANDOM.randrange(n)}\n" if n else "")
        for n in range(size)
    )
    path.write_text("format-version: 1.2\n\n" + "\n".join(stanzas))
    return path


def random_rankings(ontology, terms):
    """A third of the candidates are other rows, so there are chains and cycles."""
    rankings = []
    for _ in terms:
        ids = dict.fromkeys(RANDOM.choice(terms if RANDOM.random() < 1 / 3 else ontology.live).id for _ in range(10))
        parents = [RankedParent(term_id, RANDOM.uniform(0.5, 1) / 2**rank) for rank, term_id in enumerate(ids)]
        children = [RankedChild(child, parents[0].id, 0.6) for child in ontology.children(parents[0].id)[:1]]
        positions = [Position(parent.id, "", parent.confidence) for parent in parents]
        rankings.append(Ranking(tuple(parents), tuple(children), tuple(positions), confident_from=0.7))
    return rankings


def measure(path, rows, out):
    seconds = {}

    def timed(name, step):
        start = time.perf_counter()
        value = step()
        seconds[name] = time.perf_counter() - start
        return value

    ontology = rama_obo.load_ontology(path)
    terms = [NewTerm(words(3), words(15)) for _ in range(rows)]
    batch = timed("IDs and duplicates", lambda: Batch(DuplicateFinder(ontology), terms))
    rankings = batch.rank(partial(random_rankings, ontology))
    suggestions = timed("placement", lambda: place(batch, rankings, Rules(accept="all", move_children=True)))
    result = rama_obo.Result(ontology, tuple(suggestions))
    sheet = timed(folder.REVIEW, lambda: review.render(result))
    timed(stored.NAME, lambda: stored.render(result, sheet))
    timed(folder.POSITIONS, lambda: review.render_positions(result))
    timed(folder.REPORT, lambda: report.render(result))
    timed(folder.MARKDOWN, lambda: markdown.render(result))
    for name, render in folder.PATCHES.items():
        timed(name, lambda render=render: render(result.patch))
    result.write(out, overwrite=True)
    command = [sys.executable, "-m", "rama_obo", "patch", path, out / folder.REVIEW]
    timed("`rama-obo patch`, whole process", lambda: subprocess.run(command, check=True, capture_output=True))
    return seconds


def main():
    warnings.simplefilter("ignore", rama_obo.RamaWarning)
    with tempfile.TemporaryDirectory() as scratch:
        out = Path(scratch) / "out"
        columns = {f"{Path(name).name}, 50 rows": measure(name, 50, out) for name in sys.argv[1:]}
        for size, rows in SIZES:
            path = generate_ontology(Path(scratch) / "generated.obo", size)
            columns[f"{size:,} terms, {rows:,} rows"] = measure(path, rows, out)
    print(f"| Seconds | {' | '.join(columns)} |\n|---{'|--:' * len(columns)}|")
    for step in next(iter(columns.values())):
        figures = " | ".join(f"{seconds[step]:.3f}" for seconds in columns.values())
        print(f"| {step} | {figures} |")


if __name__ == "__main__":
    main()
