import shutil

import pytest

import rama_obo
from tests.report.waters import SCORES, TERMS, WATERS
from tests.review.conftest import ScriptedRanker

launcher = pytest.importorskip("tests.report.browser")
ActionChains = pytest.importorskip("selenium.webdriver").ActionChains


@pytest.fixture(scope="session", params=["chromium", "firefox"])
def browser(request, tmp_path_factory):
    if not all(launcher.PROGRAMS[request.param]):
        pytest.skip(f"needs {request.param} and its WebDriver on the PATH")
    downloads = tmp_path_factory.mktemp("downloads")
    with getattr(launcher, request.param)(downloads=downloads) as driver:
        driver.downloads = downloads
        yield driver


class Page:
    """A folder and its report, as a curator works them."""

    def __init__(self, browser, folder):
        self.browser, self.folder, self.ontology = browser, folder, WATERS

    def suggest(self, terms=TERMS, scores=SCORES, children=None, overwrite=False, reference=None, **options):
        suggester = rama_obo.Suggester(self.ontology, reference=reference)
        suggester.ranker = ScriptedRanker(suggester.ontology, scores, children or {})
        result = suggester.suggest(terms, folder=self.folder, overwrite=overwrite, **options)
        result.write(self.folder, overwrite=overwrite)
        return self

    def open(self, result=None):
        if result:
            result.write(self.folder, overwrite=True)
        launcher.show_report(self.browser, self.folder / "report.html")
        self.run("window.errors = []; onerror = (message) => errors.push(message)")
        return self

    def new_tab(self):
        """Open the report again, and return the tab that it was in."""
        earlier = self.browser.current_window_handle
        self.browser.switch_to.new_window("tab")
        self.open()
        return earlier

    def run(self, script, *arguments):
        return self.browser.execute_script(script, *arguments)

    def wait_until(self, condition):
        return launcher.wait_until(self.browser, condition)

    def wait_for_reload(self):
        launcher.wait_for_start_up(self.browser, "!window.errors")  # only a page that `open` loaded has the list

    def texts(self, selector):
        return self.run("return [...document.querySelectorAll(arguments[0])].map((each) => each.textContent)", selector)

    def text(self, selector):
        return " ".join(self.texts(selector))

    def rows(self):
        """What the list says of each term."""
        texts = self.texts(".row .label, .row .under")
        return dict(zip(texts[::2], texts[1::2], strict=True))

    def click(self, selector):
        self.browser.find_element("css selector", selector).click()

    def move(self, child):
        self.click(f'input[aria-label^="Move {child} under"]')

    def press(self, *keys):
        ActionChains(self.browser).send_keys(*keys).perform()

    def on(self, label, *keys):
        self.run(
            "[...document.querySelectorAll('.row .label')].find((e) => e.textContent === arguments[0]).click()", label
        )
        if keys:
            self.press(*keys)

    def save(self):
        """The download, under the name that a browser gives a second one."""
        download, kept = self.browser.downloads / "suggestions.tsv", self.folder.with_name("Downloads")
        self.run("document.getElementById('save').click()")
        self.wait_until(lambda: [*download.parent.iterdir()] == [download] and download.stat().st_size)
        kept.mkdir(exist_ok=True)
        return shutil.move(download, kept / "suggestions (1).tsv")

    def review(self):
        return rama_obo.load_review(self.ontology, self.save(), folder=self.folder)

    def patched(self):
        """What `patch` makes of the saved file: each term's parents, and then its moved children."""
        result = self.review()
        return {e.label: [*map(result.label, (*e.accepted, *e.moved))] for e in result if e.accepted or e.moved}


@pytest.fixture
def page(browser, tmp_path):
    yield (page := Page(browser, tmp_path / "my out"))
    errors = page.run("return window.errors ?? []")
    for tab in browser.window_handles[1:]:
        browser.switch_to.window(tab)
        page.run("onbeforeunload = null")
        browser.close()
    browser.switch_to.window(browser.window_handles[0])
    logged = browser.get_log("browser") if browser.name == "chrome" else []
    assert errors + [line for line in logged if "beforeunload" not in line["message"]] == []


@pytest.fixture
def waters(page):
    return page.suggest().open()
