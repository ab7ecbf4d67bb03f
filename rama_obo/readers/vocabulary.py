"""The annotation properties that say something rama-obo uses, and the field of a document that each fills."""

from rama_obo.identifiers import OBO_BASE, OBO_IN_OWL, OWL, RDFS

DC = "http://purl.org/dc/elements/1.1/"
DC_TERMS = "http://purl.org/dc/terms/"
SKOS = "http://www.w3.org/2004/02/skos/core#"
XML = "http://www.w3.org/XML/1998/namespace"
EFO = "http://www.ebi.ac.uk/efo/"
NCIT = "http://ncicb.nci.nih.gov/xml/owl/EVS/Thesaurus.owl#"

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
        *(f"{OBO_IN_OWL}has{scope}Synonym" for scope in ("", "Related", "Broad", "Narrow")),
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
}
FIELDS = {iri: field for field, iris in PROPERTIES.items() for iri in iris}
UNUSED = rb"oboInOwl:(?:hasDbXref|id|hasOBONamespace|inSubset|created_by)"  # half of the statements of an OBO release

TERMS_MERGED = "IAO:0000227"  # the obsolescence reason of a class that stands for an alt_id
OBSOLETE_CLASS = OBO_IN_OWL + "ObsoleteClass"  # the parent of obsolete terms, before owl:deprecated existed
