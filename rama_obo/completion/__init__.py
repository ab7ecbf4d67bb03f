"""From a row as it was given to a term that is fit to merge: its axioms, and the ontology's own style.

`complete` runs before ranking. What hangs on the accepted parents comes after, in `without_disjoint` and `finish`.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace

from rama_obo.completion.columns import Defaults, styled
from rama_obo.completion.disjointness import disjoint_entries, without_disjoint
from rama_obo.completion.finishing import finish
from rama_obo.completion.headings import Headings
from rama_obo.completion.lexicon import Lexicon
from rama_obo.completion.logic import with_axioms
from rama_obo.completion.style import Style
from rama_obo.errors import warn
from rama_obo.placement.names import Names
from rama_obo.values.new_term import NewTerm, given_cells

__all__ = ["Defaults", "Style", "complete", "disjoint_entries", "finish", "without_disjoint"]

MOST_NAMED = 10  # IDs in a warning


def complete(terms: Sequence[NewTerm], style: Style, defaults: Defaults, names: Callable[[], Names]) -> list[NewTerm]:
    """`names` knows the rows by the IDs that they will have. It is called only if an axiom names a class."""
    headings, lexicon = Headings(style.ontology), Lexicon(style.ontology, names)
    completed = []
    for term in terms:
        term = headings.with_holds(replace(term, cells=given_cells(term)))
        completed.append(styled(with_axioms(term, headings, lexicon), headings, style, defaults))
    _warn_of_notes(terms, headings)
    if foreign := list(lexicon.unimported):
        more = f" and {len(foreign) - MOST_NAMED:,} more" * (len(foreign) > MOST_NAMED)
        warn(f"axioms name terms that the ontology has yet to import: {', '.join(foreign[:MOST_NAMED])}{more}")
    return completed


def _warn_of_notes(terms: Sequence[NewTerm], headings: Headings) -> None:
    """A request's reader keeps what the author says besides under "notes"."""
    cells = (cell for term in terms if not term.from_template for cell in term.cells if not cell.template)
    notes = {cell.header: None for cell in cells if cell.value and cell.header != "notes" and not headings.role(cell)}
    if notes:
        warn(f"these columns are kept as notes, which ROBOT ignores: {', '.join(map(repr, notes))}")
