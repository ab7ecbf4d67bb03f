"""Place a few terms in the kitchen ontology, and print their best parents."""

from pathlib import Path

import rama_obo

HERE = Path(__file__).parent

for entry in rama_obo.suggest(HERE / "kitchen.obo", HERE / "new_terms.tsv"):
    best = entry.candidates[0]
    print(f"{entry.label}: {best.parent_label} ({best.confidence:.2f}, {entry.status})")
