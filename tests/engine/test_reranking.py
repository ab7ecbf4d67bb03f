"""What the shipped stage must get right, on the example ontology, which it has never seen."""

import pytest

import rama_obo
from rama_obo import NewTerm, Ontology, Term
from rama_obo.engine import blocks

pytestmark = pytest.mark.filterwarnings("ignore::rama_obo.RamaWarning")


@pytest.fixture(scope="module")
def suggester(kitchen):
    return rama_obo.Suggester(kitchen, device="cpu")


def firsts(result):
    return {entry.label: entry.candidates[0].parent_label for entry in result}


def confident(result):
    return {entry.label: entry.candidates[0].parent_label for entry in result if entry.status == "confident"}


MISLEADING = {
    "lard stand-in": ("A butter replacement made from palm oil.", "butter"),
    "magnetic strip": ("A knife rack that hangs on the wall.", "knife"),
    "bread bin": ("A bread container with a lid.", "bread"),
    "seitan slice": ("A cheese-like slab of gluten, which is not a dairy product.", "cheese"),
    "inedible thing": ("Not a fruit.", "fruit"),
    "tea merchant": ("A tea seller who keeps a shop.", "tea"),
}


@pytest.mark.parametrize("independent", [False, True])
def test_a_name_that_only_opens_the_definition_is_never_confident(suggester, independent):
    rows = [(label, definition) for label, (definition, _) in MISLEADING.items()]
    for asked in (rows, *([row] for row in rows)):
        sure = confident(suggester.suggest(asked, independent=independent))
        assert not [label for label, parent in sure.items() if parent == MISLEADING[label][1]]


ROWS = {
    "danish blue": ("A blue cheese from Denmark.", "blue cheese"),
    "celery root": ("A root vegetable that is round and knobbly.", "root vegetable"),
    "meat cleaver": ("A knife with a heavy blade.", "knife"),
    "lavash bread": ("A flatbread that is thin and soft.", "flatbread"),
    "blood orange": ("A citrus fruit with red flesh.", "citrus fruit"),
    "jasmine tea": ("A tea that is scented with blossoms.", "tea"),
}


def test_definitions_that_slipped_by_a_row_are_not_confident_and_the_right_ones_are(suggester):
    labels, definitions = list(ROWS), [definition for definition, _ in ROWS.values()]
    right = confident(suggester.suggest(list(zip(labels, definitions, strict=True))))
    assert len(right) >= 4 and all(parent == ROWS[label][1] for label, parent in right.items())
    for shift in (1, -1):
        slipped = definitions[shift:] + definitions[:shift]
        assert not confident(suggester.suggest(list(zip(labels, slipped, strict=True))))


@pytest.mark.parametrize(
    ("label", "definition"),
    [("cheese ripened on {}", "Ripened for months on {}."), ("vegetable growing on {}", "Grows on {}.")],
)
def test_rows_that_differ_in_one_word_are_siblings(suggester, label, definition):
    rows = [(label.format(what), definition.format(what)) for what in ("rock", "silt", "wood", "clay")]
    assert not set(firsts(suggester.suggest(rows)).values()) & {label for label, _ in rows}


def test_rows_that_fit_nowhere_get_no_likely_parent(suggester):
    rows = [(f"mould colonizing {what}", f"A fungus that grows on {what}.") for what in ("rock", "silt", "wood")]
    assert max(entry.candidates[0].confidence for entry in suggester.suggest(rows)) < 0.2


def test_given_parents_teach_the_rows_that_have_none_and_not_each_other(ranker, kitchen):
    tea = next(term.id for term in kitchen.live if term.label == "tea")
    rows = [NewTerm(f"house blend {n}", f"Blend number {n} of the house.", f"N:{n}") for n in range(5)]
    told = [NewTerm(row.label, row.definition, row.id, (tea,)) for row in rows[:4]] + rows[4:]
    before, after = ranker.rank(rows), ranker.rank(told)
    assert before[4].parents[0].id != tea == after[4].parents[0].id
    assert after[0].parents[0].id == before[0].parents[0].id
    assert after[0].parents[0].confidence == pytest.approx(before[0].parents[0].confidence, abs=0.02)


def test_a_reference_says_what_the_encoder_does_not_know():
    kinds = {
        "zorbide": ["quaxin", "plovin", "tresk", "umbrol", "daxe"],
        "velate": ["morfa", "kilp", "sarn", "yevo", "brint"],
    }
    reference = Ontology(
        [Term(f"R:{kind}", kind) for kind in kinds]
        + [Term(f"R:{name}", name, parents=(f"R:{kind}",)) for kind, names in kinds.items() for name in names]
    )
    terms = [Term("X:0", "level"), *(Term(f"X:{kind}", f"{kind} level", parents=("X:0",)) for kind in kinds)]
    terms += [Term(f"X:{name}", f"{name} level", parents=(f"X:{kind}",)) for kind in kinds for name in kinds[kind][2:]]
    rows = {f"{name} level": f"{kind} level" for kind in kinds for name in kinds[kind][:2]}
    assert firsts(rama_obo.suggest(Ontology(terms), list(rows), reference=reference)) == rows
    assert firsts(rama_obo.suggest(Ontology(terms), list(rows))) != rows


def test_shaded_words_move_the_score_and_a_wrong_parent_has_none(ranker):
    term = NewTerm("fourme", "A blue cheese which is made in central France.", "N:1")
    first, *_, last = ranker.rank([term], top=5)[0].parents
    shaded = {term.definition[start:end] for start, end, _ in first.attention}
    assert shaded and shaded <= {"blue", "cheese"} and not last.attention

    def confidence_without(words):
        definition = " ".join(word for word in term.definition.split() if word not in words)
        parents = ranker.rank([NewTerm(term.label, definition, term.id, (first.id,))])[0].parents
        return next(parent.confidence for parent in parents if parent.id == first.id)

    assert confidence_without(shaded) < 0.5 < 0.8 < confidence_without({"made", "central"})


def test_a_long_table_is_ranked_in_blocks_and_its_rows_still_find_each_other(ranker, monkeypatch):
    monkeypatch.setattr(blocks, "WHOLE", 10)
    monkeypatch.setattr(blocks, "SIZE", 6)
    rows = [NewTerm(f"{n} inch blade", "A knife of that length.", f"K:{n}") for n in range(12)]
    rows += [NewTerm(f"shape {n}", f"A pasta with {n} ridges.", f"P:{n}") for n in range(12)]
    rankings = ranker.rank([*rows, NewTerm("pasta", "A food made of dough.", "N:1")])
    assert [ranking.parents[0].id for ranking in rankings[12:24]] == ["N:1"] * 12
