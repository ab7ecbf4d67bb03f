"""The prefixes that ROBOT 1.9 knows without a flag. Any other is an error in a template."""

from rama_obo.identifiers import OBO_BASE, OBO_IN_OWL, STANDARD_PREFIXES, is_iri, to_iri
from rama_obo.ontology import Ontology

_OBO_SPACES = """
    AAO ADO ADW AEO AERO AfPO AGRO AISM AMPHX APO APOLLO_SV ARO ATO BCGO BCO BFO BILA BMONT BOOTSTREP BSPO BTO CARO
    CDAO CDNO CEPH CHEBI CHEMINF CHIRO CHMO CIDO CIO CL CLAO CLO CLYH CMF CMO COB COLAO CRO CTENO CTO CVDO DDANAT
    DDPHENO DIDEO DINTO DISDRIV DOID DRON DUO ECAO ECO ECOCORE ECTO EHDA EHDAA EHDAA2 EMAP EMAPA ENVO EO EPIO EPO
    ERO EUPATH EV ExO FAO FBbi FBbt FBcv FBdv FBSP FIDEO FIX FLOPO FLU FMA FOBI FOODON FOVT FYPO GALLONT GAZ GECKO
    GENEPIO GENO GEO GNO GO GRO GSSO HABRONATTUS HANCESTRO HAO HOM HP HsapDv HSO HTN IAO ICEO ICO IDO IDOMAL IEV IMR
    INO IPR KISAO LABO LEPAO LIPRO LOGGERHEAD MA MAMO MAO MAT MAXO MCO MCRO MF MFMO MFO MFOEM MFOMD MI MIAPA MICRO
    MIRNAO MIRO MMO MmusDv MO MOD MONDO MOP MP MPATH MPIO MRO MS NBO NCBITaxon NCIT NCRO NGBO NMR NOMEN OAE OARCS
    OBA OBCS OBI OBIB OCCO OGG OGI OGMS OGSF OHD OHMI OHPI OlatDv OMIABIS OMIT OMO OMP OMRSE ONE ONS ONTOAVIDA
    ONTONEO OOSTT OPL OPMI ORNASEQ OVAE PAO PATO PCL PCO PDRO PdumDv PECO PGDSO PHIPO PLANA PLANP PLO PO PORO PPO PR
    PROCO PROPREO PSDO PSO PW RBO RESID REX RNAO RO RS RXNO SAO SBO SCDO SEP SEPIO SIBO SLSO SO SOPHARM SPD STATO
    SWO SYMP T4FS TADS TAHE TAHH TAO TAXRANK TGMA TO TRANS TTO TXPO UBERON UO UPA UPHENO VariO VBO VHOG VO VSAO VT
    VTO WBbt WBls WBPhenotype XAO XCO XLMOD XPO YPO ZEA ZECO ZFA ZFS ZP
"""
ROBOT_PREFIXES = {
    **{space: f"{OBO_BASE}{space}_" for space in _OBO_SPACES.split()},
    **STANDARD_PREFIXES,
    "obo": OBO_BASE,
    "oboInOwl": OBO_IN_OWL,
    "dc": "http://purl.org/dc/terms/",
    "dc11": "http://purl.org/dc/elements/1.1/",
    "foaf": "http://xmlns.com/foaf/0.1/",
    "prov": "http://www.w3.org/ns/prov#",
    "schema": "http://schema.org/",
    "skos": "http://www.w3.org/2004/02/skos/core#",
}
# Common in curators' templates, although ROBOT must be told of them.
_OTHER_PREFIXES = {
    "dce": ROBOT_PREFIXES["dc11"],
    "dcterms": ROBOT_PREFIXES["dc"],
    "oio": OBO_IN_OWL,
    "orcid": "https://orcid.org/",
    "sssom": "https://w3id.org/sssom/",
}


def robot_id(term_id: str) -> str:
    """The CURIE if ROBOT expands it to the term's IRI, and else that IRI."""
    prefix, _, local = term_id.partition(":")
    iri = to_iri(term_id)
    return term_id if not is_iri(term_id) and ROBOT_PREFIXES.get(prefix, "") + local == iri else iri


def template_prefixes(ontology: Ontology) -> dict[str, str]:
    """Every prefix that the cells of a curator's template can be expected to use."""
    own = {} if is_iri(ontology.prefix) else {ontology.prefix: f"{OBO_BASE}{ontology.prefix}_"}
    return _OTHER_PREFIXES | own | dict(ontology.source.prefixes) | ROBOT_PREFIXES
