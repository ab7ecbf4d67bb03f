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
def convert(robot, tmp_path_factory):
    """A folder with the file, and the same as ROBOT writes it in other syntaxes."""

    def convert(path, *syntaxes):
        folder = tmp_path_factory.mktemp("converted")
        shutil.copy(path, folder)
        steps = [word for end in syntaxes for word in ("convert", "--check", "false", "-o", f"{path.stem}.{end}")]
        robot("merge", "-i", path.name, *steps, cwd=folder)
        return folder

    return convert


@pytest.fixture(scope="session")
def converted(data, convert):
    return convert(data / "ponds.obo", "owl", "ofn", "owx", "omn", "ttl", "json")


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
