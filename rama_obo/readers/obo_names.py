"""What the IDs, properties and qualifiers of an OBO file mean in OWL, as OWLAPI translates them."""

from rama_obo.identifiers import OBO_BASE, OBO_IN_OWL, RDFS, STANDARD_PREFIXES, is_iri, to_iri
from rama_obo.ontology import Annotation
from rama_obo.readers.document import Document, Memo
from rama_obo.readers.vocabulary import DC, DC_TERMS, FIELDS, PROPERTIES, SKOS

# Tags whose value is unquoted text, and their fields.
PLAIN_TAGS = {
    "name": "label",
    "alt_id": "alt_id",
    "is_obsolete": "deprecated",
    "replaced_by": "replaced_by",
    "creation_date": "created",
}
# Any other bare key of a qualifier is in the oboInOwl namespace, unless a Typedef has it.
_QUALIFIERS = {
    **{tag: PROPERTIES[field][0] for tag, field in PLAIN_TAGS.items()},
    "def": PROPERTIES["definition"][0],
    "comment": RDFS + "comment",
    "xref": OBO_IN_OWL + "hasDbXref",
    "subset": OBO_IN_OWL + "inSubset",
    "namespace": OBO_IN_OWL + "hasOBONamespace",
    "scope": OBO_IN_OWL + "hasScope",
}
_LOGICAL_QUALIFIERS = {"cardinality", "minCardinality", "maxCardinality", "all_some", "all_only"}
# Files use these in property_value without declaring them.
_CUSTOMARY_PREFIXES = {
    **dict.fromkeys(["dc", "dce"], DC),
    **dict.fromkeys(["dcterms", "dct", "terms"], DC_TERMS),
    **dict.fromkeys(["oboInOwl", "oio"], OBO_IN_OWL),
    "skos": SKOS,
}


class Names:
    def __init__(self, document: Document) -> None:
        self._prefixes, self._ids_by_iri = document.prefixes, document.ids
        self.ids = Memo(self._id)  # by the ID as written
        self.fields = Memo(self._field)  # by the property of a property_value
        self.typedefs: dict[str, str] = {}  # each Typedef's first xref, or else its own ID
        self._local_namespace = OBO_BASE + "TEMP#"

    def enter_ontology(self, name: str) -> str:
        """Put IDs that have no prefix under this ontology from now on, and return its IRI."""
        self._local_namespace = f"{OBO_BASE}{name}#"
        return name if is_iri(name) else f"{OBO_BASE}{name}.owl"

    def annotations(self, qualifiers: list[tuple[str, str]]) -> tuple[Annotation, ...]:
        found = {Annotation(self._key(key), value) for key, value in qualifiers if key not in _LOGICAL_QUALIFIERS}
        return tuple(sorted(found))

    def _key(self, key: str) -> str:
        if key in _QUALIFIERS:
            return _QUALIFIERS[key]
        return to_iri(self.ids[self.typedefs.get(key, key)]) if ":" in key or key in self.typedefs else OBO_IN_OWL + key

    def _field(self, name: str) -> str:
        prefix, _, local = name.partition(":")
        namespace = self._prefixes.get(prefix) or _CUSTOMARY_PREFIXES.get(prefix)
        return PLAIN_TAGS.get(name) or FIELDS.get(namespace + local if namespace else to_iri(name), "")

    def _id(self, text: str) -> str:
        prefix, colon, local = text.partition(":")
        if not colon:
            return self._ids_by_iri[self._local_namespace + text]
        if is_iri(text):
            return self._ids_by_iri[text]
        namespace = self._prefixes.get(prefix) or STANDARD_PREFIXES.get(prefix)
        return self._ids_by_iri[namespace + local] if namespace else text
