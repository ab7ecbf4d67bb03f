"""IDs and IRIs. An ID is a CURIE where its IRI follows the OBO pattern, and else the full IRI."""

import re
from collections.abc import Mapping
from urllib.parse import quote, unquote

OBO_BASE = "http://purl.obolibrary.org/obo/"
OWL = "http://www.w3.org/2002/07/owl#"
RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
RDFS = "http://www.w3.org/2000/01/rdf-schema#"
XSD = "http://www.w3.org/2001/XMLSchema#"
OBO_IN_OWL = "http://www.geneontology.org/formats/oboInOwl#"
STANDARD_PREFIXES = {"owl": OWL, "rdf": RDF, "rdfs": RDFS, "xsd": XSD}

_USUAL_IRI = re.compile(re.escape(OBO_BASE) + r"([A-Za-z]\w*?)_([A-Za-z0-9]+)", re.ASCII)
_UNUSUAL_IRI = re.compile(re.escape(OBO_BASE) + r"([A-Za-z][\w.-]*)_(?:#(.+)|([^_]+))")
_UNDERSCORED = re.compile(r"([A-Za-z]\w*)_([A-Za-z]{0,2}\d+)", re.ASCII)


def is_iri(text: str) -> bool:
    return "://" in text or text.startswith(("urn:", "file:", "tag:", "mailto:"))


def id_space(term_id: str) -> str:
    """A CURIE's prefix, or an IRI's namespace."""
    if is_iri(term_id):
        return term_id[: max(map(term_id.rfind, "#/:")) + 1]
    return term_id.partition(":")[0]


def to_iri(term_id: str) -> str:
    """The IRI that ROBOT gives this ID when it reads an OBO file."""
    prefix, colon, local = term_id.partition(":")
    if not colon or is_iri(term_id):
        return term_id
    if prefix in STANDARD_PREFIXES:
        return STANDARD_PREFIXES[prefix] + local
    return f"{OBO_BASE}{prefix}_{'#' if '_' in local else ''}{quote(local, safe='*')}"


def iri_to_id(iri: str) -> str:
    """The ID that `to_iri` turns back into exactly this IRI."""
    if match := _USUAL_IRI.fullmatch(iri):
        return f"{match[1]}:{match[2]}"
    if match := _UNUSUAL_IRI.fullmatch(iri):
        curie = f"{match[1]}:{unquote(match[2] or match[3])}"
        return curie if to_iri(curie) == iri else iri
    return f"owl:{iri[len(OWL) :]}" if iri.startswith(OWL) else iri


def to_id(text: str, prefixes: Mapping[str, str] | None = None) -> str:
    """The ID for an IRI, `<IRI>`, `EX_0001` or a CURIE, as people type them. Other text comes back trimmed.

    `Ontology.to_id` also knows the prefixes that an ontology uses or declares.
    """
    text = text.strip()
    if text.startswith("<") and text.endswith(">") and is_iri(text):
        text = text[1:-1]
    if is_iri(text):
        return iri_to_id(text)
    prefix, colon, local = text.partition(":")
    namespace = (prefixes or {}).get(prefix, OBO_BASE if prefix == "obo" else "")
    if colon and namespace and " " not in local:
        return iri_to_id(namespace + local)
    match = _UNDERSCORED.fullmatch(text)
    return to_id(f"{match[1]}:{match[2]}", prefixes) if match else text
