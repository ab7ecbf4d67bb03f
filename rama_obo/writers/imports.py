"""What to import from the references, in words."""

from rama_obo.values.reference_term import Import

MOST_NAMED = 3  # new terms


def purpose(wanted: Import) -> str:
    """Such as "from chebi.obo, for citrulline level"."""
    need = "for" if wanted.in_patch else "if you accept"
    uses = {need: wanted.needed_by, "instead of adding": wanted.instead_of}
    return ", ".join([f"from {wanted.term.reference}", *(f"{use} {_some(who)}" for use, who in uses.items() if who)])


def line(wanted: Import) -> str:
    return f"{wanted.term.id} ({wanted.term.label}) {purpose(wanted)}"


def _some(labels: tuple[str, ...]) -> str:
    more = len(labels) - MOST_NAMED
    return ", ".join(f'"{label}"' for label in labels[:MOST_NAMED]) + f" and {more:,} more" * (more > 0)
