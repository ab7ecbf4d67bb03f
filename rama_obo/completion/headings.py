"""What the columns of a plain table mean that only an ontology can make sense of."""

import re
from dataclasses import replace
from functools import cache

from rama_obo.completion.lexicon import Relations
from rama_obo.ontology import Ontology
from rama_obo.readers.tables.cells import LONGEST
from rama_obo.readers.tables.columns import TEMPLATES
from rama_obo.readers.tables.headings import keys_of
from rama_obo.values.new_term import Cell, NewTerm

# Unlike the reader's spellings, these do not make a row a header or a line a key: "date" is also a fruit.
_SPELLINGS = {
    "logical definition": "logicaldef(inition)?|equivalen(t|ce)(to|class|axiom)?",
    "relationship": "relation(ship)?",
    "namespace": "(has)?(obo)?namespace",
    "contributor": "createdby|creator|termeditor|contributororcid",
    "date": "(creation)?date|(date)?created|createdon|dateadded",
    "tracker item": "(term|issue)?tracker(item|url|link)?|(github)?(issue|ticket)(url|link)",
    "issue": "(github)?(issue|ticket)",
}
# Surely meant as a relation, be it one of the ontology's or not.
_MARKED = re.compile(r"REL\s+(?P<after>.+)|(?P<before>.+?)\s+some(?: %)?|(?P<part>(?i:part[ _-]?of))")
_REMARK = re.compile(r" ?(\([^()]*\)|\[[^\[\]]*\]|\b\d{1,2})$")


class Headings:
    def __init__(self, ontology: Ontology) -> None:
        self._relations = Relations(ontology)
        self._role = cache(self._role_of)
        self.relation = cache(self._relation)

    def role(self, cell: Cell) -> str:
        """A key of _SPELLINGS, "relation", or "" for a note and for a column that the reader has understood."""
        if cell.template:
            return "contributor" if cell.template == TEMPLATES["contributor"] else ""
        role = self._role(cell.header)
        return role if role != "issue" else "tracker item" if "://" in cell.value else ""

    def columns(self, term: NewTerm, role: str) -> list[Cell]:
        """The filled ones. In a ROBOT template, headings mean nothing."""
        return [] if term.from_template else [cell for cell in term.cells if cell.value and self.role(cell) == role]

    def with_holds(self, term: NewTerm) -> NewTerm:
        """A flaw, such as struck-through text, holds the row now that its column is known to go into the patch."""
        flaws = [] if term.from_template else [cell.flaw for cell in term.cells if cell.flaw and self.role(cell)]
        return replace(term, holds=(*term.holds, *flaws)) if flaws else term

    def _role_of(self, header: str) -> str:
        known = (role for key in keys_of(header) for role, s in _SPELLINGS.items() if re.fullmatch(f"({s})(e?s)?", key))
        return next(known, "relation" if self.relation(header) else "")

    def _relation(self, header: str) -> str:
        """The relation's name in a heading, which may have a remark in brackets or a closing number."""
        texts = (header, _REMARK.sub("", header)) if len(header) <= LONGEST else ()
        marked = [found[found.lastindex or 0] for found in map(_MARKED.fullmatch, texts) if found]
        return next(filter(self._relations.named, [*marked, *texts]), marked[0] if marked else "")
