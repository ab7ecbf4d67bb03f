"""The annotation properties that say something rama-obo uses, and the field of a document that each fills."""

from rama_obo.identifiers import OBO_BASE, OBO_IN_OWL, OWL, RDFS, to_iri

DC = "http://purl.org/dc/elements/1.1/"
DC_TERMS = "http://purl.org/dc/terms/"
SKOS = "http://www.w3.org/2004/02/skos/core#"
XML = "http://www.w3.org/XML/1998/namespace"
XML_BASE, XML_LANG = XML + "base", XML + "lang"
EFO = "http://www.ebi.ac.uk/efo/"
NCIT = "http://ncicb.nci.nih.gov/xml/owl/EVS/Thesaurus.owl#"

# What an ID may name, besides a class. A PROPERTY is one whose kind the file does not tell.
RELATION, DATA_PROPERTY, ANNOTATION_PROPERTY, PROPERTY = "relation", "data property", "annotation property", "property"
INDIVIDUAL, DATATYPE = "individual", "datatype"

_INEXACT_SYNONYMS = [f"{OBO_IN_OWL}has{scope}Synonym" for scope in ("Related", "Broad", "Narrow")]
PROPERTIES = {
    "label": [RDFS + "label"],
    "preferred_label": [SKOS + "prefLabel"],
    "definition": [OBO_BASE + "IAO_0000115"],
    "description": [
        SKOS + "definition",
        OBO_IN_OWL + "hasDefinition",
        DC + "description",
        DC_TERMS + "description",
        EFO + "definition",
        NCIT + "P97",
    ],
    "comment": [RDFS + "comment"],
    "exact_synonym": [OBO_IN_OWL + "hasExactSynonym"],
    "synonym": [
        *_INEXACT_SYNONYMS,
        OBO_IN_OWL + "hasSynonym",
        OBO_BASE + "IAO_0000118",  # alternative label
        SKOS + "altLabel",
        EFO + "alternative_term",
        NCIT + "P90",
    ],
    "deprecated": [OWL + "deprecated"],
    "obsolescence_reason": [OBO_BASE + "IAO_0000231"],
    "replaced_by": [OBO_BASE + "IAO_0100001", DC_TERMS + "isReplacedBy"],
    "alt_id": [OBO_IN_OWL + "hasAlternativeId"],
    "created": [OBO_IN_OWL + "creation_date", DC_TERMS + "created", "http://purl.org/pav/createdOn"],
    "date": [DC + "date", DC_TERMS + "date", DC_TERMS + "issued"],
    "xref": [OBO_IN_OWL + "hasDbXref"],
    "namespace": [OBO_IN_OWL + "hasOBONamespace"],
    "shorthand": [OBO_IN_OWL + "shorthand"],
}
FIELDS = {iri: field for field, iris in PROPERTIES.items() for iri in iris}
# OBO files use these prefixes without declaring them, so that `dc:date` gets an OBO IRI.
_CUSTOMARY_PREFIXES = {
    DC: ["dc", "dce"],
    DC_TERMS: ["dcterms", "dct", "terms"],
    OBO_IN_OWL: ["oboInOwl", "oio"],
    SKOS: ["skos"],
}
FIELDS |= {
    to_iri(f"{prefix}:{iri.removeprefix(namespace)}"): field
    for iri, field in FIELDS.items()
    for namespace, prefixes in _CUSTOMARY_PREFIXES.items()
    for prefix in prefixes
    if iri.startswith(namespace)
}

# A field of `Term` holds what these say, so they are not among `Ontology.annotations`.
_HELD_FIELDS = ("label", "definition", "exact_synonym", "deprecated", "replaced_by", "alt_id", "xref", "namespace")
HELD_BY_TERM = {*_INEXACT_SYNONYMS, *(PROPERTIES[field][0] for field in _HELD_FIELDS)}

TERMS_MERGED = "IAO:0000227"  # the obsolescence reason of a class that stands for an alt_id
OBSOLETE_CLASS = OBO_IN_OWL + "ObsoleteClass"  # the parent of obsolete terms, before owl:deprecated existed
