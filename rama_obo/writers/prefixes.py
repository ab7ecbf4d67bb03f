"""The prefixes that ROBOT and OAK know without a flag. Any other is an error in a template, and misread in KGCL."""

import re
from collections.abc import Mapping
from itertools import count

from rama_obo.identifiers import OBO_BASE, OBO_IN_OWL, STANDARD_PREFIXES, id_space, is_iri, to_iri
from rama_obo.ontology import Ontology
from rama_obo.values.patch import Patch

# ROBOT has two lists of OBO prefixes, and its class path decides which it uses. These are on both...
_OBO_SPACES = """
    AEO AERO APO BCGO BCO BFO BSPO BTO CARO CDAO CHEBI CHEMINF CHMO CL CLO CMF CTENO CVDO DDANAT DDPHENO DINTO DOID
    DRON ECO EHDAA2 EMAP EMAPA ENVO EO EPO ERO ExO FAO FBbi FBbt FBcv FBdv FIX FLU FMA FYPO GAZ GEO GO HAO HOM HP
    IAO ICO IDO IDOMAL KISAO MA MAMO MF MFO MFOEM MFOMD MI MIAPA MIRO MO MOD MOP MP MPATH MS NBO NCBITaxon NMR OAE
    OBA OBCS OBI OBIB OGG OGI OGMS OGSF OMIT OMRSE OPL OVAE PATO PCO PO PORO PR PW RESID REX RNAO RO RXNO SBO SEP SO
    SPD STATO SWO SYMP TADS TAO TAXRANK TGMA TO TRANS TTO UBERON UO VariO VO VSAO VTO WBbt WBls WBPhenotype XAO ZFA
    ZFS
"""
# ...and these on the longer one only.
_NEWER_OBO_SPACES = """
    AAO ADO ADW AfPO AGRO AISM AMPHX APOLLO_SV ARO ATO BILA BMONT BOOTSTREP CDNO CEPH CHIRO CIDO CIO CLAO CLYH CMO
    COB COLAO CRO CTO DIDEO DISDRIV DUO ECAO ECOCORE ECTO EHDA EHDAA EPIO EUPATH EV FBSP FIDEO FLOPO FOBI FOODON
    FOVT GALLONT GECKO GENEPIO GENO GNO GRO GSSO HABRONATTUS HANCESTRO HsapDv HSO HTN ICEO IEV IMR INO IPR LABO
    LEPAO LIPRO LOGGERHEAD MAO MAT MAXO MCO MCRO MFMO MICRO MIRNAO MMO MmusDv MONDO MPIO MRO NCIT NCRO NGBO NOMEN
    OARCS OCCO OHD OHMI OHPI OlatDv OMIABIS OMO OMP ONE ONS ONTOAVIDA ONTONEO OOSTT OPMI ORNASEQ PAO PCL PDRO PdumDv
    PECO PGDSO PHIPO PLANA PLANP PLO PPO PROCO PROPREO PSDO PSO RBO RS SAO SCDO SEPIO SIBO SLSO SOPHARM T4FS TAHE
    TAHH TXPO UPA UPHENO VBO VHOG VT XCO XLMOD XPO YPO ZEA ZECO ZP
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
# Common in curators' templates, although ROBOT may have to be told of them.
_OTHER_PREFIXES = {
    **{space: f"{OBO_BASE}{space}_" for space in _NEWER_OBO_SPACES.split()},
    "dce": ROBOT_PREFIXES["dc11"],
    "dcterms": ROBOT_PREFIXES["dc"],
    "oio": OBO_IN_OWL,
    "orcid": "https://orcid.org/",
    "sssom": "https://w3id.org/sssom/",
}


def robot_id(term_id: str, prefixes: Mapping[str, str]) -> str:
    """The CURIE if ROBOT expands it to the term's IRI, with `template_prefixes` or without; and else that IRI."""
    prefix, _, local = term_id.partition(":")
    iri = to_iri(term_id)
    is_safe = prefix in ROBOT_PREFIXES and ROBOT_PREFIXES[prefix] + local == prefixes[prefix] + local == iri
    return term_id if is_safe else iri


def is_well_known(ontology: Ontology, term_id: str) -> bool:
    """Whether both readers of KGCL expand this CURIE to the term's IRI. The file's own prefixes override theirs."""
    prefix, _, local = term_id.partition(":")
    namespace = ROBOT_PREFIXES.get(prefix, "")
    is_plain = bool(re.fullmatch(r"\w+", local, re.ASCII)) and namespace + local == to_iri(term_id)
    return is_plain and dict(ontology.source.prefixes).get(prefix, namespace) == namespace


def oak_id(ontology: Ontology, term_id: str) -> str:
    """OAK takes the IDs of an OBO file as they stand. In an OWL file it expands CURIEs, and takes no IRI."""
    is_owl = ontology.source.syntax in ("owl", "ofn", "owx", "omn", "ttl")
    if is_well_known(ontology, term_id) or not (is_owl or is_iri(term_id)):
        return term_id
    iri = to_iri(term_id)
    declared = [(prefix, namespace) for prefix, namespace in ontology.source.prefixes if iri.startswith(namespace)]
    if declared:
        prefix, namespace = max(declared, key=lambda pair: len(pair[1]))
        return f"{prefix}:{iri.removeprefix(namespace)}"
    if not is_owl:
        return iri
    return f"obo:{iri.removeprefix(OBO_BASE)}" if iri.startswith(OBO_BASE) else ontology.curie(term_id)


def template_prefixes(ontology: Ontology) -> dict[str, str]:
    """Every prefix that the cells of a curator's template can be expected to use."""
    return _OTHER_PREFIXES | dict(ontology.source.prefixes) | ROBOT_PREFIXES | _own_prefix(ontology)


def import_prefixes(patch: Patch) -> dict[str, str]:
    """For the references' terms that have no plain OBO IRI. Each is named after its namespace, and none is in use."""
    known, found = template_prefixes(patch.ontology), dict[str, str]()
    iris = (to_iri(term_id) for term_id in patch.borrowed if is_iri(term_id) or "#" in to_iri(term_id))
    for namespace in sorted(set(map(namespace_of, iris))):
        word = re.findall(r"[A-Za-z][A-Za-z0-9]*", re.sub(r"\.\w+#$", "", namespace))[-1]
        names = (f"{word}{number or ''}" for number in count())
        found[next(name for name in names if (known | found).get(name, namespace) == namespace)] = namespace
    return found


def namespace_of(iri: str) -> str:
    """With the prefix in it, where the IRI ends as EFO_0000001 does."""
    space = id_space(iri)
    prefix = re.match(r"[A-Za-z][A-Za-z0-9]*_(?=\d+$)", iri.removeprefix(space))
    return space + (prefix[0] if prefix else "")


def _own_prefix(ontology: Ontology) -> dict[str, str]:
    """As the ontology's own IDs spell it, which may be otherwise than ROBOT would."""
    term_id = next(filter(ontology.is_own, ontology), "")
    prefix, _, local = ontology.curie(term_id).partition(":")
    iri = to_iri(term_id)
    return (
        {prefix: iri.removesuffix(local)} if local and iri.endswith(local) and not is_iri(f"{prefix}:{local}") else {}
    )
