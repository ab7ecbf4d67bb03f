"""`rama-obo mcp` as the SDK's client sees it. Cold runs start from an empty cache with the encoder downloaded."""

import statistics
import time

from benchmarks.common import BENCH
from benchmarks.steps.timing import shown, side_by_side
from rama_obo import load_ontology
from tests.mcp.client import REPOSITORY, connected

ONTOLOGIES = [REPOSITORY / "examples" / "kitchen.obo", BENCH.parent / "ontologies" / "envo.obo"]
CALLS = 21  # of which the median counts


def table(scratch):
    columns = {}
    for source in ONTOLOGIES:
        path = scratch / source.name
        path.write_bytes(source.read_bytes())
        ontology = load_ontology(path)
        columns[f"{source.stem}, {len(ontology.live):,} terms"] = measure(path, new_terms(ontology))
    return side_by_side("`mcp`, ms", columns)


def new_terms(ontology):
    """Each is asked about once, so that no encoding comes from the cache."""
    defined = [term for term in ontology.live if term.definition][: CALLS + 3]
    return [{"label": f"lesser {t.label}", "definition": f"A lesser {t.label}. {t.definition}"} for t in defined]


def measure(path, terms):
    def start():
        return connected(path, "-o", path.with_suffix(".out"), RAMA_OBO_CACHE=path.with_suffix(".cache"))

    times = {}
    for run in ("cold", "warm"):
        begun = time.perf_counter()
        with start() as agent:
            agent.tools()
            times[f"Start to handshake and list of tools, {run}"] = time.perf_counter() - begun
            agent("suggest_parents", terms=[terms.pop()])
            times[f"Start to first suggestion, {run}"] = time.perf_counter() - begun
            if run == "warm":
                times |= calls(agent, path, terms)
    return {name: shown(1000 * value) for name, value in times.items()}


def calls(agent, path, terms):
    def seconds(tool, **arguments):
        begun = time.perf_counter()
        agent(tool, **arguments)
        return time.perf_counter() - begun

    last = terms.pop()
    times = {
        "`suggest_parents`, one term": statistics.median(seconds("suggest_parents", terms=[each]) for each in terms),
        "`find_terms`": statistics.median(seconds("find_terms", query=each["label"]) for each in terms),
    }
    with path.open("a") as file:
        file.write("\n[Term]\nid: EX:9999999\nname: a further term\n")
    return times | {"One term, after the file changed": seconds("suggest_parents", terms=[last])}
