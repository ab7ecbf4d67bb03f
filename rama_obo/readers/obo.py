"""OBO flat files, read as tolerantly as ROBOT does. A term's other annotations are parsed only when asked for."""

import re
from collections import defaultdict
from collections.abc import Iterator

from rama_obo.ontology import Annotation, Edge
from rama_obo.plumbing import limits
from rama_obo.readers import obo_values
from rama_obo.readers.document import Document, decode
from rama_obo.readers.obo_model import Typedefs, add_owl_axioms
from rama_obo.readers.obo_names import PLAIN_TAGS, Names
from rama_obo.readers.obo_values import plain, qualifiers, split_property_value, split_word, unescape
from rama_obo.readers.vocabulary import ANNOTATION_PROPERTY, HELD_BY_TERM, INDIVIDUAL, RELATION

Clause = tuple[str, str, int]  # tag, raw value, line

_QUOTED_TAGS = {
    "def": "definition",
    "synonym": "synonym",
    "exact_synonym": "exact_synonym",
    **dict.fromkeys(["related_synonym", "broad_synonym", "narrow_synonym"], "synonym"),
}
_XREF_TAGS = {"xref", "xref_analog", "xref_unknown"}
_LOGICAL_TAGS = {"is_a", "intersection_of", "relationship", "disjoint_from", "union_of", "equivalent_to"}
_HELD_TAGS = {*PLAIN_TAGS, *_QUOTED_TAGS, *_XREF_TAGS, *_LOGICAL_TAGS} - {"creation_date"}  # by a Term
_COMMON_TAGS = {*_HELD_TAGS, "id", "creation_date", "property_value", "subset", "comment", "created_by", "consider"}
_RELATION_TAGS = ("is_a", "inverse_of", "transitive_over", "holds_over_chain", "equivalent_to_chain", "disjoint_from")
_CONDITIONS = {"gci_relation", "gci_filler"}
_CARDINALITIES = {"cardinality", "minCardinality", "maxCardinality"}

_TAG = re.compile(r"(?!is-?a$|definition$)[a-z][\w.-]*")
_TYPEDEF = re.compile(r"\[ *(?i:typedef) *\][ \t]*(?=[!\n])(.*?)(?=\n[ \t]*\[|\Z)", re.DOTALL)


def read(content: bytes, document: Document) -> None:
    limits.enforce(content.count(b"\n[Term]"), limits.MAX_TERMS, "terms", document.name)
    _Reader(document).read(decode(content, document))


class _Reader:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.names = Names(document)
        self.typedefs = Typedefs(document, self.names)
        self.others = _OtherClauses(self.names)
        self.used_properties: set[str] = set()

    def read(self, text: str) -> None:
        stanzas = self._stanzas(text)
        header = next(stanzas)[2]
        self._header(header)
        self._typedefs(text)
        for kind, start, clauses in stanzas:
            self._stanza(kind, start, clauses)
        self._finish(header)

    def _finish(self, header: list[Clause]) -> None:
        """With the header's clauses that give way to those of stanzas."""
        document = self.document
        for tag, value, line in header:
            if tag == "default-namespace":
                namespaces, default = document.fields["namespace"], (plain(value), "")
                namespaces.update({i: [default] for i in document.lines if i not in namespaces})
            elif tag == "owl-axioms":
                add_owl_axioms(unescape(value), line, document)
        document.properties.update(self.names.properties[name] for name in self.used_properties)
        document.undeclared.update(i for i in self.names.ids.values() if i not in document.lines)
        document.annotation_sources.append(self.others.annotations)

    def _stanzas(self, text: str) -> Iterator[tuple[str, int, list[Clause]]]:
        """The kind, first line and clauses of each. The header is the first, and has no kind."""
        kind, start = "", 0
        clauses: list[Clause] = []
        for number, line in enumerate(text.split("\n"), 1):
            tag, colon, value = line.partition(":")
            if tag in _COMMON_TAGS:
                clauses.append((tag, value.strip(), number))
            elif tag := tag.strip():
                if tag[0] == "[" and "]" in tag:
                    yield kind, start, clauses
                    kind, start, clauses = tag[1 : tag.index("]")].strip().lower(), number, []
                elif colon and _TAG.fullmatch(tag):
                    clauses.append((tag, value.strip(), number))
                elif tag[0] != "!":
                    self.document.note("skipped text that is no 'tag: value', or misspells its tag", f"line {number}")
        yield kind, start, clauses

    def _header(self, clauses: list[Clause]) -> None:
        self._id(clauses, most=0)
        for tag, value, _ in clauses:
            if tag == "ontology":
                self.document.iri = self.names.enter_ontology(plain(value))
            elif tag == "import":
                self.document.imports.append(plain(value))
            elif tag == "idspace" and len(words := plain(value).split()) > 1:
                self.document.prefixes[words[0]] = words[1]
            elif tag == "property_value":
                self.used_properties.add(split_word(value)[0])
        for tag, value, _ in clauses:
            if tag in ("subsetdef", "synonymtypedef"):
                self.document.entities[self.names.ids[split_word(value)[0]]] = ANNOTATION_PROPERTY

    def _typedefs(self, text: str) -> None:
        """Ahead of the terms, though they end the file."""
        relations = [name for values in _typedef_values(text) for name in self._typedef(values)]
        for name in relations:
            self.document.mention(self.names.properties[name], RELATION)

    def _typedef(self, values: dict[str, list[str]]) -> list[str]:
        """Returns the names of the other relations that it refers to."""
        name, label = (plain(values[tag][0]) if values[tag] else "" for tag in ("id", "name"))
        is_metadata, is_class_level = ("true" in map(plain, values[f"is_{t}"]) for t in ("metadata_tag", "class_level"))
        if name:
            self.typedefs.add(name, label, map(obo_values.xref, values["xref"]), is_metadata, is_class_level)
        self.used_properties.update(split_word(value)[0] for value in values["property_value"])
        return [] if is_metadata else [word for tag in _RELATION_TAGS for v in values[tag] for word in plain(v).split()]

    def _stanza(self, kind: str, start: int, clauses: list[Clause]) -> None:
        if kind == "term" and (found := self._id(clauses, most=1)):
            self._term(*found, clauses)
        elif kind == "term":
            self.document.note("skipped a [Term] with no id", f"line {start}")
        elif kind == "instance":
            for name in (plain(value) for tag, value, _ in clauses if tag == "id"):
                self.document.entities[self.names.ids[name]] = INDIVIDUAL
        elif kind not in ("typedef", "annotation"):
            self.document.note("skipped a stanza of an unknown kind", f"line {start}")

    def _id(self, clauses: list[Clause], most: int) -> tuple[str, int] | None:
        ids = [clause for clause in clauses if clause[0] == "id" and clause[1]]
        if len(ids) > most:
            raise self.document.error(ids[most][2], "this id has no [Term] line above it")
        return (self.names.ids[plain(ids[0][1])], ids[0][2]) if ids else None

    def _term(self, term_id: str, line: int, clauses: list[Clause]) -> None:
        fields, others = self.document.fields, list[str]()
        self.document.declare(term_id, line)
        for tag, value, number in clauses:
            if tag in _QUOTED_TAGS:
                text, scope = self._quoted(value, number)
                fields["exact_synonym" if scope == "EXACT" else _QUOTED_TAGS[tag]][term_id].append((text, ""))
            elif tag in _XREF_TAGS:
                fields["xref"][term_id].append((obo_values.xref(value), ""))
            elif tag in _LOGICAL_TAGS:
                self._logical(term_id, tag, value, number)
            elif tag in PLAIN_TAGS:
                fields[PLAIN_TAGS[tag]][term_id].append((plain(value), ""))
            elif tag == "property_value":
                self.used_properties.add(name := value.partition(" ")[0])
                if field := self.typedefs.fields[name]:
                    fields[field][term_id].append((split_property_value(value)[1], ""))
            if tag not in _HELD_TAGS:
                others += tag, value
        self.others.by_term[term_id].append("\n".join(others))

    def _logical(self, term_id: str, tag: str, value: str, line: int) -> None:
        """The value is a class, or a relation and a class."""
        name, (target, rest) = "", split_word(value)
        if rest[:1] not in "!{":
            name, (target, rest) = target, split_word(rest)
        if name or not target:
            if tag == "is_a":
                self.document.note("skipped an is_a that is not one ID", f"line {line}")
            if not target or tag not in ("relationship", "intersection_of"):
                return
        target_id, pairs = self.names.ids[target], qualifiers(rest) if rest.startswith("{") else []
        if pairs and _changes_meaning(pairs, is_restriction=bool(name)):
            for relation in filter(None, [name, dict(pairs).get("gci_relation")]):
                self.document.mention(self.names.properties[relation], RELATION)
        elif name:
            self.typedefs.relate(self.document, term_id, name, target, tag == "intersection_of")
        elif tag == "is_a":
            annotations = self.names.qualifier_annotations(pairs) if pairs else ()
            self.document.edges[term_id].append(Edge(target_id, line, annotations))
        elif tag == "intersection_of":
            self.document.add_parent(term_id, Edge(target_id, line, genus=True))
        elif tag == "disjoint_from":
            self.document.disjoint_sets.append([term_id, target_id])

    def _quoted(self, value: str, line: int) -> tuple[str, str]:
        """The text, and a synonym's scope."""
        match = obo_values.QUOTED.match(value)
        if not match:
            self.document.note("quotes are missing or not escaped, so the text is a best guess", f"line {line}")
            match = obo_values.BARE_QUOTES.match(value) or obo_values.FIRST_QUOTED.match(value)
        return (unescape(match[1]), match[2]) if match else (plain(value.partition(" [")[0]), "")


def _typedef_values(text: str) -> Iterator[dict[str, list[str]]]:
    """The raw values of each Typedef, by tag."""
    for stanza in _TYPEDEF.finditer(text):
        if not text[text.rfind("\n", 0, stanza.start()) + 1 : stanza.start()].strip():  # or else it is in a comment
            values = defaultdict(list)
            for tag, _, value in (line.partition(":") for line in stanza[1].split("\n")):
                values[tag.strip()].append(value.strip())
            yield values


def _changes_meaning(pairs: list[tuple[str, str]], is_restriction: bool) -> bool:
    """Whether qualifiers make a clause conditional, or put `only` or a cardinality in the place of `some`."""
    values = dict(pairs)
    is_only = values.get("all_only") == "true" != values.get("all_some")
    return bool(_CONDITIONS & values.keys()) or (is_restriction and (is_only or bool(_CARDINALITIES & values.keys())))


class _OtherClauses:
    """Each stanza's tags and values, a line for each, in one string. In ChEBI they are half of the file."""

    def __init__(self, names: Names) -> None:
        self._names = names
        self.by_term: dict[str, list[str]] = defaultdict(list)

    def annotations(self, term_id: str) -> Iterator[Annotation]:
        for parts in (text.split("\n") for text in self.by_term.get(term_id, ())):
            for tag, value in zip(parts[::2], parts[1::2], strict=True):
                if tag == "property_value":
                    annotation = self._names.property_annotation(*split_property_value(value))
                else:
                    annotation = self._names.tag_annotation(tag, plain(value).strip())
                if annotation.property not in HELD_BY_TERM:
                    yield annotation
