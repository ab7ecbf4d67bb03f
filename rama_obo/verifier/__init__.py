"""Is this an is-a pair? The method of Wang, Yan, Zhou and He (ACL 2017), and a default that adds to it."""

import os
from collections.abc import Iterable
from typing import Literal, NamedTuple

from rama_obo.errors import RamaError
from rama_obo.readers import load_ontology
from rama_obo.verifier.edges import label_of, pairs_of
from rama_obo.verifier.pairs import Pair, PairSource, load_labelled_pairs, load_pairs, load_words, normal

Method = Literal["default", "paper"]
THRESHOLDS = {"default": 0.0, "paper": 0.05}


class Verdict(NamedTuple):
    child: str
    parent: str
    score: float  # from -1 to 1
    is_a: bool


def verify(
    pairs: PairSource,
    *,
    ontology: object = None,
    train: PairSource | None = None,
    method: Method = "default",
    encoder: str | None = None,
    vectors: str | os.PathLike[str] | None = None,
    thematic_words: str | os.PathLike[str] | Iterable[str] | None = None,
    threshold: float | None = None,
    device: str | None = None,
) -> list[Verdict]:
    """Judge (child, parent) pairs, in order, having learned from an ontology or from (child, parent, is_a) triples.

    `pairs` and `train` are table files or Python values. With an ontology, a child or parent may be an ID.
    """
    if (ontology is None) == (train is None):
        raise RamaError("give one thing to learn from: an ontology (--ontology) or labelled pairs (--train)")
    if encoder and vectors:
        raise RamaError("give an encoder or word vectors, not both")
    if method not in THRESHOLDS:
        raise RamaError(f"the method is {' or '.join(THRESHOLDS)}, not {method!r}")
    given = load_pairs(pairs)
    if train is not None:
        asked = [Pair(normal(child), normal(parent)) for child, parent in given]
        examples = load_labelled_pairs(train)
    else:
        source = load_ontology(ontology)
        asked = [Pair(label_of(child, source), label_of(parent, source)) for child, parent in given]
        examples = pairs_of(source, asked)
    thematic = None if thematic_words is None else load_words(thematic_words)

    from rama_obo.verifier import scoring
    from rama_obo.verifier.vectors import encoder_for, read_word_vectors

    embed = read_word_vectors(vectors) if vectors else encoder_for([*asked, *examples], encoder, device)
    problem = scoring.Problem(examples, asked, embed, thematic)
    scores = scoring.published(problem) if method == "paper" else scoring.default(problem)
    threshold = THRESHOLDS[method] if threshold is None else threshold
    return [Verdict(*pair, score, score > threshold) for pair, score in zip(given, scores, strict=True)]
