import os
import shutil
import subprocess
from pathlib import Path

import pytest
from hypothesis import settings

REPOSITORY = Path(__file__).parent.parent

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _own_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RAMA_OBO_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def shared():
    """Real ontologies, sheets and benchmark sets, which are too large or not ours to commit."""
    folder = REPOSITORY.parent / "shared"
    if not folder.is_dir():
        pytest.skip("needs the data folder ../shared")
    return folder


@pytest.fixture(scope="session")
def robot():
    """Run the real ROBOT, and fail with its output unless `check=False`."""
    program = shutil.which("robot")
    if program is None:
        pytest.skip("needs ROBOT on the PATH")

    def run(*arguments, cwd=None, check=True):
        environment = os.environ | {"ROBOT_JAVA_ARGS": "-Dfile.encoding=UTF-8"}
        command = [program, *map(str, arguments)]
        done = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, encoding="utf-8")
        assert not check or done.returncode == 0, done.stdout + done.stderr
        return done

    return run
