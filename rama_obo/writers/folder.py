"""The output folder: which files it gets, and that nothing a curator made is lost in writing them."""

import contextlib
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Protocol

from rama_obo.errors import RamaError, warn
from rama_obo.ontology import Ontology
from rama_obo.plumbing import plugins
from rama_obo.plumbing.atomic import write_files
from rama_obo.values.patch import Patch
from rama_obo.values.suggestions import Suggestions, lasting_ids
from rama_obo.writers import catalog, kgcl, markdown, obo, owl, record, review, stored, template, unrecorded

POSITIONS = "positions.tsv"
REPORT = "report.html"
PATCHES: dict[str, Callable[[Patch], str | None]] = {
    template.NAME: template.render,
    "patch.owl": owl.render,
    "remove.owl": owl.render_removals,
    "patch.obo": obo.render,
    "patch.kgcl": kgcl.render_for_oak,
    kgcl.JSON_NAME: kgcl.render_json,
    "patch.kgcl-java.txt": kgcl.render_for_robot,
}
RESULTS = (review.NAME, stored.NAME, REPORT, POSITIONS)  # which only `suggest` writes

Contents = Mapping[str, str | bytes | None]  # by file name; None removes what an earlier run left


class Writer(Protocol):
    """A plug-in in the entry-point group `rama_obo.writers`. It is registered under the name of its file."""

    def __call__(self, result: Suggestions, /) -> str | bytes | None: ...


def write_all(result: Suggestions, path: Path, *, overwrite: bool = False) -> list[Path]:
    from rama_obo.writers import report

    folder = Folder(path)
    folder.check(files_of(result.ontology), overwrite=overwrite)
    results = {POSITIONS: review.render_positions(result), REPORT: report.render(result)}
    results |= {stored.NAME: stored.render(result), review.NAME: review.render(result)}
    return folder.write(result, results)


def write_patches(result: Suggestions, path: Path, *, overwrite: bool = False) -> list[Path]:
    folder = Folder(path)
    folder.check(files_of(result.ontology), overwrite=overwrite, results=False)
    return folder.write(result, {})


def files_of(ontology: Ontology) -> list[Path | None]:
    return [ontology.source.path, *ontology.source.imported_files]


def ids_in_sight(path: Path) -> Iterator[tuple[str, str]]:
    """(ID, label) for the batches in a folder, the one around it and the working one, or directly within these."""
    roots = {path.resolve(), path.resolve().parent, Path.cwd()}
    folders = set(roots)
    for root in roots:
        with contextlib.suppress(OSError):
            folders.update(root.iterdir())
    for each in sorted(folders):
        with contextlib.suppress(OSError, RamaError):  # most are no batch
            found = record.read(each)
            yield from (found.ids if found else lasting_ids(stored.load(each / stored.NAME).entries)).items()


class Folder:
    """A file is replaced or removed only if the folder's record shows that rama-obo wrote it as it stands."""

    def __init__(self, path: Path) -> None:
        nearest = next(each for each in (path, *path.absolute().parents) if each.exists())
        if not nearest.is_dir() or not os.access(nearest, os.W_OK):
            raise RamaError(f"{path}: cannot write there: {nearest} is {'read-only' if nearest.is_dir() else 'a file'}")
        self.path = path
        self.plugins: dict[str, Writer] = plugins.installed(plugins.WRITERS)
        self.patches = [*PATCHES, markdown.NAME]
        for name in self.plugins:
            if name in (*self.patches, *RESULTS, record.NAME, catalog.NAME) or Path(name).name != name:
                raise RamaError(f"the writer plug-in {name} must be registered under a file name of its own")
        self.patches += self.plugins
        found = record.read(path)
        self.record = found or unrecorded.infer_record(path, self.patches, RESULTS)
        self.needs_archive = not found and bool(self.record.files)

    def check(self, inputs: Iterable[Path | None], *, overwrite: bool = False, results: bool = True) -> None:
        """Refuse what writing would harm. `overwrite` discards edits, but never an input or a file of the user's."""
        sources = [path for path in inputs if path and path.exists()]
        names = [*(RESULTS if results else ()), *self.patches]
        outputs = [self.path / name for name in names if os.path.lexists(self.path / name)]
        for output in outputs:
            if output.is_dir():
                raise RamaError(f"{output} is a folder, and a file of that name must be written")
            if output.exists() and any(map(output.samefile, sources)):
                raise RamaError(f"{output} is an input, and would be overwritten; choose another folder with -o")
            if output.name not in self.record.files:
                raise RamaError(
                    f"{output} was not written by rama-obo, which needs that name; "
                    "move the file, or choose another folder with -o"
                )
        for output in () if overwrite else outputs:
            if not self._is_as_written(output.name):
                advice = "run `rama-obo patch` on it" if output.name == review.NAME else "move it"
                elsewhere = ", choose another folder with -o" if results else ""
                raise RamaError(f"{output} has been edited: {advice}{elsewhere}, or discard the edits with --overwrite")

    def write(self, result: Suggestions, results: Contents) -> list[Path]:
        """Write the patches and then `results`, after `check`."""
        contents = {**self._patches(result), **self._catalog(result.ontology), **results}
        files = {name: c.encode() if isinstance(c, str) else c for name, c in contents.items() if c is not None}
        digests = {name: digest for name, digest in self.record.files.items() if name not in contents}
        digests |= {name: record.digest(content) for name, content in files.items()}
        first = {record.NAME: record.Record(digests, {**self.record.ids, **lasting_ids(result)}).render()}
        if self.needs_archive:
            name, packed = unrecorded.archive(self.path, self.record)
            write_files({self.path / name: packed})
            warn(f"{self.path} had no record of what rama-obo wrote, so its files are kept in {name}")
        # Outdated files go before the record changes, and new ones come after it, so the record is true after a kill.
        # The review file goes first and comes back last, and so never stands beside another run's results.
        outdated = [n for n in reversed(contents) if n == review.NAME or digests.get(n) != self.record.files.get(n)]
        write_files(
            {self.path / n: content for n, content in (first | files).items()}, map(self.path.joinpath, outdated)
        )
        return [self.path / name for name in files]

    def _is_as_written(self, name: str) -> bool:
        path = self.path / name
        return path.is_file() and record.digest(path.read_bytes()) == self.record.files.get(name)

    def _patches(self, result: Suggestions) -> Contents:
        files: dict[str, str | bytes | None] = {name: render(result.patch) for name, render in PATCHES.items()}
        for name, writer in self.plugins.items():
            try:
                files[name] = writer(result)
            except Exception as error:
                raise RamaError(f"the writer plug-in {name} failed: {error}") from error
        return {**files, markdown.NAME: markdown.render(result)}

    def _catalog(self, ontology: Ontology) -> Contents:
        """One that the user keeps in the folder stays, as does one through which the ontology was read."""
        path, source = self.path / catalog.NAME, ontology.source.catalog
        if os.path.lexists(path) and (not self._is_as_written(catalog.NAME) or (source and path.samefile(source))):
            return {}
        return {catalog.NAME: catalog.render(source, self.path) if source else None}
