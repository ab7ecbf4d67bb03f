"""The pre-commit hook. pre-commit cannot choose a build of torch, so it installs no dependency, and this does."""

import os
import re
import subprocess
import sys
from importlib import metadata

from rama_obo.bootstrap.install import install


def main() -> int:
    needed = [requirement for requirement in metadata.requires("rama-obo") or () if "extra ==" not in requirement]
    if not all(map(_is_installed, needed)) and (status := install(sys.executable, ["--quiet", *needed])):
        return status
    base = os.environ.get("PRE_COMMIT_FROM_REF") or "HEAD"  # with --from-ref, and on a push, the change is committed
    return subprocess.call(["rama-obo", "check", f"--base={base}", *sys.argv[1:]])


def _is_installed(requirement: str) -> bool:
    return any(metadata.distributions(name=re.split(r"[^\w.-]", requirement)[0]))


if __name__ == "__main__":
    sys.exit(main())
