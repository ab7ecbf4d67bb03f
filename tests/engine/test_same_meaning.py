"""Finding the term that a new one means, with the real encoder and the shipped weights."""

import pytest

from rama_obo import NewTerm, Ontology, Term
from rama_obo.engine.duplicates.contrasts import contrast
from rama_obo.engine.index.catalog import Catalog
from rama_obo.engine.loading import read_texts
from rama_obo.engine.ranker import Ranker
from rama_obo.engine.text.encoder import Encoder
from rama_obo.engine.text.wording import Wording

pytestmark = pytest.mark.filterwarnings("ignore:the ontology is too small")
ORGANS = ["lung", "liver", "spleen", "stomach", "bladder", "pancreas", "skin", "left ventricle"]
CELLS = [
    Term("EX:0", "cell"),
    *(
        Term(f"EX:{kind}", kind, f"A cell of {where}.", parents=("EX:0",))
        for kind, where in [("fibroblast", "connective tissue"), ("macrophage", "the immune system")]
    ),
    *(
        Term(
            f"EX:{organ}-{kind}",
            f"{kind} of {organ}",
            f"A {kind} that is part of the {organ}.",
            parents=(f"EX:{kind}",),
        )
        for kind in ("fibroblast", "macrophage")
        for organ in ORGANS
    ),
]


def meant(ranker, rows, terms=None, encoder=None):
    if terms:
        catalog, encoder = Catalog(Ontology(terms)), encoder or ranker.encoder
        texts = read_texts(catalog, encoder, ranker.model.settings.kept_states)
        ranker = Ranker(catalog, texts, encoder, ranker.model, ranker.shipped)
    rows = [NewTerm(*row[:2], id=row[2] if row[2:] else f"NEW:{number}") for number, row in enumerate(rows)]
    return [ranker.catalog.ontology.label(each.same_meaning) for each in ranker.rank(rows)]


def test_other_words_for_a_label_or_a_definition_are_found(ranker):
    rows = [("fry pan",), ("knife for bread",), ("milk product", "Any food made out of milk.")]
    assert meant(ranker, rows) == ["frying pan", "bread knife", "dairy product"]


def test_siblings_and_children_are_new(ranker):
    rows = [
        ("boning knife",),
        ("rye bread",),
        ("white tea", "A tea made from young leaves that have barely been oxidised."),
        ("parsnip", "A root vegetable that is long, pale and sweet."),
        ("goat butter", "A butter made by churning the cream of goat's milk."),
        ("???",),
    ]
    assert meant(ranker, rows) == [""] * len(rows)


def test_a_patterned_definition_is_the_same_only_with_the_same_filler(ranker):
    rows = [
        (f"{kind} of {organ}", f"A {kind} that is part of the {organ}.")
        for kind in ("fibroblast", "macrophage")
        for organ in ("gallbladder", "kidney", "right ventricle", "left lung")
    ]
    rows.append(("fibroblast in the lung", "Fibroblast which forms part of a lung."))
    assert meant(ranker, rows, CELLS) == [""] * 8 + ["fibroblast of lung"]


def test_a_hidden_term_is_nobodys_match_and_has_none(ranker, kitchen):
    pan = next(term for term in kitchen.live if term.label == "frying pan")
    assert meant(ranker, [("fry pan",), ("sauce pan", "", pan.id)]) == ["", ""]


def test_an_ontology_may_have_fewer_terms_than_are_compared(ranker):
    assert meant(ranker, [("volcano",), ("root",)], [Term("EX:1", "lake")]) == ["", ""]


def test_another_encoder_matches_nothing(ranker):
    other = Encoder(ranker.encoder.name, "cpu")
    other.fingerprint = "another"
    assert meant(ranker, [("fibroblast in the lung",)], CELLS) == ["fibroblast of lung"]
    assert meant(ranker, [("fibroblast in the lung",)], CELLS, other) == [""]


def differ(one, other):
    one, other = (Wording.of(NewTerm(*text.split("|"))) for text in (one, other))
    return contrast(one, other)


@pytest.mark.parametrize(
    "pair",
    [
        "type 1 diabetes / diabetes type 2",
        "serotype 3 / serotype",
        "factor XIII / factor XIV",
        "first rib / second rib",
        "vitamin A deficiency / vitamin D deficiency",
        "vanA / vanB",
        "α cell / beta cell",
        "digit 1 phalanx 2 / digit 2 phalanx 1",
        "CD4+ cell / CD4- cell",
        "CD4-positive, CD8-negative cell / CD4-negative, CD8-positive cell",
        "left kidney / kidney",
        "left kidney / right kidney",
        "upper lip / lower lip",
        "increased size / reduced size",
        "hyperactive / hypoactive",
        "organic acid / inorganic acid",
        "non-coding gene / coding gene",
        "migraine with aura / migraine without aura",
        "change of ice to water / change of water to ice",
        "anterior part of posterior lobe / posterior part of anterior lobe",
        "苔原 / 草原",
        "mitral valve|A valve of the left heart. / tricuspid valve|A valve of the right heart.",
        "lung fibroblast|A fibroblast that is part of a lung. / fibroblast|A cell of connective tissue.",
        "triose|A sugar with 3 carbons. / tetrose|A sugar with 4 carbons.",
    ],
)
def test_numbers_sides_and_opposites_tell_terms_apart(pair):
    assert differ(*pair.split(" / "))


@pytest.mark.parametrize(
    "pair",
    [
        "type 2 diabetes / diabetes, type II",
        "2nd rib / second rib",
        "α cell / alpha cell",
        "phalanx 1 of digit 2 / digit 2 phalanx 1",
        "CD4+ cell / CD4-positive cell",
        "upper lip / superior lip",
        "Bruch's membrane / Bruch membrane",
        "exposure to lead / lead exposure",
        "tarn|A small lake, e.g. in a cirque. / mountain lake|Any lake at over 500 metres.",
    ],
)
def test_other_ways_to_write_them_do_not(pair):
    assert not differ(*pair.split(" / "))
