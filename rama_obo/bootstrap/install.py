"""Install into a virtual environment, without gigabytes of CUDA libraries where they are of no use.

    python3 rama_obo/bootstrap/install.py VENV PIP_ARGUMENT...

RAMA_OBO_TORCH_INDEX names another index of PyTorch's CPU builds or, if empty, none.
"""

import os
import platform
import shutil
import subprocess
import sys
import sysconfig
import venv
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

TORCH_INDEX = "https://download.pytorch.org/whl/cpu"
PATIENCE = 15  # seconds; a firewall may drop a request without a word


def install(python: str, arguments: Sequence[str]) -> int:
    """Run `pip install` in the environment of `python`, and return its status."""
    if (sys.platform, platform.machine()) == ("darwin", "x86_64"):
        sys.exit("rama-obo needs torch 2.6, which has no build for Intel Macs. On Apple silicon, use an arm64 Python.")
    pip = [python, "-m", "pip", "--disable-pip-version-check"]
    index = os.environ.get("RAMA_OBO_TORCH_INDEX", TORCH_INDEX)
    if index and _would_waste_cuda() and not _answers(*pip, "show", "torch"):
        # Only torch comes from that index; its dependencies come from the usual one.
        found = _answers(*pip, "index", "versions", "torch", "--index-url", index, "--retries", "0")
        if not found or subprocess.call([*pip, "install", "torch", "--index-url", index, "--no-deps"]):
            print("PyTorch's CPU build cannot be had, so torch comes with its CUDA libraries.", file=sys.stderr)
    return subprocess.call([*pip, "install", *arguments])


def create(folder: Path) -> str:
    """Make a virtual environment that has pip, or keep the one that is there, and return its Python."""
    python = str(folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python"))
    if _answers(python, "-m", "pip", "--version"):
        return python
    venv.create(folder, symlinks=os.name != "nt")
    if subprocess.run([python, "-m", "ensurepip", "--default-pip"], capture_output=True).returncode:
        # Debian, Ubuntu and so the ODK's image keep ensurepip in a package of its own. pip needs nothing but itself.
        pip = find_spec("pip")
        if not pip or not pip.origin:
            sys.exit(f"{sys.executable} has neither ensurepip nor pip; install python3-venv or python3-pip.")
        libraries = Path(sysconfig.get_path("purelib", "posix_prefix", {"base": folder}))
        shutil.copytree(Path(pip.origin).parent, libraries / "pip", dirs_exist_ok=True)
    return python


def _would_waste_cuda() -> bool:
    """Only on Linux does PyPI's torch bring CUDA."""
    return sys.platform == "linux" and not _answers("nvidia-smi", "--list-gpus")


def _answers(*command: str) -> bool:
    try:
        return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=PATIENCE).returncode == 0
    except (OSError, subprocess.TimeoutExpired):
        return False


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    sys.exit(install(create(Path(sys.argv[1]).absolute()), sys.argv[2:]))
