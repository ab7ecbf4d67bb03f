"""The evidence about a parent, in a curator's words."""

import re
from collections.abc import Sequence

# The features that are put into words, in the order in which `reasons` takes them.
FEATURES = (
    "names in definition: is genus",
    "names in definition: in genus",
    "names in definition: anywhere",
    "names in label: has the noun",
    "names in label: anywhere",
    "names in by label",
    "vote: family",
    "best child: words",
    "whole",
)


def reasons(values: Sequence[float], nearest_child: str) -> tuple[str, ...]:
    is_genus, in_genus, in_definition, heads_label, in_label, by_label, vote, best_child, alike = values
    name = "its label" if by_label else "a synonym of it"
    found = []
    if in_definition:
        place = "is the genus of" if is_genus else "is part of the genus of" if in_genus else "occurs in"
        found.append(f"{name} {place} the definition")
    if in_label:
        found.append(f"{name} {'is the head of' if heads_label else 'occurs in'} the new label")
    if vote**2 >= 0.1:
        found.append(f"its children hold {vote**2:.0%} of the votes of the most similar terms")
    if nearest_child and best_child >= 0.25:
        found.append(f"its child '{nearest_child}' is worded alike ({best_child:.2f})")
    if alike >= 0.5 or not found:
        found.append(f"text similarity {alike:.2f}")
    return tuple(found)


def attended_spans(
    text: str, spans: Sequence[tuple[int, int]], weights: Sequence[float]
) -> tuple[tuple[int, int, float], ...]:
    """The words that weigh more than the average token, each with its weight on a scale up to 1."""
    weights = [weight for weight in weights if weight > 0]
    if not spans or not weights or (top := max(weights) - (average := 1 / len(weights))) < 1e-6:
        return ()
    heavy = [
        (start, (weight - average) / top)
        for (start, _), weight in zip(spans, weights, strict=False)
        if weight > average
    ]
    found = []
    for word in re.finditer(r"\w+", text[: spans[-1][1]]):
        if inside := [weight for start, weight in heavy if word.start() <= start < word.end()]:
            found.append((word.start(), word.end(), round(max(inside), 2)))
    return tuple(found)
