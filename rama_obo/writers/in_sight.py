"""The output folders that can be seen from a place."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from rama_obo.errors import RamaError
from rama_obo.values.suggestions import lasting_ids
from rama_obo.writers import record, stored


def ids_in_sight(path: Path) -> Iterator[tuple[str, str]]:
    """(ID, label) for the batches in a folder, the one around it and the working one, or directly within these."""
    for each in sorted({each for root in _roots(path) for each in _with_children(root)}):
        with contextlib.suppress(OSError, RamaError):  # most are no batch
            found = record.read(each)
            yield from (found.ids if found else lasting_ids(stored.load(each / stored.NAME).entries)).items()


def folders_of_run(run: str, near: Path) -> list[Path]:
    """The nearest folders in sight that a run has written."""
    for root in _roots(near):
        found = []
        for each in _with_children(root):
            with contextlib.suppress(OSError, RamaError):
                if (written := record.read(each)) and run in written.runs:
                    found.append(each.relative_to(root) if root == Path.cwd() else each)
        if found:
            return found
    return []


def _roots(path: Path) -> list[Path]:
    return [Path.cwd(), path.resolve(), path.resolve().parent]


def _with_children(root: Path) -> list[Path]:
    try:
        return [root, *sorted(root.iterdir())]
    except OSError:
        return [root]
