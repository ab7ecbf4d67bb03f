"""The output folder: which files it gets, and that nothing a curator made is lost in writing them."""

import os
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Protocol

from rama_obo.errors import RamaError
from rama_obo.plumbing import plugins
from rama_obo.plumbing.atomic import write_files
from rama_obo.values.patch import Patch
from rama_obo.values.suggestions import Suggestions
from rama_obo.writers import kgcl, markdown, obo, owl, review, stored, template

REVIEW = "suggestions.tsv"
POSITIONS = "positions.tsv"
REPORT = "report.html"
MARKDOWN = "suggestions.md"
PATCHES: dict[str, Callable[[Patch], str | None]] = {
    "patch.tsv": template.render,
    "patch.owl": owl.render,
    "remove.owl": owl.render_removals,
    "patch.obo": obo.render,
    "patch.kgcl": kgcl.render_for_oak,
    "patch.kgcl.json": kgcl.render_json,
    "patch.kgcl-java.txt": kgcl.render_for_robot,
}
OWN_NAMES = (*PATCHES, MARKDOWN, POSITIONS, REPORT, stored.NAME, REVIEW)

Contents = Mapping[str, str | bytes | None]  # by file name; None removes what an earlier run left


class Writer(Protocol):
    """A plug-in in the entry-point group `rama_obo.writers`. It is registered under the name of its file."""

    def __call__(self, result: Suggestions, /) -> str | bytes | None: ...


def write_all(result: Suggestions, folder: Path, *, overwrite: bool = False) -> list[Path]:
    from rama_obo.writers import report

    check_writable(folder, [result.ontology.source.path], overwrite=overwrite)
    sheet = review.render(result)
    own = {POSITIONS: review.render_positions(result), REPORT: report.render(result)}
    return _write(folder, {**_patches(result), **own, stored.NAME: stored.render(result, sheet), REVIEW: sheet})


def write_patches(result: Suggestions, folder: Path) -> list[Path]:
    _protect(folder, [result.ontology.source.path])
    return _write(folder, _patches(result))


def check_writable(folder: Path, inputs: Iterable[Path | None], *, overwrite: bool = False) -> None:
    """Refuse now what would be refused after the slow work."""
    nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        raise RamaError(f"{folder}: cannot write there: {nearest} is {'read-only' if nearest.is_dir() else 'a file'}")
    _protect(folder, inputs)
    if not overwrite and (folder / REVIEW).exists() and not stored.is_as_written(folder / REVIEW):
        raise RamaError(
            f"{folder / REVIEW} has been edited: run `rama-obo patch` on it, choose another folder with -o, "
            "or discard the edits with --overwrite"
        )


def _protect(folder: Path, inputs: Iterable[Path | None]) -> None:
    sources = [path for path in inputs if path and path.exists()]
    for output in (folder / name for name in OWN_NAMES):
        if output.is_dir():
            raise RamaError(f"{output} is a folder, and a file of that name must be written")
        if output.exists() and any(map(output.samefile, sources)):
            raise RamaError(f"{output} is an input, and would be overwritten; choose another folder with -o")


def _patches(result: Suggestions) -> Contents:
    files: dict[str, str | bytes | None] = {name: render(result.patch) for name, render in PATCHES.items()}
    writers: dict[str, Writer] = plugins.installed(plugins.WRITERS)
    for name, writer in writers.items():
        if name in OWN_NAMES or Path(name).name != name:
            raise RamaError(f"the writer plug-in {name} must be registered under a file name of its own")
        try:
            files[name] = writer(result)
        except Exception as error:
            raise RamaError(f"the writer plug-in {name} failed: {error}") from error
    return {**files, MARKDOWN: markdown.render(result)}


def _write(folder: Path, contents: Contents) -> list[Path]:
    files = {
        folder / name: content.encode() if isinstance(content, str) else content
        for name, content in contents.items()
        if content is not None
    }
    # The review file goes first and comes back last, so that a kill never leaves it beside another run's results.
    write_files(files, remove=[folder / name for name in contents if name == REVIEW or contents[name] is None])
    return list(files)
