"""Each ontology reader, beside the libraries that read the same file. ROBOT makes the syntaxes that are missing."""

import contextlib
import io
import subprocess

import owlready2
import pronto

from benchmarks.common import BENCH
from benchmarks.steps.timing import shown, timed
from rama_obo import load_ontology

ONTOLOGIES = [BENCH.parent / "ontologies" / name for name in ("DO_cancer_slim.owl", "envo.obo")]  # with no imports


def load_pronto(path):
    return pronto.Ontology(str(path), import_depth=0, encoding="utf-8")


def load_owlready2(path):
    """This only stores triples: classes are made on demand. From 8 MB on, a second process does the parsing."""
    return owlready2.World().get_ontology(path.as_uri()).load()


PEERS = {"pronto": load_pronto, "owlready2": load_owlready2}
SYNTAXES = {
    "obo": ("OBO", ["pronto"]),
    "owl": ("RDF/XML", ["pronto", "owlready2"]),
    "owx": ("OWL/XML", ["owlready2"]),
    "json": ("OBO Graphs", ["pronto"]),
    "ofn": ("Functional", []),
    "omn": ("Manchester", []),
    "ttl": ("Turtle", []),
}


def table(scratch):
    rows = [row(path, syntax) for source in ONTOLOGIES for syntax, path in in_every_syntax(source, scratch).items()]
    return ["Ontology", "Syntax", "MB", "rama-obo, ms", *(f"{peer}, ms" for peer in PEERS)], rows


def in_every_syntax(source, folder):
    """The files that lie beside the source under its name are used as they are."""
    files = {syntax: source.with_suffix(f".{syntax}") for syntax in SYNTAXES}
    missing = {syntax: folder / path.name for syntax, path in files.items() if not path.exists()}
    steps = [word for path in missing.values() for word in ("convert", "--check", "false", "-o", path)]
    subprocess.run(["robot", "merge", "-i", source, *steps], check=True, capture_output=True)
    return files | missing


def row(path, syntax):
    name, peers = SYNTAXES[syntax]
    ours = timed(load_ontology, path)[1]
    cells = [compared(load, path, ours) if peer in peers else None for peer, load in PEERS.items()]
    return [path.stem, name, f"{path.stat().st_size / 1e6:.1f}", shown(ours), *cells]


def compared(load, path, ours):
    try:
        with contextlib.redirect_stderr(io.StringIO()):
            theirs = timed(load, path)[1]
    except Exception:
        return "fails"
    return f"{shown(theirs)} ({theirs / ours:.1f}x)"
