"""Reading term tables."""

import csv

import openpyxl

from benchmarks.steps.generated import SIZES, words
from benchmarks.steps.timing import milliseconds, side_by_side
from rama_obo import load_terms


def table(scratch):
    return side_by_side("Term table, ms", {f"{rows:,} rows": measure(rows, scratch) for _, rows in SIZES})


def measure(count, folder):
    rows = [["ID", "label", "definition", "parent", "synonyms"]]
    rows += [[f"EX:{n}", words(3), f"{words(15)}, too.", words(2), words(2)] for n in range(count)]
    for name, delimiter in (("TSV", "\t"), ("CSV", ",")):
        with (folder / name).open("w", newline="") as file:
            csv.writer(file, delimiter=delimiter).writerows(rows)
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(folder / "XLSX")
    return {name: milliseconds(load_terms, folder / name) for name in ("TSV", "CSV", "XLSX")}
