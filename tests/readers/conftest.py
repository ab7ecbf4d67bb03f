import shutil
import warnings
from pathlib import Path

import pytest

from rama_obo.readers import load_ontology


@pytest.fixture(scope="session")
def data():
    """One ontology of ponds in four syntaxes, laid out as people write them and not as tools do."""
    return Path(__file__).parent / "data"


@pytest.fixture(scope="session")
def converted(data, robot, tmp_path_factory):
    """ponds.obo as ROBOT writes it in every other syntax."""
    folder = tmp_path_factory.mktemp("converted")
    shutil.copy(data / "ponds.obo", folder)
    steps = [
        word for syntax in ("owl", "ofn", "owx", "omn", "ttl", "json") for word in ("convert", "-o", f"ponds.{syntax}")
    ]
    robot("merge", "-i", "ponds.obo", *steps, cwd=folder)
    return folder


@pytest.fixture
def read(tmp_path):
    """Read text or bytes from a file whose name says nothing of its syntax."""

    def read(content):
        path = tmp_path / "my ontology.txt"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return load_ontology(path)

    return read


@pytest.fixture
def no_warnings():
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        yield
