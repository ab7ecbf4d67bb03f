"""Tell a file's syntax from its content, and hand it to the module that reads it."""

import codecs
import importlib
import io
import re
from pathlib import Path

from rama_obo.identifiers import RDF
from rama_obo.plumbing import limits
from rama_obo.readers.document import Document
from rama_obo.readers.xml_reader import root_of

LFS_POINTER = b"version https://git-lfs"

_COMMENT_OR_BLANKS = re.compile(rb"[#!][^\r\n]*\s*|\s+")
_HEAD_BYTES = 2**16

# How each syntax starts after any comments, tried in this order: ROBOT's name for it, and the pattern.
_STARTS = [
    ("ofn", rb"(?:Prefix|Ontology)\s*\("),
    ("omn", rb"(?:Prefix|Ontology|Class):"),
    ("ttl", rb"@prefix|@base|(?i:prefix|base)\s|_:\w|<[^\s>]*>\s*(?:<\w+:/|a\s)"),
    ("json", rb"\{"),
    ("obo", rb"\[(?:Term|Typedef|Instance)\]|[a-z][\w-]*:"),
]
_MODULES = {
    "ofn": "functional",
    "omn": "manchester",
    "ttl": "turtle",
    "json": "obo_graphs",
    "obo": "obo",
    "owx": "owl_xml",
    "owl": "rdf_xml",
}
_HTML = rb"(?i)(?:\s|<\?[^>]*>|<!--(?:[^-]|-(?!->))*-->)*<(?:!doctype\s+html|html|head|body)\b"
_MISTAKES = [
    (rb"\Z", "the file is empty"),
    (_HTML, "this is an HTML page, not an ontology; get the raw file"),
    (LFS_POINTER, "this is a Git LFS pointer, not an ontology; run `git lfs pull`"),
    (rb"PK\x03\x04", "this is a zip archive or a workbook, not an ontology"),
    (rb"\xff\xfe|\xfe\xff", "this is not UTF-8 text; save the file as UTF-8"),
]
_UNKNOWN = "this is no ontology in OBO, RDF/XML, functional, OWL/XML, Manchester, Turtle or OBO Graphs JSON syntax"


def parse(content: bytes, path: Path, name: str = "") -> Document:
    document = Document(name or str(path), path.absolute().as_uri())
    limits.enforce(len(content), limits.MAX_FILE_BYTES, "bytes", document.name)
    if content.startswith(b"\x1f\x8b"):
        content = _gunzip(content, document)
    if (offset := content.find(b"\n<<<<<<< ")) >= 0:
        raise document.error(content.count(b"\n", 0, offset) + 2, "a merge conflict is not resolved")
    document.syntax = _syntax(content, document)
    importlib.import_module(f"{__package__}.{_MODULES[document.syntax]}").read(content, document)
    return document


def _syntax(content: bytes, document: Document) -> str:
    head = _head(content)
    if syntax := next((syntax for syntax, start in _STARTS if re.match(start, head)), ""):
        return syntax
    problem = next((problem for start, problem in _MISTAKES if re.match(start, head)), "")
    if not problem and head.startswith(b"<"):
        name, attributes = root_of(content, document)
        if name.endswith("RDF") or RDF + "about" in attributes:
            return "owl"
        if name.endswith("Ontology"):
            return "owx"
    raise document.error(0, problem or _UNKNOWN)


def _head(content: bytes) -> bytes:
    """What follows the blank lines and comments at the top, however many they are."""
    start = len(codecs.BOM_UTF8) if content.startswith(codecs.BOM_UTF8) else 0
    while match := _COMMENT_OR_BLANKS.match(content, start):
        start = match.end()
    return content[start : start + _HEAD_BYTES]


def _gunzip(content: bytes, document: Document) -> bytes:
    """Measures the result before it holds any of it in memory."""
    import gzip
    import zlib

    limit = limits.expansion_limit(len(content))
    try:
        with gzip.open(io.BytesIO(content)) as stream:
            limits.enforce(stream.seek(limit + 1), limit, "bytes after gunzip", document.name)
        return gzip.decompress(content)
    except (OSError, EOFError, zlib.error) as error:
        raise document.error(0, f"the gzip file is damaged or cut short ({error})") from error
