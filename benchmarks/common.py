"""What the benchmarks share: the data, running whole processes, and printing tables."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

BENCH = Path(__file__).resolve().parents[2] / "shared" / "bench"
GROWTH = BENCH.with_name("growth")
RAMA_OBO = [sys.executable, "-m", "rama_obo"]


class Run(NamedTuple):
    seconds: float
    gigabytes: float  # peak resident memory
    processor_seconds: float


def run(command, cache=None, allowed=(0,)):
    """Time a whole process, with `cache` as its RAMA_OBO_CACHE."""
    environment = os.environ | ({"RAMA_OBO_CACHE": str(cache)} if cache else {})
    start = time.perf_counter()
    process = subprocess.Popen(
        list(map(str, command)), env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    )
    errors = process.stderr.read()
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in allowed:
        sys.exit(f"{command} failed:\n{errors.decode()}")
    return Run(time.perf_counter() - start, usage.ru_maxrss * 1024 / 1e9, usage.ru_utime + usage.ru_stime)


def protocol(name):
    """The options of `suggest` for a set: release sets are one batch, and hold-out sets follow the papers."""
    return [] if "releases" in Path(name).name else ["--independent", "--positions", "200"]


def score(name, folder, part="test"):
    command = [sys.executable, BENCH / "score.py", BENCH / name / f"{part}_gold.tsv", folder]
    return json.loads(subprocess.run(command, check=True, capture_output=True).stdout)


def print_table(header, rows):
    for row in (header, ["---"] * len(header), *rows):
        print("| " + " | ".join("-" if cell is None else str(cell) for cell in row) + " |")
    print(flush=True)
