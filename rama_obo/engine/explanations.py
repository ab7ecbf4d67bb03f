"""The evidence about a parent, in a curator's words."""

from collections.abc import Iterator, Mapping, Sequence

from rama_obo.engine.text.phrases import MAX_CHARACTERS, body_of, spans_of_words
from rama_obo.engine.text.wording import Wording

LEAST_INFLUENCE = 0.1  # of a word that is shaded
FEATURES = (
    *(f"names in definition: {place}" for place in ("is genus", "has the noun", "anywhere")),
    *("names in label: has the noun", "names in label: anywhere", "names in by label", "label is its synonym"),
    *("mined: rate", "broadened least: rate", "children's targets named", "vote: family", "best child: words", "whole"),
)


def reasons(values: Sequence[float], nearest_child: str) -> tuple[str, ...]:
    """From the `values` of FEATURES."""
    evidence = dict(zip(FEATURES, values, strict=True))
    found = [*_by_name(evidence), *_by_family(evidence, nearest_child)]
    if evidence["whole"] >= 0.5 and len(found) < 2:
        found.append("it is close to the new term in meaning")
    return tuple(found or ["nothing in the wording points to it; it ranks here by its place in the ontology"])


def _by_name(evidence: Mapping[str, float]) -> Iterator[str]:
    name = "its label" if evidence["names in by label"] else "a synonym of it"
    if evidence["names in definition: anywhere"]:
        place = "is part of the genus of" if evidence["names in definition: has the noun"] else "occurs in"
        yield f"{name} {'is the genus of' if evidence['names in definition: is genus'] else place} the definition"
    if evidence["label is its synonym"]:
        yield "the new label is one of its synonyms"
    elif evidence["names in label: anywhere"]:
        yield f"{name} {'is the head of' if evidence['names in label: has the noun'] else 'occurs in'} the new label"
    elif evidence["broadened least: rate"] >= 0.2:
        yield "its name is the new label with one part replaced by a broader term"
    elif evidence["mined: rate"] >= 0.3:
        yield "its name differs from the new label as other parents' names differ from their children's"


def _by_family(evidence: Mapping[str, float], nearest_child: str) -> Iterator[str]:
    if (share := evidence["vote: family"] ** 2) >= 0.1:
        yield f"{'most' if share > 0.5 else 'some'} of the terms most like the new one are its children"
    if nearest_child and evidence["best child: words"] >= 0.25:
        yield f"its child '{nearest_child}' is worded like the new term"
    if evidence["children's targets named"] >= 0.3:
        yield "its children are related to a term that the new one names"


def shaded(wording: Wording, influence: Sequence[float]) -> tuple[tuple[int, int, float], ...]:
    """(start, end, weight) over the definition, or else the label, from the `influence` of each word."""
    if max(influence) < LEAST_INFLUENCE:
        return ()
    text = (wording.definition or wording.label)[:MAX_CHARACTERS]
    start = len(text) - len(body_of(wording.label, text)) if wording.definition else 0
    words = zip(spans_of_words(text, start), influence, strict=False)
    return tuple((*span, round(weight, 2)) for span, weight in words if weight >= LEAST_INFLUENCE)
