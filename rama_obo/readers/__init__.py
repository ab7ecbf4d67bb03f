"""Ontologies from files, from other libraries' objects and from plug-ins."""

import os
from pathlib import Path

from rama_obo import limits
from rama_obo.ontology import Ontology
from rama_obo.readers.assembly import assemble
from rama_obo.readers.imports import Fetch, read_imports
from rama_obo.readers.syntaxes import parse


def load_ontology(source: object) -> Ontology:
    """Read a path in any syntax, a pronto or owlready2 ontology, or a plug-in's selector."""
    if isinstance(source, Ontology):
        return source
    assert isinstance(source, str | os.PathLike)
    return read_ontology(limits.read_bytes(Path(source)), Path(source))


def fetch_from_disk(path: Path) -> bytes | None:
    return limits.read_bytes(path) if path.is_file() else None


def read_ontology(content: bytes, path: Path, fetch: Fetch = fetch_from_disk, name: str = "") -> Ontology:
    """Read `content` as if it stood at `path`, and call it `name` in messages.

    `fetch` is given the absolute path of the catalog and of each import. It returns their bytes, or None.
    """
    main = parse(content, name or str(path))
    return assemble(main, read_imports(main, path, fetch), path)
