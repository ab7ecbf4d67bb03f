"""Ontologies from files, from other libraries' objects and from plug-ins."""

import gc
import os
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Protocol

from rama_obo.errors import RamaError, RamaWarning
from rama_obo.ontology import Ontology
from rama_obo.plumbing import limits, plugins
from rama_obo.readers import in_memory
from rama_obo.readers.assembly import assemble
from rama_obo.readers.document import Document
from rama_obo.readers.imports import Fetch, read_with_imports
from rama_obo.readers.syntaxes import parse

__all__ = ["Document", "Fetch", "Reader", "fetch_from_disk", "load_ontology", "read_ontology"]


class Reader(Protocol):
    """A plug-in in the entry-point group `rama_obo.readers`. Registered as `name`, it reads `name:selector`.

    It returns a `Document` that it filled in, or anything else that `load_ontology` takes.
    """

    def __call__(self, selector: str, /) -> object: ...


def load_ontology(source: object) -> Ontology:
    """Read a path in any syntax, a pronto or owlready2 ontology, or a plug-in's `name:selector`."""
    if isinstance(source, Ontology):
        return source
    if isinstance(source, Document):
        return assemble([source])
    if isinstance(source, str | os.PathLike):
        return _load_named(os.fspath(source))
    for library, read in (("pronto", in_memory.read_pronto), ("owlready2", in_memory.read_owlready2)):
        if library in sys.modules and isinstance(source, sys.modules[library].Ontology):
            return assemble(read(source))
    raise RamaError(f"an ontology is a path, or a pronto or owlready2 ontology, not a {type(source).__name__}")


def load_references(sources: object) -> tuple[Ontology, ...]:
    """One ontology or a list of them. What is amiss in another's ontology is not worth a warning."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", RamaWarning)
        several = sources if isinstance(sources, list | tuple) else [sources]
        return tuple(load_ontology(source) for source in several if source is not None)


def fetch_from_disk(path: Path) -> bytes | None:
    return limits.read_bytes(path) if os.path.isfile(path) else None  # noqa: PTH113 (Path raises on a name too long)


def read_ontology(content: bytes, path: Path, fetch: Fetch = fetch_from_disk, name: str = "") -> Ontology:
    """Read `content` as if it stood at `path`, and call it `name` in messages.

    `fetch` is given the absolute path of the catalog and of each import. It returns their bytes, or None.
    """
    with _no_garbage_collection():
        return assemble(*read_with_imports(parse(content, path, name), path, fetch))


def _load_named(name: str) -> Ontology:
    scheme, colon, selector = name.partition(":")
    if colon and scheme.isidentifier() and len(scheme) > 1 and not os.path.lexists(name):
        readers: dict[str, Reader] = plugins.installed(plugins.READERS)
        if scheme in readers:
            return load_ontology(readers[scheme](selector))
        if scheme in ("http", "https", "ftp"):
            raise RamaError(f"{name}: rama-obo does not download ontologies; give a local copy")
        known = ", ".join(readers) or "none"
        raise RamaError(f"{name}: no such file, and no reader plug-in is named {scheme} (installed: {known})")
    return read_ontology(limits.read_bytes(Path(name)), Path(name))


@contextmanager
def _no_garbage_collection() -> Iterator[None]:
    """Reading makes many small objects and no garbage, so looking for it only costs time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
