"""Time the steps around the engine: python -m benchmarks.steps [SECTION ...]

Figures are wall time. A step that takes under a second is repeated, and its best time counts.
"""

import argparse
import tempfile
import warnings
from pathlib import Path

from benchmarks.common import print_table
from benchmarks.steps import commands, readers, report, server, tables, writers

SECTIONS = {
    "readers": readers.table,
    "tables": tables.table,
    "writers": writers.table,
    "report": report.table,
    "verify": commands.verify_table,
    "evaluate": commands.evaluate_table,
    "server": server.table,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=f"{', '.join(SECTIONS)}; by default all")
    sections = parser.parse_args().sections or SECTIONS
    if unknown := [name for name in sections if name not in SECTIONS]:
        parser.error(f"there is no section {unknown[0]}")
    warnings.simplefilter("ignore")
    for name in sections:
        with tempfile.TemporaryDirectory() as scratch:
            print_table(*SECTIONS[name](Path(scratch)))


if __name__ == "__main__":
    main()
