"""From an edited review file to a Result that holds the curator's decisions. No model is involved."""

import os
import re
from dataclasses import replace
from pathlib import Path

from rama_obo.api.decided import decided
from rama_obo.api.result import Result
from rama_obo.api.review_file import ReviewFile, run_of
from rama_obo.api.review_lines import read_lines
from rama_obo.errors import RamaError, warn
from rama_obo.placement.deciding import Decider
from rama_obo.placement.references import References
from rama_obo.readers import load_ontology, load_references
from rama_obo.values.suggestions import Origin, Suggestion
from rama_obo.writers import record, review, stored
from rama_obo.writers.in_sight import folders_of_run

DEFAULT = Path("rama-obo-out")  # where `suggest` writes unless it is told otherwise
_COPY_NUMBER = re.compile(r" ?\(\d+\)$")  # which a browser adds to the name of a second download


def load_review(
    ontology: object,
    path: str | os.PathLike[str],
    *,
    folder: str | os.PathLike[str] | None = None,
    reference: object = None,
) -> Result:
    """Read an edited review file. `folder` is where `suggest` wrote; by default it is looked for.

    `reference` is needed only for a parent that was typed in, and that `suggest` did not meet.
    """
    lines = list(read_lines(path))
    home = Path(folder or _folder_of(Path(path), run_of(lines)))
    results = stored.load(home / stored.NAME)
    references = References(load_ontology(ontology), load_references(reference))
    decider = Decider(references.ontology, list(map(_without_advice, results.entries)), references)
    file = ReviewFile(path, lines, decider, results.run)
    for problem in [*file.check_unknown(), *_newer_downloads(Path(path))]:
        warn(problem)
    said = {**file.deleted(), **{key: file.decision(key) for key in file.terms}}
    changes = {key: decision for key, decision in said.items() if decision != decider.entries[key].decision}
    is_unfiled = bool(changes) and Path(path).resolve() != (home / review.NAME).resolve()
    digests = frozenset([record.digest_of(Path(path))])
    origin = Origin(home, digests, is_edited=bool(changes), is_unfiled=is_unfiled, is_partial=True)
    return Result(decider.ontology, decided(decider, changes, file.places), results.rough, origin, references)


def _without_advice(entry: Suggestion) -> Suggestion:
    """Once there is a review, only the notes on what stands in a term's way still matter."""
    return replace(entry, notes=tuple(dict.fromkeys([*entry.holds, *map(str, entry.matches), *entry.obstacles])))


def _folder_of(path: Path, run: str) -> Path:
    """The file's own folder, or for a download the one that its run wrote."""
    if (path.parent / stored.NAME).exists():
        return path.parent
    found = folders_of_run(run, path.parent)
    if (DEFAULT in found or not found) and (DEFAULT / stored.NAME).exists():
        return DEFAULT
    if len(found) > 1:
        raise RamaError(f"{path}: belongs to {' and '.join(map(str, found))} alike; name one with -o")
    return found[0] if found else path.parent


def _newer_downloads(path: Path) -> list[str]:
    name = _COPY_NUMBER.sub("", path.stem)
    copies = [each for each in path.parent.glob(f"*){path.suffix}") if _COPY_NUMBER.sub("", each.stem) == name]
    newest = max([path, *copies], key=lambda each: each.stat().st_mtime)
    return [] if newest == path else [f"{path} is read, though {newest.name} beside it is newer"]
