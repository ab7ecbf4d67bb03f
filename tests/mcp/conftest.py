from contextlib import ExitStack

import pytest

from tests.mcp.client import connected

# label: (parent, further clauses)
TERMS = {
    "place": ("", "disjoint_from: EX:0000002"),
    "process": ("", ""),
    "lake": ("place", 'def: "A place that holds still water." []\nsynonym: "mere" RELATED []\nalt_id: EX:0000099'),
    "pond": ("lake", 'def: "A lake that is small." []\nrelationship: part_of EX:0000005\nsynonym: "pool" RELATED []'),
    "hill": ("place", 'synonym: "fell" EXACT []\nxref: WD:54050'),
    "crag": ("hill", ""),
    "plunge basin": ("lake", 'synonym: "pool" EXACT []'),
    "melting": ("process", ""),
    "obsolete moor": ("", "is_obsolete: true\nreplaced_by: EX:0000005"),
}
IDS = {label: f"EX:{number:07}" for number, label in enumerate(TERMS, 1)}
STANZAS = (
    f"\n[Term]\nid: {IDS[label]}\nname: {label}\n"
    + "".join(f"{line}\n" for line in (parent and f"is_a: {IDS[parent]}", more) if line)
    for label, (parent, more) in TERMS.items()
)
WATERS = "format-version: 1.2\nontology: ex\n\n[Typedef]\nid: part_of\nname: part of\n" + "".join(STANZAS)


@pytest.fixture(scope="session")
def waters():
    return WATERS


@pytest.fixture(scope="session")
def home(tmp_path_factory, waters):
    """The folder of the `agent`'s ontology, which no test changes."""
    folder = tmp_path_factory.mktemp("served")
    (folder / "waters.obo").write_text(waters)
    return folder


@pytest.fixture(scope="session")
def agent(home):
    with connected("waters.obo", module="tests.mcp.stand_in", cwd=home) as agent:
        yield agent


@pytest.fixture
def start(tmp_path, waters):
    """Starts a server of the test's own, for waters.obo in `tmp_path`."""
    (tmp_path / "waters.obo").write_text(waters)
    with ExitStack() as stack:
        yield lambda *arguments, **options: stack.enter_context(
            connected("waters.obo", *arguments, module="tests.mcp.stand_in", cwd=tmp_path, **options)
        )
