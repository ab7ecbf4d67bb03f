"""Made-up ontologies, terms and rankings, so that the steps after the engine need no model."""

import random

from rama_obo import NewTerm, Result, load_ontology
from rama_obo.placement import Batch, Rules, place
from rama_obo.placement.duplicates import DuplicateFinder
from rama_obo.values.ranking import Position, RankedChild, RankedParent, Ranking

SIZES = [(7_000, 50), (50_000, 20_000)]  # terms of the ontology, rows of the table
RANDOM = random.Random(0)
WORDS = ["".join(RANDOM.choices("abcdefghilmnoprstu", k=RANDOM.randint(4, 10))) for _ in range(20_000)]


def words(count):
    return " ".join(RANDOM.choices(WORDS, k=count))


def for_each_size(measure, scratch):
    """A column of measurements for each size, from `measure(ontology, terms, folder)`."""
    return {
        f"{rows:,} rows, {size:,} terms": measure(
            ontology(scratch / f"{size}.obo", size), new_terms(rows), scratch / str(size)
        )
        for size, rows in SIZES
    }


def ontology(path, size):
    stanzas = (
        f'[Term]\nid: EX:{n}\nname: {words(3)}\ndef: "{words(15)}" []\nsynonym: "{words(2)}" EXACT []\n'
        + (f"is_a: EX:{RANDOM.randrange(n)}\n" if n else "")
        for n in range(size)
    )
    path.write_text("format-version: 1.2\n\n" + "\n".join(stanzas))
    return load_ontology(path)


def new_terms(count):
    return [NewTerm(words(3), words(15)) for _ in range(count)]


def batch(ontology, terms):
    return Batch(DuplicateFinder(ontology), terms)


def rankings(batch):
    return batch.rank(lambda terms: [_ranking(batch.ontology, terms) for _ in terms])


def result(batch, rankings):
    return Result(batch.ontology, tuple(place(batch, rankings, Rules(accept="all", move_children=True))))


def _ranking(ontology, terms):
    """A third of the candidates are other rows, so there are chains and cycles."""
    ids = dict.fromkeys(RANDOM.choice(terms if RANDOM.random() < 1 / 3 else ontology.live).id for _ in range(10))
    reasons = ("the label ends in its name", f"it is like {words(2)}")
    attention = tuple((start, start + 8, RANDOM.random()) for start in range(0, 90, 9))
    parents = [RankedParent(i, RANDOM.uniform(0.5, 1) / 2**rank, reasons, attention) for rank, i in enumerate(ids)]
    children = [RankedChild(child, parents[0].id, 0.6) for child in ontology.children(parents[0].id)[:1]]
    positions = [Position(parent.id, "", parent.confidence) for parent in parents]
    return Ranking(tuple(parents), tuple(children), tuple(positions), confident_from=0.7)
