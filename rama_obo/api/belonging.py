"""Whether a review file belongs to the results beside it.

Two batches can mint the same ID, so labels tell their files apart. But a curator or a spreadsheet can change a label.
"""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence

from rama_obo.api.garbling import is_converted, is_garbled
from rama_obo.api.review_lines import Line
from rama_obo.values.suggestions import Suggestion, is_temporary
from rama_obo.writers.review import cell


def refuse_if_foreign(lines: Sequence[Line], entries: Mapping[str, Suggestion]) -> None:
    """`entries` has the suggestion for each `id` of the file that names one."""
    known = [line for line in lines if line.id in entries]
    if not known and (named := [line for line in lines if line.id]):
        raise named[0].error("no suggested term has this ID or any other of the file, so the file is of another run")
    changed = defaultdict(list)
    for line in known:
        entry = entries[line.id]
        # A temporary ID is made from the label, and a barred one is never patched.
        if line.label and cell(line.label) != cell(entry.label) and not (is_temporary(entry.id) or entry.barred):
            changed[line.id, line.label].append(line)
    are_few = 2 * sum(map(len, changed.values())) < len(known)
    for (term_id, label), group in changed.items():
        entry = entries[term_id]
        if not ((are_few or is_garbled(label, entry.label) or is_converted(label)) and _has_ranking_of(entry, group)):
            raise group[0].error(
                f"{term_id} is {entry.label!r} in the results beside this file, so the file is of another run; "
                "to change a label, edit the term table"
            )


def _has_ranking_of(entry: Suggestion, lines: Sequence[Line]) -> bool:
    """Whether the lines have the confidences that were written, and the parents but for those typed over them."""
    ranked = {str(candidate.rank): candidate for candidate in entry.candidates}
    pairs = [(line, ranked.get(line.rank)) for line in lines if line.rank]
    typed_over = 0
    for line, candidate in pairs:
        if not candidate or (line.confidence and _digits(line.confidence) != _digits(cell(candidate.confidence))):
            return False
        typed_over += line.parent_id != candidate.parent_id and not is_garbled(line.parent_id, candidate.parent_id)
    return typed_over <= max(1, len(pairs) // 2)


def _digits(number: str) -> str:
    """What is left of it in any locale."""
    return re.sub(r"\D", "", number).strip("0")
