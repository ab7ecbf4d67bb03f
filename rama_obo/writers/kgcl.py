"""The accepted changes in KGCL: labels, definitions, synonyms and is_a edges.

OAK and ROBOT's plug-in read different dialects, and OAK's text has no way to write an apostrophe or a line break.
"""

import json
import re
from collections.abc import Callable, Iterator
from functools import partial

from rama_obo.identifiers import is_iri, to_iri
from rama_obo.values.patch import Patch
from rama_obo.writers.annotations import SYNONYM_SCOPES, CellReader
from rama_obo.writers.prefixes import is_well_known, oak_id

Change = dict[str, str]
JSON_NAME = "patch.kgcl.json"
IS_A = "rdfs:subClassOf"
_STATEMENTS = {
    "NodeCreation": "create {kind} {about_node} {name}",
    "NewTextDefinition": "add definition {new_value} to {about_node}",
    "NewSynonym": "create {qualifier} synonym {new_value} for {about_node}",
    "EdgeCreation": "create edge {subject} {predicate} {object}",
    "EdgeDeletion": "delete edge {subject} {predicate} {object}",
}
_TEXTS = ("name", "new_value")


def render_json(patch: Patch) -> str:
    changes = _changes(patch, partial(oak_id, patch.ontology))
    changes = ({"id": f"change{number}", **change} for number, change in enumerate(changes, 1))
    # "related" goes unsaid: it is the default, and OAK's pronto adapter fails on any qualifier in JSON.
    changes = ({key: text for key, text in each.items() if (key, text) != ("qualifier", "related")} for each in changes)
    return "[\n" + ",\n".join(json.dumps(change) for change in changes) + "\n]\n"


def render_for_oak(patch: Patch) -> str | None:
    """None where the dialect cannot hold the text exactly, or OAK would lose an IRI that it cannot shorten."""
    changes = list(_changes(patch, partial(oak_id, patch.ontology)))
    for key, text in (pair for change in changes for pair in change.items()):
        if ("'" in text or text.splitlines() != [text]) if key in _TEXTS else is_iri(text):
            return None
    return "".join(_statement(change, "node", lambda text: f"'{text}'") for change in changes)


def render_for_robot(patch: Patch) -> str:
    def quote(text: str) -> str:
        return '"' + re.sub(r'["\\]', r"\\\g<0>", text) + '"'

    def name(term_id: str) -> str:
        return term_id if is_well_known(patch.ontology, term_id) else f"<{to_iri(term_id)}>"

    return "".join(_statement(change, "class", quote) for change in _changes(patch, name))


def _statement(change: Change, kind: str, quote: Callable[[str], str]) -> str:
    words = {key: quote(text) if key in _TEXTS else text for key, text in change.items()}
    return _STATEMENTS[change["@type"]].format(kind=kind, **words) + "\n"


def _changes(patch: Patch, name: Callable[[str], str]) -> Iterator[Change]:
    """Every term is created before any edge uses it."""
    reader = CellReader(patch.ontology)
    for term_id, term, _, _ in patch.additions:
        if term:
            yield {"@type": "NodeCreation", "about_node": name(term_id), "name": term.label}
            if term.definition:
                yield {"@type": "NewTextDefinition", "about_node": name(term_id), "new_value": term.definition}
            for annotation, _ in reader.statements(term):
                if scope := SYNONYM_SCOPES.get(annotation.property):
                    yield {
                        "@type": "NewSynonym",
                        "about_node": name(term_id),
                        "new_value": annotation.value,
                        "qualifier": scope,
                    }
    edges = [(addition.id, parent.id) for addition in patch.additions for parent in addition.parents]
    for child, parent_id in (*edges, *patch.moves):
        yield {"@type": "EdgeCreation", "subject": name(child), "predicate": IS_A, "object": name(parent_id)}
    for child, parent_id in dict.fromkeys((child, edge.parent) for child, edge in patch.removals):
        yield {"@type": "EdgeDeletion", "subject": name(child), "predicate": IS_A, "object": name(parent_id)}
