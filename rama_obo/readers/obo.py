"""OBO flat files, read as tolerantly as ROBOT does: only the tags that rama-obo uses are parsed at all."""

import re

from rama_obo.ontology import Edge
from rama_obo.plumbing import limits
from rama_obo.readers.document import Document, decode
from rama_obo.readers.obo_names import PLAIN_TAGS, Names

Clause = tuple[str, str, int]  # tag, raw value, line

_QUOTED_TAGS = {
    "def": "definition",
    "synonym": "synonym",
    "exact_synonym": "exact_synonym",
    **dict.fromkeys(["related_synonym", "broad_synonym", "narrow_synonym"], "synonym"),
}
_HEADER_TAGS = {"ontology", "import", "idspace"}
_TAGS = {*PLAIN_TAGS, *_QUOTED_TAGS, *_HEADER_TAGS, "id", "is_a", "intersection_of", "property_value"}
_UNUSED_TAGS = {"xref", "relationship", "subset", "comment", "created_by", "namespace"}  # the common ones

_OTHER_TAG = re.compile(r"(?!is-?a$|definition$)[a-z][\w.-]*")
_IN_QUOTES = r'[^"\\]*(?:\\.[^"\\]*)*'
_QUOTED = re.compile(rf'"({_IN_QUOTES})"\s*(?=$|[\[{{!]|(EXACT|RELATED|BROAD|NARROW)\b|xsd:)')
_BARE_QUOTES = re.compile(r'"(.*?)"\s+(?=\[|(EXACT|RELATED|BROAD|NARROW)\b)')
_FIRST_QUOTED = re.compile(rf'"({_IN_QUOTES})"?()')
_VALUE_END = re.compile(r"\\.|(?<!\S)(!)|(\{)\s*[^\s={}]+\s*=")
_QUALIFIER = re.compile(rf'[\s,]*([^\s=,{{}}]+)\s*=\s*(?:"({_IN_QUOTES})"|([^,}}]*))')
_TARGET = re.compile(r"((?:[^\s!{\\]|\\.)*)\s*")
_ESCAPE = re.compile(r"\\(.)")
_ESCAPED = {"n": "\n", "t": "\t", "W": " "}


def read(content: bytes, document: Document) -> None:
    limits.enforce(content.count(b"\n[Term]"), limits.MAX_TERMS, "terms", document.name)
    _Reader(document).read(decode(content, document))


class _Reader:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.names = Names(document)
        self.qualified: list[tuple[str, int, list[tuple[str, str]]]] = []  # term, index of its edge, qualifiers

    def read(self, text: str) -> None:
        kind, start, tags = "", 0, _TAGS
        clauses: list[Clause] = []
        for number, line in enumerate(text.split("\n"), 1):
            tag, colon, value = line.partition(":")
            if tag in tags:
                clauses.append((tag, value.strip(), number))
            elif line and tag not in _UNUSED_TAGS:
                tag = tag.strip()
                if tag in tags:
                    clauses.append((tag, value.strip(), number))
                elif tag.startswith("[") and "]" in tag:
                    self._stanza(kind, start, clauses)
                    kind, start, clauses = tag[1 : tag.index("]")].strip().lower(), number, []
                    tags = {"id", "xref"} if kind == "typedef" else _TAGS
                elif tag and not tag.startswith("!") and not (colon and _OTHER_TAG.fullmatch(tag)):
                    self.document.note("skipped text that is no 'tag: value', or misspells its tag", f"line {number}")
        self._stanza(kind, start, clauses)
        self._annotate_edges()

    def _stanza(self, kind: str, start: int, clauses: list[Clause]) -> None:
        ids = [clause for clause in clauses if clause[0] == "id" and clause[1]]
        if not kind:
            self._header(clauses)
        if kind in ("", "term") and len(ids) > (kind == "term"):
            raise self.document.error(ids[kind == "term"][2], "this id has no [Term] line above it")
        if kind == "term" and ids:
            self._term(self.names.ids[_plain(ids[0][1])], ids[0][2], clauses)
        elif kind == "term":
            self.document.note("skipped a [Term] with no id", f"line {start}")
        elif kind == "typedef" and ids:
            xrefs = [_split_target(value)[0] for tag, value, _ in clauses if tag == "xref"]
            self.names.typedefs[_plain(ids[0][1])] = xrefs[0] if xrefs else _plain(ids[0][1])
        elif kind not in ("", "typedef", "instance", "annotation"):
            self.document.note("skipped a stanza of an unknown kind", f"line {start}")

    def _header(self, clauses: list[Clause]) -> None:
        for tag, raw, _ in clauses:
            value = _plain(raw)
            if tag == "ontology":
                self.document.iri = self.names.enter_ontology(value)
            elif tag == "import":
                self.document.imports.append(value)
            elif tag == "idspace" and len(words := value.split()) > 1:
                self.document.prefixes[words[0]] = words[1]

    def _term(self, term_id: str, line: int, clauses: list[Clause]) -> None:
        fields = self.document.fields
        self.document.declare(term_id, line)
        for tag, value, number in clauses:
            if tag in PLAIN_TAGS:
                fields[PLAIN_TAGS[tag]][term_id].append((_plain(value), ""))
            elif tag in _QUOTED_TAGS:
                text, scope = self._quoted(value, number)
                fields["exact_synonym" if scope == "EXACT" else _QUOTED_TAGS[tag]][term_id].append((text, ""))
            elif tag == "is_a" or tag == "intersection_of":
                self._parent(term_id, value, number, tag != "is_a")
            elif tag == "property_value":
                name, _, value = value.partition(" ")
                if field := self.names.fields[name]:
                    match = _FIRST_QUOTED.match(value.lstrip())
                    fields[field][term_id].append((_unescape(match[1]) if match else _plain(value), ""))

    def _parent(self, term_id: str, value: str, line: int, genus: bool) -> None:
        parent, rest = _split_target(value)
        if not parent or rest[:1] not in "!{":
            if not genus:  # in a logical definition, two words are a relation and its filler
                self.document.note("skipped an is_a that is not one ID", f"line {line}")
            return
        edges = self.document.edges[term_id]
        if rest.startswith("{"):
            qualifiers = _qualifiers(rest)
            if any(key in ("gci_relation", "gci_filler") for key, _ in qualifiers):
                return
            if not genus:
                self.qualified.append((term_id, len(edges), qualifiers))
        edges.append(Edge(self.names.ids[parent], line, (), genus))

    def _quoted(self, value: str, line: int) -> tuple[str, str]:
        """The text, and a synonym's scope."""
        match = _QUOTED.match(value)
        if not match:
            self.document.note("quotes are missing or not escaped, so the text is a best guess", f"line {line}")
            match = _BARE_QUOTES.match(value) or _FIRST_QUOTED.match(value)
        return (_unescape(match[1]), match[2]) if match else (_plain(value.partition(" [")[0]), "")

    def _annotate_edges(self) -> None:
        """Last, because a qualifier's key may be a Typedef, and those end the file."""
        for term_id, index, qualifiers in self.qualified:
            edges = self.document.edges[term_id]
            edges[index] = edges[index]._replace(annotations=self.names.annotations(qualifiers))


def _plain(value: str) -> str:
    """An unquoted value, without its qualifiers and comment."""
    if "!" in value or "{" in value:
        end = next((match.start() for match in _VALUE_END.finditer(value) if match.lastindex), None)
        value = value[:end].rstrip()
    return _unescape(value)


def _split_target(value: str) -> tuple[str, str]:
    """The ID that a value starts with, and the rest."""
    match = _TARGET.match(value)
    assert match  # it may be empty
    return _unescape(match[1]), value[match.end() :]


def _qualifiers(block: str) -> list[tuple[str, str]]:
    pairs, offset = [], 1
    while match := _QUALIFIER.match(block, offset):
        pairs.append((_unescape(match[1]), _unescape(match[3].strip() if match[2] is None else match[2])))
        offset = match.end()
    return pairs


def _unescape(text: str) -> str:
    return _ESCAPE.sub(lambda match: _ESCAPED.get(match[1], match[1]), text) if "\\" in text else text
