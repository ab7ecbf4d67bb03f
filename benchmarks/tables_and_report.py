"""Times of reading term tables and of the report, on generated terms: python -m benchmarks.tables_and_report"""

import csv
import random
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import openpyxl

from rama_obo.new_term import NewTerm
from rama_obo.ontology import Ontology, Term
from rama_obo.readers.tables import load_terms
from rama_obo.results import Candidate, Result, Suggestion
from rama_obo.writers import report
from tests.report.browser import chromium

SIZES = (50, 2_000, 20_000)
ONTOLOGY_SIZE = 7_000
# From an event to the frame after it, in milliseconds.
UNTIL_DRAWN = """const [action, done] = [() => { %s }, arguments[0]], start = performance.now();
action(); requestAnimationFrame(() => setTimeout(() => done(performance.now() - start)));"""
CHOOSE = 'document.body.dispatchEvent(new KeyboardEvent("keydown", {key: "Enter", bubbles: true}))'
FILTER = 'search.value = search.value ? "" : "word1"; search.dispatchEvent(new Event("input"))'

chance = random.Random(0)


def words(count: int) -> str:
    return " ".join(f"word{chance.randrange(3_000)}" for _ in range(count))


def generated(size: int) -> Result:
    terms = [Term(f"EX:{n:07}", words(3), words(20), parents=(f"EX:{n // 5:07}",)[:n]) for n in range(ONTOLOGY_SIZE)]

    def candidate(rank: int, term: Term) -> Candidate:
        attention = tuple((start, start + 8, chance.random()) for start in range(0, 90, 9))
        reasons = ("the label ends in its name", f"it is like {words(2)}")
        return Candidate(term.id, term.label, chance.random(), rank, reasons=reasons, attention=attention)

    def suggestion(number: int) -> Suggestion:
        candidates = tuple(candidate(*pair) for pair in enumerate(chance.sample(terms, 5), 1))
        return Suggestion(NewTerm(words(3), words(20), f"EX:9{number:06}"), "review", candidates)

    return Result(Ontology(terms), tuple(map(suggestion, range(size))))


def save_tables(result: Result, folder: Path) -> None:
    rows = [["ID", "label", "definition", "parent", "synonyms"]]
    rows += [[each.id, each.label, each.term.definition + ", too.", words(2), words(2)] for each in result]
    with (folder / "terms.csv").open("w", newline="") as file:
        csv.writer(file).writerows(rows)
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(folder / "terms.xlsx")


def seconds(action: Callable[..., object], argument: object) -> str:
    times = []
    for _ in range(3):
        start = time.perf_counter()
        action(argument)
        times.append(time.perf_counter() - start)
    return f"{min(times):.2f} s"


def main() -> None:
    print("| Terms | Read CSV | Read XLSX | Write report | Its size | Open it | Choose and go on | Filter |")
    print("|--:" * 8 + "|")
    with tempfile.TemporaryDirectory() as name, chromium() as browser:
        folder = Path(name)
        for size in SIZES:
            result, page = generated(size), folder / f"{size}.html"
            save_tables(result, folder)
            page.write_text(report.render(result), encoding="utf-8")
            cells = [f"{size:,}", *(seconds(load_terms, folder / f"terms.{kind}") for kind in ("csv", "xlsx"))]
            cells += [seconds(report.render, result), f"{page.stat().st_size / 1e6:.1f} MB"]
            cells.append(seconds(browser.get, page.as_uri()))
            for action in (CHOOSE, FILTER):
                times = [browser.execute_async_script(UNTIL_DRAWN % action) for _ in range(20)]
                cells.append(f"{statistics.median(times):.0f} ms")
            print(f"| {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
