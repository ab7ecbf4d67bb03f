"""Suggestions as the API returns them, with the ways to write them."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from rama_obo.api.decided import decided
from rama_obo.completion import finish
from rama_obo.placement.deciding import Decider, at
from rama_obo.placement.references import References
from rama_obo.values.decision import Decision
from rama_obo.values.patch import Patch
from rama_obo.values.suggestions import Suggestions
from rama_obo.writers import folder as output
from rama_obo.writers import in_memory, reply, review, stored


@dataclass(frozen=True, repr=False)
class Result(Suggestions):
    """The suggestions for a batch, in input order."""

    references: References | None = field(default=None, compare=False)  # whose terms a decision may name

    def decide(self, decisions: Mapping[str, Decision | None]) -> "Result":
        """This result under further decisions, which pass the guards of `rama-obo patch`.

        Terms, parents and children go by ID, IRI or label. None takes a decision back.
        """
        decider, resolved = Decider(self.ontology, self, self.references), {}
        for name, decision in decisions.items():
            row = decider.row(name)
            with at(row.term.label):
                resolved[row.key] = decision and decider.resolved(decision)
        origin = self.origin._replace(is_unfiled=True)
        return replace(self, suggestions=decided(decider, resolved, {}), origin=origin)

    @cached_property
    def patch(self) -> Patch:
        """The accepted changes alone, with what follows from the accepted parents."""
        return finish(super().patch, self)

    def records(self) -> list[dict[str, Any]]:
        """The rows of the review file, for `pandas.DataFrame`."""
        return [row._asdict() for entry in self for row in review.rows(self, entry)]

    def json(self) -> str:
        """The results for programs, as in suggestions.json."""
        return stored.render(self)

    def markdown(self) -> str:
        """A short answer to whoever requested the terms, safe to post on their issue."""
        return reply.render(self)

    def write(self, folder: str | os.PathLike[str], *, overwrite: bool = False) -> list[Path]:
        """Write the review file, the report and the patches.

        Files that rama-obo did not write are never replaced, and edited ones only with `overwrite`.
        That also discards the folder's decisions, in the report too, unless this result has them.
        """
        return output.write_all(self, Path(folder), overwrite=overwrite)

    def write_patches(self, folder: str | os.PathLike[str], *, overwrite: bool = False) -> list[Path]:
        """Write only the files that follow from what is accepted."""
        return output.write_patches(self, Path(folder), overwrite=overwrite)

    def apply_to(self, target: object) -> None:
        """Make the accepted changes in a pronto or owlready2 ontology."""
        in_memory.apply(self.patch, target)
