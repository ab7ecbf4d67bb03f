import pytest

from rama_obo import NewTerm, Ontology, Term
from rama_obo.placement.duplicates import MOST_MATCHES, DuplicateFinder

LABELS = [
    "surface soil",
    "type 1 diabetes",
    "CD4+ cell",
    "vanA",
    "OXA-12",
    "AAC(2')-Ia",
    "microalgae",
    "macroalgae bloom",
    "Sjögren's syndrome",
    "paediatric tumour",
    "muscle fibre",
    "estuary",
    "chromosome 1.2 deletion",
    "湿地",
    "Golgi body",
    "vanS",
    "tuft cell of submandibular gland",
    "anterior part of posterior lobe",
]
ONTOLOGY = Ontology(
    [
        *(Term(f"EX:{number}", label) for number, label in enumerate(LABELS)),
        Term("EX:100", "humus", synonyms=("mull", "HS")),
        Term("EX:101", "obsolete peat moor", obsolete=True),
    ]
)


def found(*terms):
    return [[(match.kind, match.label) for match in matches] for matches in DuplicateFinder(ONTOLOGY).find(terms)]


@pytest.mark.parametrize(
    ("label", "kind", "other"),
    [
        (" Surface\u00a0 SOIL", "label", "surface soil"),
        ("湿地", "label", "湿地"),
        ("Mull", "synonym", "humus"),
        ("peat moor", "obsolete", "obsolete peat moor"),
        ("surface-soils", "spelling", "surface soil"),
        ("surfacesoil", "spelling", "surface soil"),
        ("surfase soil", "spelling", "surface soil"),
        ("sufrace soil", "spelling", "surface soil"),
        ("Sjogren syndrome", "spelling", "Sjögren's syndrome"),
        ("Sjögren’s syndrome", "spelling", "Sjögren's syndrome"),
        ("pediatric tumors", "spelling", "paediatric tumour"),
        ("muscle fibers", "spelling", "muscle fibre"),
        ("estuaries", "spelling", "estuary"),
        ("Golgi bodies", "spelling", "Golgi body"),
        ("OXA 12", "spelling", "OXA-12"),
        ("submandibular gland tuft cell", "meaning", "tuft cell of submandibular gland"),
        ("Fibers of the muscle", "meaning", "muscle fibre"),
        ("moor of peat", "obsolete", "obsolete peat moor"),
    ],
)
def test_a_match_is_found(label, kind, other):
    assert found(NewTerm(label)) == [[(kind, other)]]


@pytest.mark.parametrize(
    "label",
    [
        *("type 2 diabetes", "type 11 diabetes", "CD4- cell", "vanB", "van", "OXA-13", "OXA-1-2", "AAC(2')-Ib"),
        *("AAC(2)-Ia", "macroalgae", "chromosome 12 deletion", "subsurface soil", "湿", "???"),
        *("soil surface", "surface of soil", "anterior lobe posterior part"),
    ],
)
def test_subtypes_and_other_words_are_distinct(label):
    assert found(NewTerm(label)) == [[]]


def test_a_new_synonym_matches_a_label_but_not_another_synonym():
    assert found(NewTerm("topsoil", synonyms=("surface soil", "HS"))) == [[("synonym", "surface soil")]]


def test_rows_match_each_other():
    rows = NewTerm("salt pond", id="N:1"), NewTerm("Salt ponds", id="N:2"), NewTerm("salt pan", id="N:3")
    assert found(*rows) == [[("row", "Salt ponds")], [("row", "salt pond")], []]


def test_a_term_never_matches_itself():
    assert found(ONTOLOGY["EX:100"]) == [[]]


def test_many_terms_of_one_name_give_few_matches():
    matches = found(*(NewTerm("pond", id=f"N:{number}") for number in range(3000)))
    assert {len(each) for each in matches} == {MOST_MATCHES}


@pytest.mark.parametrize("crowd", [{"synonyms": ("tarn",)}, {"label": "Tarns"}, {"label": "tarn", "obsolete": True}])
def test_an_exact_synonym_comes_first_however_many_lesser_matches_stand_before_it(crowd):
    terms = [Term(f"EX:{number}", f"lake {number}")._replace(**crowd) for number in range(20)]
    terms.append(Term("EX:99", "mountain lake", synonyms=("tarn",), exact_synonyms=("tarn",)))
    (matches,) = DuplicateFinder(Ontology(terms)).find([NewTerm("tarn")])
    assert (matches[0].id, matches[0].kind, len(matches)) == ("EX:99", "synonym", MOST_MATCHES)
