"""The report in headless Chromium."""

import statistics

from benchmarks.steps import generated
from benchmarks.steps.timing import milliseconds, shown, side_by_side
from rama_obo.writers import report
from tests.report.browser import chromium, show_report

# From an event to the frame after it, in milliseconds.
UNTIL_DRAWN = """const [action, done] = [() => { %s }, arguments[0]], start = performance.now();
action(); requestAnimationFrame(() => setTimeout(() => done(performance.now() - start)));"""
ACTIONS = {
    "Choose and go on, ms": 'document.body.dispatchEvent(new KeyboardEvent("keydown", {key: "Enter", bubbles: true}))',
    "Filter, ms": 'search.value = search.value ? "" : "ab"; search.dispatchEvent(new Event("input"))',
}


def table(scratch):
    return side_by_side("Report", generated.for_each_size(measure, scratch))


def measure(ontology, terms, path):
    batch, page = generated.batch(ontology, terms), path.with_suffix(".html")
    page.write_text(report.render(generated.result(batch, generated.rankings(batch))), "utf-8")
    with chromium() as browser:
        column = {"Size, MB": shown(page.stat().st_size / 1e6), "Open, ms": milliseconds(show_report, browser, page)}
        for name, action in ACTIONS.items():
            times = [browser.execute_async_script(UNTIL_DRAWN % action) for _ in range(15)]
            column[name] = shown(statistics.median(times))
    return column
