"""A term's annotation columns, under the template strings that give the ontology's own style."""

import datetime
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache

from rama_obo.completion.dates import iso_date
from rama_obo.completion.headings import Headings
from rama_obo.completion.lexicon import letters
from rama_obo.completion.style import ORCID, PROPERTIES, URL, Style, is_link
from rama_obo.errors import RamaError
from rama_obo.identifiers import OBO_BASE, OBO_IN_OWL, RDFS, XSD, to_iri
from rama_obo.ontology import Annotation
from rama_obo.readers.tables.cells import one_line, unless_placeholder
from rama_obo.readers.tables.columns import TEMPLATES
from rama_obo.readers.tables.splitting import split_values
from rama_obo.readers.vocabulary import DC, DC_TERMS
from rama_obo.values.new_term import Cell, NewTerm

NAMESPACE = "A oboInOwl:hasOBONamespace"
_CREATED_BY = f"{OBO_IN_OWL}created_by"
# Where no recent term shows the way.
_USUAL = {
    "contributor": Annotation(f"{DC_TERMS}contributor", "", is_iri=True),
    "date": Annotation(f"{DC_TERMS}date", "", f"{XSD}dateTime"),
    "tracker item": Annotation(f"{OBO_BASE}IAO_0000233", "", f"{XSD}anyURI"),
}
_ROBOT_PREFIXES = {
    "IAO": f"{OBO_BASE}IAO_",
    "oboInOwl": OBO_IN_OWL,
    "dc": DC_TERMS,
    "dc11": DC,
    "rdfs": RDFS,
    "xsd": XSD,
}
_PROSE = (TEMPLATES["comment"], TEMPLATES["editor note"], TEMPLATES["example"])
_PROBLEMS = {
    "date": "is no date that can be read in just one way; write it as 2024-05-31",
    "tracker item": "is no link",
}


class Defaults:
    """The values for rows that have none of their own."""

    def __init__(
        self, contributor: str | Sequence[str] | None, date: str | datetime.date | None, tracker_item: str | None
    ) -> None:
        contributors = [contributor] if isinstance(contributor, str) else contributor or ()
        texts = {"contributor": "|".join(contributors), "date": str(date or ""), "tracker item": tracker_item or ""}
        self.values: dict[str, list[str]] = {}
        for kind, text in texts.items():
            self.values[kind], problems = _read(kind, text)
            if problems:
                raise RamaError(f"the {kind} {problems[0]}")


def styled(term: NewTerm, headings: Headings, style: Style, defaults: Defaults) -> NewTerm:
    """A ROBOT template's own columns stay as they are."""
    cells = list(term.cells)
    if not term.from_template:
        cells = [_tagged(cell, style) for cell in cells if headings.role(cell) not in (*PROPERTIES, "namespace")]
    problems = []
    for kind, pattern in PROPERTIES.items():
        values = []
        for cell in headings.columns(term, kind):
            read, unread = _read(kind, cell.value)
            values += read
            problems += [f'in "{cell.header}", {problem}' for problem in unread]
        if not values and defaults.values[kind] and not any(_states(cell, pattern) for cell in cells):
            values = defaults.values[kind]
        cells += _cells(kind, values, style) if values else ()
    term = replace(term, holds=(*term.holds, *problems), left_out=(*term.left_out, *problems))
    return _with_namespace(term, cells, headings, style)


def _states(cell: Cell, pattern: re.Pattern[str]) -> bool:
    return bool(cell.value and cell.template.startswith("A") and pattern.search(cell.template))


def _with_namespace(term: NewTerm, cells: list[Cell], headings: Headings, style: Style) -> NewTerm:
    if stated := [cell.value for cell in cells if _states(cell, re.compile("hasOBONamespace|has_obo_namespace"))]:
        return replace(term, cells=tuple(cells), namespace=stated[0])
    typed = [unless_placeholder(one_line(cell.value)) for cell in headings.columns(term, "namespace")]
    namespace = next(filter(None, typed), term.namespace)
    if not namespace:
        return replace(term, cells=tuple(cells), inherits_namespace=True)
    if namespace not in style.namespaces:
        alike = [each for each in style.namespaces if letters(each) == letters(namespace)]
        holds = [f'no term of the ontology has the namespace "{namespace}"'] * (len(alike) != 1)
        term, namespace = replace(term, holds=(*term.holds, *holds)), namespace if holds else alike[0]
    return replace(term, cells=(*cells, Cell("Namespace", NAMESPACE, namespace)), namespace=namespace)


def _tagged(cell: Cell, style: Style) -> Cell:
    """Synonyms are tagged as labels are."""
    string, mark, separator = cell.template.partition(" SPLIT=")
    if string == TEMPLATES["definition"]:
        form = style.definition
    elif string in _PROSE:
        form = Annotation(iri := to_iri(string[2:]), "", language=style.language_of(iri))
    elif style.label_language and (string == "LABEL" or re.fullmatch(r"A oboInOwl:\w+Synonym", string)):
        form = Annotation("rdfs:label" if string == "LABEL" else string[2:], "", language=style.label_language)
    else:
        return cell
    template = _template(form) + mark + separator
    return cell if template == cell.template else replace(cell, template=template)


def _read(kind: str, text: str) -> tuple[list[str], list[str]]:
    """The values in a cell, and what is wrong with those that are none."""
    values, problems = [], []
    for value in filter(unless_placeholder, map(one_line, split_values(text, "" if kind == "date" else None))):
        if kind == "date":
            found = list(filter(None, [iso_date(value)]))
        elif kind == "tracker item":
            found = URL.findall(value) if " " in value else [value.strip("<>")]
        else:
            found = [value]
        values += found
        problems += [] if found else [f'"{value:.120}" {_PROBLEMS[kind]}']
    return values, problems


def _cells(kind: str, values: Sequence[str], style: Style) -> list[Cell]:
    """A column for each form that the values take."""
    if kind == "contributor":
        values = [each for value in values for each in _with_orcids_spelled_out(value, style)]
    columns: dict[Annotation, list[str]] = {}
    for value in dict.fromkeys(values):
        has_creator = any(form.property == _CREATED_BY for form in columns)  # OBO format allows one
        form = _form(kind, is_link(value), style, barred=_CREATED_BY if has_creator else "")
        if not URL.fullmatch(value) and (form.is_iri or form.datatype == f"{XSD}anyURI"):
            form = Annotation(form.property, "")
        columns.setdefault(form, []).append(_date_as(form, value) if kind == "date" else value)
    return [
        Cell(kind.capitalize() + " (IRI)" * form.is_iri, f"{_template(form)} SPLIT=|", "|".join(written))
        for form, written in columns.items()
    ]


def _with_orcids_spelled_out(value: str, style: Style) -> Iterator[str]:
    """An ORCID stays as typed where recent terms spell theirs so."""
    for found in ORCID.finditer(value):
        orcid = "-".join(found.groups()).upper()
        is_usual = value.endswith(orcid) and value.removesuffix(orcid) in style.orcid_stems
        yield value if is_usual else f"https://orcid.org/{orcid}"
    if not ORCID.search(value):
        yield value


def _form(kind: str, link: bool, style: Style, barred: str) -> Annotation:
    """That of values of the same sort. Else the property is that of the other sort, and a link is written as usual."""
    for sort in (link, None):
        for form in style.forms(kind, sort):
            if form.property != barred:
                is_text = sort is not None or not link or form.property == _CREATED_BY
                return form if is_text else _USUAL[kind]._replace(property=form.property)
    return _USUAL[kind]


def _date_as(form: Annotation, date: str) -> str:
    if form.datatype == f"{XSD}date":
        return date.partition("T")[0]
    return f"{date}T00:00:00Z" if form.datatype.startswith(f"{XSD}dateTime") and "T" not in date else date


@cache
def _template(form: Annotation) -> str:
    name = _curie(form.property)
    if form.language:
        return f"AL {name}@{form.language}"
    return f"AT {name}^^{_curie(form.datatype)}" if form.datatype else f"{'AI' if form.is_iri else 'A'} {name}"


def _curie(iri: str) -> str:
    known = ((prefix, iri.removeprefix(stem)) for prefix, stem in _ROBOT_PREFIXES.items() if iri.startswith(stem))
    return next((f"{prefix}:{local}" for prefix, local in known if re.fullmatch(r"\w+", local)), iri)
