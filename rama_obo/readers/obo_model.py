"""What OBO says of relations and between terms, be it in a file or in a pronto ontology."""

from collections.abc import Iterable

from rama_obo.errors import RamaError
from rama_obo.readers.document import Document, Memo
from rama_obo.readers.obo_names import PLAIN_TAGS, Names
from rama_obo.readers.vocabulary import ANNOTATION_PROPERTY, FIELDS, INDIVIDUAL, RELATION


class Typedefs:
    """They decide what a relationship or a property_value means, so they are all added first."""

    def __init__(self, document: Document, names: Names) -> None:
        self._document, self._names = document, names
        self._metadata_tags: set[str] = set()
        self._class_level: set[str] = set()
        self.ids = Memo[str, str](lambda name: document.ids[names.properties[name]])
        self.fields = Memo[str, str](lambda name: PLAIN_TAGS.get(name) or FIELDS.get(names.properties[name], ""))

    def add(self, name: str, label: str, xrefs: Iterable[str], is_metadata_tag: bool, is_class_level: bool) -> None:
        self._names.add_typedef(name, xrefs)
        document, typedef_id = self._document, self.ids[name]
        document.entities[typedef_id] = ANNOTATION_PROPERTY if is_metadata_tag else RELATION
        document.fields["label"][typedef_id].append((label, ""))
        if ":" not in name:
            document.fields["shorthand"][typedef_id].append((name, ""))
        if is_metadata_tag:
            self._metadata_tags.add(name)
        if is_class_level:
            self._class_level.add(name)

    def relate(self, document: Document, term_id: str, name: str, target: str, defining: bool) -> None:
        """Add a `relationship`, or an `intersection_of` that has a relation."""
        if name in self._metadata_tags:
            annotation = self._names.property_annotation(name, target, "")
            document.annotate(term_id, annotation.property, annotation.value, is_iri=True)
        elif name in self._class_level:
            document.entities.setdefault(self._names.ids[target], INDIVIDUAL)
        else:
            document.relate(term_id, self.ids[name], self._names.ids[target], defining)


def add_owl_axioms(text: str, line: int, document: Document) -> None:
    """The header's `owl-axioms` holds what OBO cannot say. A class that it only declares stays without an entry."""
    from rama_obo.readers.functional import read_text

    stanzas, prefixes = set(document.lines), document.prefixes
    document.prefixes = {}
    try:
        read_text(text, document, lambda _: line)
    except RamaError:
        document.note("skipped the rest of owl-axioms, which is not in functional syntax", f"line {line}")
    document.prefixes = prefixes
    for term_id in document.lines.keys() - stanzas - document.edges.keys() - document.fields["label"].keys():
        del document.lines[term_id]
