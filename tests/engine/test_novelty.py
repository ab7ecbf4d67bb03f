"""The corrections for really new terms, on the real evidence about a small ontology."""

import math
from dataclasses import replace
from functools import partial

import pytest
import torch

from rama_obo import Ontology, Term, suggest
from rama_obo.engine import load_ranker
from rama_obo.engine.evidence.features import Evidence
from rama_obo.engine.networks.calibration import LOWEST_CONFIDENT
from rama_obo.engine.novelty import FAMILY_CONFIDENT, Novelty
from rama_obo.engine.text.encodings import encode
from rama_obo.engine.text.texts import Texts, Wording, texts_to_encode

pytestmark = pytest.mark.filterwarnings("ignore:the ontology is too small")

PARENTS = {"cheese": "food", "soft cheese": "cheese", "soft goat cheese": "soft cheese", "goat": "food", "food": ""}


@pytest.fixture(scope="module")
def dairy():
    terms = [Term(label, label, parents=(parent,) if parent else ()) for label, parent in PARENTS.items()]
    return load_ranker(Ontology(terms), device="cpu")


class Asked:
    """A new term, with its candidates by label."""

    def __init__(self, ranker, label, definition="", habit=1.0, usual=1.0, indirect_genus=0.0):
        wordings = [Wording.of(label, definition)]
        encodings = encode(ranker.encoder, texts_to_encode(wordings), 64, ranker.texts.encodings)
        evidence = Evidence(ranker._index, Texts(wordings, encodings, ranker.texts), 64, 6, independent=False)
        ((_, found),) = evidence.candidates()
        habits = map(torch.tensor, (habit, usual, indirect_genus))
        self.novelty = Novelty(found, partial(evidence.feature, found), *habits)
        self.slots = {label: found.nodes[0].tolist().index(ranker.catalog.numbers[label]) for label in PARENTS}

    def logits(self, given):
        logits = torch.full(self.novelty.found.real.shape, -30.0)
        logits[0, [self.slots[label] for label in given]] = torch.tensor(list(given.values())).float()
        return logits

    def by_label(self, values):
        return {label: float(values[0, slot]) for label, slot in self.slots.items()}

    def shifts(self):
        return self.by_label(self.novelty.shift(torch.tensor(0)))

    def chances(self, given):
        return self.by_label(self.novelty.chances(self.logits(given).sigmoid(), self.logits(given)))


@pytest.mark.parametrize(("indirect_genus", "below"), [(0, -2.5), (0.25, -0.5), (0.5, 1.5), (0.9, 1.5)])
def test_terms_below_the_genus_share_its_gain_where_it_is_often_indirect(dairy, indirect_genus, below):
    shifts = Asked(dairy, "brie", "A cheese which is white.", indirect_genus=indirect_genus).shifts()
    assert shifts == {"cheese": 1.5, "soft cheese": below, "soft goat cheese": below, "goat": -2.5, "food": -2.5}


@pytest.mark.parametrize(("habit", "usual", "genus"), [(0, 0.9, -4.5), (0.5, 0.9, -0.5), (0.2, 0.2, -0.5)])
def test_a_genus_loses_in_a_pattern_where_it_is_unusually_seldom_an_ancestor(dairy, habit, usual, genus):
    shifts = Asked(dairy, "brie", "A cheese which is white.", habit, usual).shifts()
    assert shifts == dict.fromkeys(PARENTS, -0.5) | {"cheese": genus}


def test_a_pattern_whose_genus_is_never_an_ancestor_is_followed():
    ailments = ["asthma", "anemia", "cataract", "eczema", "epilepsy", "gout", "mumps", "rabies", "scurvy", "tetanus"]
    terms = [Term("X:human", "human disease"), Term("X:animal", "animal disease")]
    for name in ailments:
        terms.append(Term(f"X:{name}", name, parents=("X:human",)))
        for cause in ("smoke", "cold", "stress", "age"):
            text = f"{name} that is caused by {cause}."
            terms.append(Term(f"X:{name}-{cause}", f"{cause} {name}", text, parents=(f"X:{name}",)))
        for host in ("dog", "cat", "horse") * (name != "gout"):
            text = f"{name} that occurs in {host}."
            terms.append(Term(f"X:{name}-{host}", f"{name}, {host}", text, parents=("X:animal",)))
    new = [("gout, sheep", "Gout that occurs in sheep."), ("lead gout", "Gout that is caused by lead.")]
    result = suggest(Ontology(terms), new, device="cpu")
    assert [entry.candidates[0].parent_id for entry in result] == ["X:animal", "X:gout"]


@pytest.mark.parametrize(
    ("label", "shorter"),
    [
        ("soft white goat cheese", ["soft goat cheese"]),
        ("soft goat cheese", ["soft cheese"]),
        ("goat cheese", ["cheese"]),
        ("cheese knife", []),
    ],
)
def test_the_longest_label_within_the_new_one_gains_if_it_keeps_the_noun(dairy, label, shorter):
    assert [name for name, shift in Asked(dairy, label).shifts().items() if shift > 0] == shorter


def test_the_first_chance_grows_with_its_lead_and_stays_the_highest(dairy):
    asked = Asked(dairy, "brie", "It is white.")
    clear, close, low = (asked.chances({"goat": a, "food": b}) for a, b in [(4, -6), (4, 3.9), (-3, -9)])
    assert clear["goat"] > 0.9 > close["goat"] >= close["food"] > 0.5
    assert low["goat"] > 0.5 and low["goat"] > low["food"] > torch.tensor(-9.0).sigmoid()


def test_the_chances_have_their_worked_values(dairy):
    asked = Asked(dairy, "brie", "It is white.")
    words = asked.by_label(asked.novelty.feature("inherited words"))["goat"]
    clear, low = asked.chances({"goat": 4, "food": -6}), asked.chances({"goat": -3, "food": -9})
    assert clear["goat"] == pytest.approx(1 / (1 + math.exp(0.2 - 0.24 * 4 - 0.34 * 8 - 0.75 * words)))
    first, second = torch.tensor([low["goat"], low["food"]]).logit().tolist()
    assert first - second == pytest.approx(6)


def test_the_same_logits_count_for_less_without_a_definition(dairy):
    defined, bare = (Asked(dairy, "brie", text).chances({"goat": 0, "food": -1}) for text in ("It is white.", ""))
    assert defined["goat"] > bare["goat"] + 0.05


def test_a_genus_is_less_sure_where_it_is_often_indirect(dairy):
    direct, loose = (Asked(dairy, "brie", "A cheese.", indirect_genus=share) for share in (0, 0.5))
    assert direct.chances({"cheese": 2, "food": 0})["cheese"] > loose.chances({"cheese": 2, "food": 0})["cheese"] + 0.1
    assert direct.chances({"cheese": 0, "food": 2}) == loose.chances({"cheese": 0, "food": 2})


@pytest.mark.parametrize(
    ("definition", "claims", "empty_family", "needed"),
    [
        ("A cheese which is old.", 12, 0.5, LOWEST_CONFIDENT),
        ("It is old.", 2, 0.5, LOWEST_CONFIDENT),
        ("It is old.", 12, 0, FAMILY_CONFIDENT),
        ("It is old.", 12, 0.5, math.inf),
        ("", 2, 0, math.inf),
    ],
)
def test_what_confident_takes(dairy, definition, claims, empty_family, needed):
    asked, of_the_batch = (
        Asked(dairy, "brie", definition),
        {"claims": math.log1p(claims), "empty family below": empty_family},
    )
    novelty = replace(asked.novelty, feature=lambda name: asked.novelty.feature(name) + of_the_batch.get(name, 0))
    assert novelty.confident_from(asked.logits({"cheese": 5})).item() == pytest.approx(needed)


@pytest.mark.parametrize(("genus", "low", "high"), [("{kind} cheese", 0, 0.1), ("cheese", 0.9, 1)])
def test_training_measures_how_often_a_genus_is_indirect(quick, genus, low, high):
    terms = [Term("X:cheese", "cheese")]
    for kind in ("blue", "hard", "soft", "fresh"):
        terms.append(Term(f"X:{kind}", f"{kind} cheese", parents=("X:cheese",)))
        definition = f"A {genus.format(kind=kind)} which is old."
        terms += [Term(f"X:{kind}{n}", f"{kind} {n}", definition, parents=(f"X:{kind}",)) for n in range(30)]
    calibration = load_ranker(Ontology(terms), **quick | {"queries": 400}).model.calibration
    assert low < calibration.indirect_genus < high
