"""Remake docs/report.png from the example: python -m docs.report_picture"""

import tempfile
from pathlib import Path

import rama_obo
from tests.report.browser import chromium, show_report

DOCS = Path(__file__).parent
EXAMPLES = DOCS.parent / "examples"
SHOWN = "gorgonzola"

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, chromium(1280, 810) as browser:
        rama_obo.suggest(EXAMPLES / "kitchen.obo", EXAMPLES / "new_terms.tsv").write(folder)
        show_report(browser, Path(folder, "report.html"))
        browser.find_element("xpath", f"//*[@class='label' and text()='{SHOWN}']").click()
        browser.save_screenshot(DOCS / "report.png")
