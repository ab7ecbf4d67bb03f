"""What the IDs, properties and qualifiers of an OBO file mean in OWL, as OWLAPI translates them."""

from collections.abc import Iterable

from rama_obo.identifiers import OBO_BASE, OBO_IN_OWL, RDFS, STANDARD_PREFIXES, XSD, is_iri, to_iri
from rama_obo.ontology import Annotation
from rama_obo.readers.document import Document, Memo, literal
from rama_obo.readers.vocabulary import PROPERTIES

# Tags whose value is unquoted text, and their fields.
PLAIN_TAGS = {
    "name": "label",
    "alt_id": "alt_id",
    "is_obsolete": "deprecated",
    "replaced_by": "replaced_by",
    "creation_date": "created",
    "namespace": "namespace",
}
# Any other tag, or bare key of a qualifier, is in the oboInOwl namespace, unless a Typedef has it.
_TAGS = {
    **{tag: PROPERTIES[field][0] for tag, field in PLAIN_TAGS.items()},
    "def": PROPERTIES["definition"][0],
    "comment": RDFS + "comment",
    "xref": OBO_IN_OWL + "hasDbXref",
    "subset": OBO_IN_OWL + "inSubset",
    "scope": OBO_IN_OWL + "hasScope",
}
_TAG_DATATYPES = {"subset": "", "consider": "", "is_anonymous": XSD + "boolean", "builtin": XSD + "boolean"}
_LOGICAL_QUALIFIERS = {"cardinality", "minCardinality", "maxCardinality", "all_some", "all_only"}


class Names:
    """It holds on to no document, as it lives as long as the ontology."""

    def __init__(self, document: Document) -> None:
        self._prefixes, self._ids_by_iri = document.prefixes, document.ids
        self.ids = Memo(self._id)  # by the ID as written
        self.properties = Memo(self._property)  # the IRI, by the name of a Typedef or any other property
        self._typedefs: dict[str, str] = {}  # the ID that each stands for, as written
        self._local_namespace = OBO_BASE + "TEMP#"

    def enter_ontology(self, name: str) -> str:
        """Put IDs that have no prefix under this ontology from now on, and return its IRI."""
        self._local_namespace = f"{OBO_BASE}{name}#"
        return name if is_iri(name) else f"{OBO_BASE}{name}.owl"

    def add_typedef(self, name: str, xrefs: Iterable[str]) -> None:
        """A shorthand such as part_of stands for its last xref in RO or BFO, or else its first."""
        others = [xref for xref in xrefs if xref != name] if ":" not in name else []
        preferred = [xref for xref in others if xref.startswith(("RO:", "BFO:"))]
        self._typedefs[name] = [*preferred[::-1], *others, name][0]

    def qualifier_annotations(self, qualifiers: list[tuple[str, str]]) -> tuple[Annotation, ...]:
        found = {Annotation(self._key(key), value) for key, value in qualifiers if key not in _LOGICAL_QUALIFIERS}
        return tuple(sorted(found))

    def tag_annotation(self, tag: str, value: str) -> Annotation:
        return self._annotation(_TAGS.get(tag, OBO_IN_OWL + tag), value, _TAG_DATATYPES.get(tag, XSD + "string"))

    def property_annotation(self, name: str, value: str, datatype: str) -> Annotation:
        return self._annotation(self.properties[name], value, datatype)

    def _annotation(self, property_iri: str, value: str, datatype: str) -> Annotation:
        """With no datatype, the value is an ID or an IRI."""
        if not datatype:
            return Annotation(property_iri, to_iri(self.ids[value]), is_iri=True)
        return literal(property_iri, value, "", to_iri(self.ids[datatype]))

    def _key(self, key: str) -> str:
        return _TAGS.get(key) or (self.properties[key] if ":" in key or key in self._typedefs else OBO_IN_OWL + key)

    def _property(self, name: str) -> str:
        return to_iri(self.ids[self._typedefs.get(name, name)])

    def _id(self, text: str) -> str:
        prefix, colon, local = text.partition(":")
        if not colon:
            return self._ids_by_iri[self._local_namespace + text]
        if is_iri(text):
            return self._ids_by_iri[text]
        namespace = self._prefixes.get(prefix) or STANDARD_PREFIXES.get(prefix)
        return self._ids_by_iri[namespace + local] if namespace else text
