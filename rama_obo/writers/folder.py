"""The output folder: which files it gets, and that nothing a curator made is lost in writing them."""

import io
import os
import zipfile
from collections.abc import Callable, Collection, Iterable, Mapping
from pathlib import Path
from typing import Protocol

from rama_obo.errors import RamaError, warn
from rama_obo.ontology import Ontology
from rama_obo.plumbing import plugins
from rama_obo.plumbing.atomic import write_files
from rama_obo.values.patch import Patch
from rama_obo.values.suggestions import Suggestions, lasting_ids
from rama_obo.writers import catalog, decisions, kgcl, markdown, obo, owl, record, review, stored, template, unrecorded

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
REVIEWS = (review.NAME, decisions.NAME)  # which may hold a curator's decisions

Contents = Mapping[str, str | bytes | None]  # by file name; None removes what an earlier run left


class Writer(Protocol):
    """A plug-in in the entry-point group `rama_obo.writers`. It is registered under the name of its file."""

    def __call__(self, result: Suggestions, /) -> str | bytes | None: ...


def write_all(result: Suggestions, path: Path, *, overwrite: bool = False) -> list[Path]:
    from rama_obo.writers import report

    folder = Folder(path)
    reviews = {decisions.NAME: decisions.render(result), review.NAME: review.render(result)}
    known = result.origin.digests.union(record.digest(text.encode()) for text in reviews.values())
    kept = [each.name for each in folder.reviewed() if record.digest_of(each) in known]
    folder.check(files_of(result.ontology), overwrite=overwrite, kept=kept)
    if kept and result.origin.is_partial and not folder.archived:
        folder.archived = "has work of yours that this run could not keep", [*kept, stored.NAME]
    runs, overwrites = dict.fromkeys([*folder.record.runs, result.run]), folder.record.overwrites + overwrite
    folder.record = folder.record._replace(runs=tuple(runs), overwrites=overwrites)
    results = {POSITIONS: review.render_positions(result), REPORT: report.render(result, path, overwrites)}
    return folder.write(result, {**results, stored.NAME: stored.render(result), **reviews, decisions.NAME: None})


def write_patches(result: Suggestions, path: Path, *, overwrite: bool = False) -> list[Path]:
    """Decisions that the folder's review file lacks are noted beside it."""
    folder = Folder(path)
    folder.check(files_of(result.ontology), overwrite=overwrite, results=False)
    is_noted = result.origin.is_unfiled and (path / stored.NAME).exists()
    return folder.write(result, {decisions.NAME: decisions.render(result)} if is_noted else {})


def files_of(ontology: Ontology) -> list[Path | None]:
    return [ontology.source.path, *ontology.source.imported_files]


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
            if name in (*self.patches, *RESULTS, *REVIEWS, record.NAME, catalog.NAME) or Path(name).name != name:
                raise RamaError(f"the writer plug-in {name} must be registered under a file name of its own")
        self.patches += self.plugins
        found = record.read(path)
        self.record = found or unrecorded.infer_record(path, self.patches, RESULTS)
        # Why the next write first packs some files into an archive, and which.
        self.archived: tuple[str, list[str]] | None = None
        if not found and self.record.files:
            self.archived = "had no record of what rama-obo wrote", list(self.record.files)

    def reviewed(self) -> list[Path]:
        """The files that may hold a curator's decisions."""
        names = (name for name in REVIEWS if name in self.record.files and not self._is_as_written(name))
        return [self.path / name for name in names if (self.path / name).is_file()]

    def check(
        self,
        inputs: Iterable[Path | None],
        *,
        overwrite: bool = False,
        results: bool = True,
        kept: Collection[str] = (),
    ) -> None:
        """Refuse what writing would harm. `overwrite` discards edits, but never an input or a file of the user's.

        `kept` names the files whose decisions are carried over.
        """
        sources = [path for path in inputs if path and path.exists()]
        names = [*(RESULTS if results else ()), *self.patches, decisions.NAME]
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
            if output.name in REVIEWS:
                if results and output.name not in kept and not self._is_as_written(output.name):
                    raise RamaError(
                        f"{output} has been edited, and this run lacks its decisions: run `suggest` again with this "
                        "folder to keep them, or discard them with --overwrite"
                    )
            elif not self._is_as_written(output.name):
                elsewhere, also = (", choose another folder with -o", " and all decisions") if results else ("", "")
                raise RamaError(
                    f"{output} has been edited: move it{elsewhere}, or discard the edits{also} with --overwrite"
                )

    def write(self, result: Suggestions, results: Contents) -> list[Path]:
        """Write the patches and then `results`, after `check`."""
        contents = {**self._patches(result), **self._catalog(result.ontology), **results}
        files = {name: c.encode() if isinstance(c, str) else c for name, c in contents.items() if c is not None}
        digests = {name: digest for name, digest in self.record.files.items() if name not in contents}
        digests |= {name: record.digest(content) for name, content in files.items()}
        decided = REVIEWS if any(entry.decision for entry in result) else [decisions.NAME]
        digests |= {name: record.EDITED for name in decided if name in files}
        ids = {**self.record.ids, **lasting_ids(result)}
        first = {record.NAME: self.record._replace(files=digests, ids=ids).render()}
        if self.archived:
            self._archive(*self.archived)
        # Outdated files go before the record changes, and new ones come after it, so the record is true after a kill.
        # The review file goes first and comes back last, unless it holds decisions: then it stays until it is replaced.
        staying = {each.name for each in self.reviewed()}.intersection(files)
        outdated = [n for n in reversed(contents) if n == review.NAME or digests.get(n) != self.record.files.get(n)]
        outdated = [name for name in outdated if name not in staying]
        write_files(
            {self.path / n: content for n, content in (first | files).items()}, map(self.path.joinpath, outdated)
        )
        return [self.path / name for name in files]

    def _archive(self, reason: str, names: Iterable[str]) -> None:
        content = io.BytesIO()
        with zipfile.ZipFile(content, "w") as packed:
            for name in names:
                packed.writestr(zipfile.ZipInfo(name), (self.path / name).read_bytes())
        name = f"earlier-{record.digest(content.getvalue())[:8]}.zip"
        write_files({self.path / name: content.getvalue()})
        warn(f"{self.path} {reason}, so its earlier files are in {name}")

    def _is_as_written(self, name: str) -> bool:
        path = self.path / name
        return path.is_file() and record.digest_of(path) == self.record.files.get(name)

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
