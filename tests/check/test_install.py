"""Which torch is installed, by the real pip from stand-ins for PyPI and PyTorch's index, whose wheels are empty."""

import os
import shutil
import socket
import subprocess
import sys
import time
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler
from importlib import metadata
from pathlib import Path

import pytest

from rama_obo.bootstrap import install

CHECKOUT = Path(__file__).parents[2]
CPU = {"torch 2.9+cpu", "sympy 1"}
CUDA = {"torch 2.9", "sympy 1", "nvidia_cublas 1"}
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="elsewhere PyPI's torch has no CUDA")


def publish(index, name, version, *requirements, files=None):
    info = f"{name}-{version}.dist-info"
    fields = [f"Name: {name}", f"Version: {version}", *(f"Requires-Dist: {each}" for each in requirements)]
    (folder := index / name.replace("_", "-")).mkdir(parents=True)
    with zipfile.ZipFile(path := folder / f"{name}-{version}-py3-none-any.whl", "w") as wheel:
        wheel.writestr(f"{info}/METADATA", "\n".join(["Metadata-Version: 2.1", *fields]))
        wheel.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
        for member, text in {f"{info}/RECORD": "", **(files or {})}.items():
            wheel.writestr(member, text)
    return path


@pytest.fixture
def indexes(tmp_path, serve, monkeypatch):
    """A machine that reaches both indexes, and has no GPU until `bin/nvidia-smi` says so."""
    publish(tmp_path / "pypi", "torch", "2.9", "sympy", "nvidia-cublas")
    publish(tmp_path / "pypi", "sympy", "1")
    publish(tmp_path / "pypi", "nvidia_cublas", "1")
    publish(tmp_path / "cpu", "torch", "2.9+cpu", "sympy")
    address = serve(partial(SimpleHTTPRequestHandler, directory=tmp_path))
    for name in [name for name in os.environ if name.startswith(("PIP_", "PYTHONPATH"))]:
        monkeypatch.delenv(name)
    settings = {"CONFIG_FILE": os.devnull, "INDEX_URL": f"{address}/pypi", "NO_CACHE_DIR": "1"}
    for name, value in settings.items():
        monkeypatch.setenv(f"PIP_{name}", value)
    monkeypatch.setenv("RAMA_OBO_TORCH_INDEX", f"{address}/cpu")
    monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.chdir(tmp_path)
    Path("bin").mkdir()
    Path("bin/nvidia-smi").write_text("#!/bin/sh\nexit 9\n")
    Path("bin/nvidia-smi").chmod(0o755)


@pytest.fixture
def python(indexes, monkeypatch):
    """An environment made by a Python without ensurepip, as in the ODK's image."""
    Path("without").mkdir()
    Path("without/ensurepip.py").write_text("raise ImportError")
    monkeypatch.setenv("PYTHONPATH", str(Path("without").absolute()))
    return install.create(Path("venv").absolute())


def installed():
    found = metadata.distributions(path=list(map(str, Path().glob("venv/lib/*/site-packages"))))
    return {f"{each.name} {each.version}" for each in found if each.name not in ("pip", "setuptools", "rama_obo")}


def test_the_makefile_takes_the_cpu_build(indexes):
    """The project is a stand-in too, with a build backend that hands over a ready wheel."""
    wheel = publish(Path("built"), "rama_obo", "1", "torch>=2.6")
    backend = f"import shutil\ndef build_editable(to, *_):\n    shutil.copy('{wheel}', to)\n    return '{wheel.name}'\n"
    Path("backend.py").write_text(backend)
    Path("pyproject.toml").write_text("[build-system]\nrequires = []\nbuild-backend = 'backend'\nbackend-path = ['.']")
    Path("setup.cfg").touch()
    Path("rama_obo").symlink_to(CHECKOUT / "rama_obo")
    make = shutil.which("make") or pytest.skip("needs make on the PATH")
    arguments = ["--file", CHECKOUT / "Makefile", f"PYTHON={sys.executable}", "VENV=venv", "venv/.installed"]
    subprocess.run([make, *arguments], check=True)
    assert installed() == CPU


def test_the_hook_takes_the_cpu_build_on_its_first_run(python):
    files = {f"rama_obo/bootstrap/{path.name}": path.read_text() for path in Path(install.__file__).parent.glob("*.py")}
    files["rama_obo/__init__.py"] = (CHECKOUT / "rama_obo/__init__.py").read_text()
    wheel = publish(Path("built"), "rama_obo", "1", "torch>=2.6", 'pytest; extra == "dev"', files=files)
    subprocess.run([python, "-m", "pip", "install", wheel, "--no-deps"], check=True)
    Path("bin/rama-obo").symlink_to(shutil.which("echo"))
    hook = [python, "-m", "rama_obo.bootstrap.pre_commit", "x-edit.obo"]
    assert subprocess.check_output(hook, text=True).endswith("\ncheck --base=HEAD x-edit.obo\n") and installed() == CPU
    shutil.rmtree(next(Path().glob("venv/lib/*/site-packages/pip")))
    assert subprocess.check_output(hook, text=True) == "check --base=HEAD x-edit.obo\n"


def test_a_machine_with_a_gpu_takes_cuda(python):
    Path("bin/nvidia-smi").write_text("#!/bin/sh\n")
    assert install.install(python, ["torch"]) == 0 and installed() == CUDA


def test_a_download_that_fails_leaves_pypi(python):
    next(Path().glob("cpu/torch/*.whl")).write_text("cut short")
    assert install.install(python, ["torch"]) == 0 and installed() == CUDA


def test_an_index_that_never_answers_is_not_waited_for(python, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        monkeypatch.setenv("RAMA_OBO_TORCH_INDEX", f"http://127.0.0.1:{silent.getsockname()[1]}")
        monkeypatch.setenv("PIP_TIMEOUT", "120")
        monkeypatch.setattr(install, "PATIENCE", 2)
        start = time.monotonic()
        assert install.install(python, ["torch"]) == 0 and installed() == CUDA
    assert time.monotonic() - start < 60


def test_an_intel_mac_is_told_why_not(monkeypatch):
    monkeypatch.setattr("sys.platform", "darwin")
    monkeypatch.setattr("platform.machine", lambda: "x86_64")
    with pytest.raises(SystemExit, match="no build for Intel Macs"):
        install.install("python", [])
