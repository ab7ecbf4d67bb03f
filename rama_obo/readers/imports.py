"""Follow an ontology's imports to local files, through catalog-v001.xml and never through the network."""

import os
import re
from collections.abc import Callable
from pathlib import Path
from urllib.parse import unquote, urljoin

from rama_obo.identifiers import is_iri
from rama_obo.ontology import Source
from rama_obo.readers.document import Document
from rama_obo.readers.syntaxes import LFS_POINTER, parse
from rama_obo.readers.vocabulary import XML_BASE
from rama_obo.readers.xml_reader import XmlReader

Fetch = Callable[[Path], bytes | None]  # a file's content, or None where there is no such file

CATALOG = "catalog-v001.xml"


def read_with_imports(main: Document, path: Path, fetch: Fetch) -> tuple[list[Document], Source]:
    """`main`, and then every document that it imports, directly or not, once each; and where they came from."""
    source = main.source()._replace(path=path)
    if not main.imports:
        return [main], source
    path = _absolute(path)
    catalog = _Catalog(path.with_name(CATALOG), fetch)
    found, seen = [(main, path)], {main.iri, path}
    missing, files = [], []
    for document, location in found:  # grows meanwhile
        for iri in document.imports:
            target = catalog.locate(iri) or _local_path(iri, location.parent)
            if iri in seen or target in seen:
                continue
            seen.add(target or iri)
            content = fetch(target) if target else None
            if target and content is not None:
                files.append(target)
                if not content.startswith(LFS_POINTER):
                    found.append((parse(content, target), target))
                    continue
            missing.append(iri)
            main.note(
                f"imports were left out, as {_why_missing(target, content)}", f"{iri} ({target})" if target else iri
            )
    source = source._replace(missing_imports=tuple(missing), imported_files=tuple(files), catalog=catalog.path)
    return [document for document, _ in found], source


def _why_missing(target: Path | None, content: bytes | None) -> str:
    if not target:
        return f"no {CATALOG} beside it maps them to files"
    return "their files are missing" if content is None else "their files are Git LFS pointers (run `git lfs pull`)"


class _Catalog(XmlReader):
    """The `uri` and `rewriteURI` entries of an OASIS XML catalog."""

    def __init__(self, path: Path, fetch: Fetch) -> None:
        super().__init__(Document(str(path)))
        self.path: Path | None = None  # where there is one
        self._folder = path.parent
        self._exact: dict[str, str] = {}
        self._rewrites: dict[str, str] = {}
        self._bases = [path.as_uri()]
        if content := fetch(path):
            self.path = path
            self.read(content)

    def enter(self, name: str, attributes: dict[str, str]) -> None:
        base = urljoin(self._bases[-1], attributes.get(XML_BASE, ""))
        self._bases.append(base)
        if "name" in attributes and "uri" in attributes:
            self._exact.setdefault(attributes["name"], urljoin(base, attributes["uri"]))
        elif "uriStartString" in attributes and "rewritePrefix" in attributes:
            self._rewrites.setdefault(attributes["uriStartString"], urljoin(base, attributes["rewritePrefix"]))

    def leave(self, name: str) -> None:
        self._bases.pop()

    def locate(self, iri: str) -> Path | None:
        start = max(filter(iri.startswith, self._rewrites), key=len, default=None)
        target = self._exact.get(iri) or (start and self._rewrites[start] + iri.removeprefix(start))
        return _local_path(target, self._folder) if target else None


def _local_path(reference: str, folder: Path) -> Path | None:
    """OBO files may import by path, and any file by a file: IRI."""
    if reference.startswith("file:"):
        from urllib.request import url2pathname

        return _absolute(folder / url2pathname(re.sub("^file:(//[^/]*)?", "", reference)))
    return None if is_iri(reference) else _absolute(folder / unquote(reference))


def _absolute(path: Path) -> Path:
    """Without `..`, and without asking the disk, where `fetch` may not be looking."""
    return Path(os.path.normpath(path.absolute()))
