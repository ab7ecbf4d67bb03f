"""The evidence about a parent, in a curator's words."""

import re
from collections.abc import Sequence

Span = tuple[int, int]  # of characters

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


def words_of_tokens(text: str, tokens: Sequence[Span]) -> list[Span | None]:
    """The word in which each token starts, if any."""
    words = re.finditer(r"\w+", text[: tokens[-1][1] if tokens else 0])
    word_at = {place: word.span() for word in words for place in range(*word.span())}
    return [word_at.get(start) for start, _ in tokens]


def attended_spans(words: Sequence[Span | None], weights: Sequence[float]) -> tuple[tuple[int, int, float], ...]:
    """The words with a token that weighs more than the average one, each with its weight on a scale up to 1."""
    weights = [weight for weight in weights if weight > 0]
    if not weights or (top := max(weights) - (average := 1 / len(weights))) < 1e-6:
        return ()
    heavy: dict[Span, float] = {}
    for word, weight in zip(words, weights, strict=False):
        if word and weight > heavy.get(word, average):
            heavy[word] = weight
    return tuple((*word, round((weight - average) / top, 2)) for word, weight in heavy.items())
