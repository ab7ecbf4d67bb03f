"""Time each ontology reader beside the libraries that read the same file, and print a Markdown table.

    python benchmarks/readers.py [ONTOLOGY ...]

ROBOT converts each ontology to every syntax. Times are milliseconds of processor time, the best of five loads.
"""

import contextlib
import gc
import io
import subprocess
import sys
import tempfile
import time
import warnings
from pathlib import Path

import owlready2
import pronto

from rama_obo.readers import load_ontology
from rama_obo.readers.vocabulary import PROPERTIES

ONTOLOGIES = Path(__file__).parents[2] / "shared" / "ontologies"
DEFAULTS = [ONTOLOGIES / "DO_cancer_slim.owl", ONTOLOGIES / "envo.obo"]
REPEATS = 5
TEXT_PROPERTIES = [*PROPERTIES["definition"], *PROPERTIES["exact_synonym"], *PROPERTIES["synonym"]]


def load_pronto(path):
    with path.open("rb") as file:
        return len(pronto.Ontology(file, import_depth=0, encoding="utf-8").terms())


def load_owlready2(path):
    ontology = owlready2.World().get_ontology("http://example.org/benchmark")
    with path.open("rb") as file:
        ontology.graph.parse(file)  # unlike load(), this fetches no import
    return ontology


def list_owlready2(path):
    """owlready2 loads bare triples, and makes classes only when asked. This asks for what rama-obo reads."""
    ontology = load_owlready2(path)
    properties = [found for iri in TEXT_PROPERTIES if (found := ontology.world[iri])]
    return [(term.label, term.is_a, term.equivalent_to, [p[term] for p in properties]) for term in ontology.classes()]


PEERS = {"pronto": load_pronto, "owlready2": list_owlready2, "owlready2, triples only": load_owlready2}
# Neither library reads functional syntax, Manchester or Turtle.
SYNTAXES = {
    "obo": ("OBO", ["pronto"]),
    "owl": ("RDF/XML", [*PEERS]),
    "owx": ("OWL/XML", ["owlready2", "owlready2, triples only"]),
    "json": ("OBO Graphs", ["pronto"]),
    "ofn": ("Functional", []),
    "omn": ("Manchester", []),
    "ttl": ("Turtle", []),
}


def milliseconds(load, path):
    times = []
    for _ in range(REPEATS):
        gc.collect()
        start = time.process_time()
        load(path)
        times.append(time.process_time() - start)
    return 1000 * min(times)


def in_every_syntax(source, folder):
    """The files that lie beside the source under its name are used as they are."""
    files = {syntax: source.with_suffix(f".{syntax}") for syntax in SYNTAXES}
    missing = {syntax: folder / path.name for syntax, path in files.items() if not path.exists()}
    steps = [word for path in missing.values() for word in ("convert", "--check", "false", "-o", path)]
    subprocess.run(["robot", "merge", "-i", source, *steps], check=True, capture_output=True)
    return files | missing


def compared(peer, path, ours):
    try:
        with contextlib.redirect_stderr(io.StringIO()):
            theirs = milliseconds(PEERS[peer], path)
    except Exception:
        return "fails"
    return f"{theirs:.0f} ({theirs / ours:.1f}x)"


def row(path, syntax):
    name, peers = SYNTAXES[syntax]
    ours = milliseconds(load_ontology, path)
    cells = [compared(peer, path, ours) if peer in peers else "" for peer in PEERS]
    return [path.stem, name, f"{path.stat().st_size / 1e6:.1f}", f"{ours:.0f}", *cells]


def main():
    warnings.simplefilter("ignore")
    print("| Ontology | Syntax | MB | rama-obo |", " | ".join(PEERS), "|")
    print("|---|---|--:|--:|--:|--:|--:|")
    for source in map(Path, sys.argv[1:] or DEFAULTS):
        with tempfile.TemporaryDirectory() as folder:
            for syntax, path in in_every_syntax(source, Path(folder)).items():
                print("|", " | ".join(row(path, syntax)), "|", flush=True)


if __name__ == "__main__":
    main()
