"""A small ontology, and a batch with two families of new terms."""

from rama_obo import NewTerm, Ontology, Term

WATERS = Ontology(
    [
        Term("EX:1", "water body"),
        Term("EX:2", "lake", "A large water body.", parents=("EX:1",), synonyms=("loch",)),
        Term("EX:3", "pond", "A small water body.", parents=("EX:1",)),
        Term("EX:4", "salt lake", parents=("EX:2",)),
        Term("EX:5", "kettle lake", parents=("EX:2",)),
        Term("EX:6", "river", "A water body that flows.", parents=("EX:1",)),
        Term("EX:7", "obsolete puddle", obsolete=True),
        Term("EX:8", "fishery"),
        Term("EX:9", "fish pond", parents=("EX:3", "EX:8")),
        Term("OTHER:1", "moat", parents=("EX:3",)),
    ]
)
SCORES = {
    "glacial lake": {"lake": 0.6, "pond": 0.3, "tarn": 0.05},
    "tarn": {"glacial lake": 0.95, "lake": 0.03},
    "high tarn": {"tarn": 0.95, "lake": 0.03},
    "creek": {"river": 0.9, "water body": 0.05},
    "burn": {"creek": 0.9, "river": 0.05},
    "mere": {"lake": 0.4, "pond": 0.3},
}
TERMS = [NewTerm(label, f"What a {label} is.") for label in SCORES]
