"""Curators write a definition once they know the parent. These make their terms more like people's requests."""

import re
from dataclasses import replace

from rama_obo.engine.text.phrases import body_of, genus_of, head_of

VAGUE = ("Something", "A term for what", "Refers to one", "Used for those", "This one", "It", "One")
ROLES = ["holder", "substitute", "producer", "model", "container", "marker", "source", "precursor", "analog", "user"]
NEGATIONS = ("Not a {}.", "Not a {}, but {}", "Unlike a {}, {}", "A {}-like {}", "A non-{} {}", "A {}-free {}")
_LINK = re.compile(r"^\W*(?:(?:that|which|who) )?(?:(?:is|are) )?")


def plain(term):
    """A label and a definition, and no other column."""
    return replace(term, synonyms=(), relationships=(), namespace="")


def bare(term):
    return replace(plain(term), definition="")


def loose(term, ontology, chance):
    """The definition without its genus, with a vaguer one, or with it further on."""
    genus, rest = _split(term)
    if not genus or not rest.strip(" ."):
        return term
    above = sorted(
        filter(None, map(ontology.label, (up for parent in term.parents for up in ontology.ancestors(parent))))
    )
    forms = [
        _LINK.sub("", rest).capitalize(),
        f"{chance.choice(VAGUE)}{rest}",
        f"A {head_of(genus).rpartition(' ')[2]}{rest}",
        f"The {head_of(term.label).rpartition(' ')[2]}{rest}",
        f"A {chance.choice(above or [genus])}{rest}",
        f"{_LINK.sub('', rest).capitalize()} It is a kind of {genus}.",
    ]
    return replace(term, definition=chance.choice(forms))


def misleading(term, names, nouns, chance):
    """One of `names`, which are no parents, opens the definition: "A butter substitute", "Not a food"."""
    genus, rest = _split(term)
    if not genus or not names:
        return term
    name, noun = chance.choice(names), head_of(genus).rpartition(" ")[2]
    if chance.random() < 0.65:
        return replace(term, definition=f"A {name} {chance.choice([noun, noun, genus, chance.choice(nouns)])}{rest}")
    negation = chance.choice(NEGATIONS)
    if chance.random() < 0.4:
        term = replace(term, label=chance.choice(["non-{} {}", "{}-like {}", "{}-free {}"]).format(name, noun))
    return replace(term, definition=negation.format(name, noun + rest))


def stranger(term, name, nouns, chance):
    """Something else altogether, which only has to do with `name`: a "knife block" is "A knife holder"."""
    noun, other = chance.choice(chance.choice([ROLES, nouns])), chance.choice(chance.choice([ROLES, nouns]))
    label = chance.choice([f"{name} {noun}", f"{name} {other}", other, f"{chance.choice(nouns)} {other}"])
    rest = _split(term)[1] if chance.random() < 0.85 else "."
    if chance.random() < 0.7:
        return replace(plain(term), label=label, definition=f"A {name} {noun}{rest}")
    label = chance.choice([label, f"non-{name} {other}"])
    return replace(plain(term), label=label, definition=chance.choice(NEGATIONS).format(name, noun + rest))


def slipped(terms, chance):
    """A run of definitions has slipped by a row."""
    terms = chance.sample(terms, len(terms))
    count = max(2, round(len(terms) * chance.choice([0.1, 0.3, 1])))
    moved = terms[1:count] + terms[:1]
    return [replace(term, definition=other.definition) for term, other in zip(terms, moved, strict=False)] + terms[
        count:
    ]


def _split(term):
    body = " ".join(body_of(term.label, term.definition).split())
    genus = genus_of(body)
    return genus, body[len(genus) :]
