"""patch.tsv: the accepted changes as a ROBOT template, one row for each is_a edge."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import takewhile

from rama_obo.values.new_term import Cell, NewTerm, column_groups
from rama_obo.values.patch import Addition, Parent, Patch
from rama_obo.writers.manchester import AxiomColumns
from rama_obo.writers.prefixes import robot_id, template_prefixes
from rama_obo.writers.review import FORMULA_STARTS

NAME = "patch.tsv"
Place = tuple[object, ...]  # names a column across rows


def render(patch: Patch) -> str:
    table, name = _Table(), partial(robot_id, prefixes=template_prefixes(patch.ontology))
    axioms = AxiomColumns(patch, name)
    terms = {each.id: each.term for each in patch.additions if each.term} or {"": NewTerm("")}
    # An existing term gets no cell but its parent: restating a label or definition could duplicate it.
    own = {term_id: table.place(axioms.cells(term)) for term_id, term in terms.items()}
    rows = [own.get(a.id, {}) | _row(table, a, parent, name) for a in patch.additions for parent in a.parents]
    for child, parent_id in patch.moves:
        parent = Parent(parent_id, patch.label(parent_id), None)
        rows.append(_row(table, Addition(child, None, (parent,), "moved"), parent, name))
    columns = table.columns()
    lines = [
        [cell.header for cell in columns.values()],
        [cell.template for cell in columns.values()],
        *([row.get(place, "") for place in columns] for row in rows),
    ]
    return "".join("\t".join(map(_quote, line)) + "\n" for line in lines)


def _row(table: "_Table", addition: Addition, parent: Parent, name: Callable[[str], str]) -> dict[Place, str]:
    return {
        **table.place_on_parent(parent.cells),
        ("ID",): name(addition.id),
        ("Parent",): name(parent.id),
        ("Parent label",): parent.label,
        ("Confidence",): "" if parent.confidence is None else f"{parent.confidence:.3f}",
        ("Status",): addition.status,
    }


class _Table:
    """The union of the terms' columns, in which every `>` column stays behind the one that it annotates."""

    def __init__(self) -> None:
        self._own: dict[Place, Cell] = {}
        self._on_parent: dict[Place, Cell] = {}
        self._places: dict[tuple[tuple[str, str], ...], list[Place]] = {}

    def place(self, cells: Sequence[Cell]) -> dict[Place, str]:
        layout = tuple((cell.header, cell.template) for cell in cells)
        if layout not in self._places:
            self._places[layout] = list(_places(column_groups(cells)))
            for place, cell in zip(self._places[layout], cells, strict=True):
                self._own.setdefault(place, cell)
        return {place: cell.value for place, cell in zip(self._places[layout], cells, strict=True)}

    def place_on_parent(self, cells: Sequence[Cell]) -> dict[Place, str]:
        placed = {("on parent", *place): cell for place, cell in zip(_places([[c] for c in cells]), cells, strict=True)}
        self._on_parent |= placed
        return {place: cell.value for place, cell in placed.items()}

    def columns(self) -> dict[Place, Cell]:
        def column(header: str, template: str = "") -> dict[Place, Cell]:
            return {(header,): Cell(header, template, "")}

        # Named parents stand before class expressions, as in curators' own templates.
        first = dict(takewhile(lambda own: not own[1].template.startswith(("SC ", "C ")), self._own.items()))
        parent = column("Parent", "SC %") | self._on_parent
        notes = column("Parent label") | column("Confidence") | column("Status")
        return column("ID", "ID") | first | parent | self._own | notes


def _places(groups: Sequence[Sequence[Cell]]) -> Iterator[Place]:
    seen: Counter[tuple[str, ...]] = Counter()
    for group in groups:
        shape = tuple(cell.template or cell.header for cell in group)
        seen[shape] += 1
        yield from ((shape, seen[shape], index) for index in range(len(group)))


def _quote(text: str) -> str:
    """ROBOT's parser takes a backslash as an escape and a quote as a delimiter, in TSV too.

    It drops a lone backslash, so one in front keeps a spreadsheet from seeing a formula, and changes nothing.
    """
    guard = "\\" if text.lstrip().startswith(FORMULA_STARTS) else ""
    if not re.search(r'["\\\t\r\n]', text):
        return guard + text
    return '"' + guard + text.replace("\\", "\\\\").replace('"', '""') + '"'
