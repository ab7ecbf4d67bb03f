"""Tell a file's syntax from its content, and hand it to the module that reads it."""

import importlib
import io
import re
from pathlib import Path

from rama_obo.plumbing import limits
from rama_obo.readers.document import Document

LFS_POINTER = b"version https://git-lfs"

_SPACE = rb"(?:\s|[#!][^\r\n]*[\r\n])*"  # and comments
_XML_PROLOG = rb"(?:\s|<\?[^>]*>|<!--(?:[^-]|-(?!->))*-->|<!DOCTYPE[^>\[]*(?:\[[^\]]*\]\s*)?>)*"
_HEAD_BYTES = 2**16

# How each syntax starts, tried in this order: ROBOT's name for it, the pattern, and the function that reads it.
_SYNTAXES = [
    ("ofn", _SPACE + rb"(?:Prefix|Ontology)\s*\(", "functional.read"),
    ("omn", _SPACE + rb"(?:Prefix|Ontology|Class):", "manchester.read"),
    ("ttl", _SPACE + rb"(?:@prefix|@base|(?i:prefix|base)\s|_:\w|<[^\s>]*>\s*(?:<\w+:/|a\s))", "rdf.read_turtle"),
    ("owx", _XML_PROLOG + rb"<(?:\w+:)?Ontology\s(?![^>]*:about=)", "owl_xml.read"),
    ("owl", _XML_PROLOG + rb"<(?:\w+:)?RDF\s", "rdf.read_xml"),
    ("json", rb"\s*\{", "obo_graphs.read"),
    ("obo", _SPACE + rb"(?:\[(?:Term|Typedef|Instance)\]|[a-z][\w-]*:)", "obo.read"),
]
_MISTAKES = [
    (rb"\s*\Z", "the file is empty"),
    (rb"(?i)" + _XML_PROLOG + rb"<(?:html|head|body)\b", "this is an HTML page, not an ontology; get the raw file"),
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
    head = content[:_HEAD_BYTES].removeprefix(b"\xef\xbb\xbf")
    for syntax, start, reader in _SYNTAXES:
        if re.match(start, head):
            document.syntax = syntax
            module, function = reader.split(".")
            getattr(importlib.import_module(f"{__package__}.{module}"), function)(content, document)
            return document
    raise document.error(0, next((problem for start, problem in _MISTAKES if re.match(start, head)), _UNKNOWN))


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
