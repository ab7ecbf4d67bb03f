from tests.judge.conftest import NEW, zoo_suggester
from tests.judge.test_commands import AS_TEXT, REASON, UNSURE
from tests.report.conftest import browser, page  # noqa: F401


def test_the_report_shows_the_reason_as_text_and_as_the_judges(server, page):  # noqa: F811
    server.replies["species 1000"] = lambda *question: server.rightly(*question, reason=REASON)
    page.open(zoo_suggester(chances=UNSURE).suggest(NEW[:1]))
    assert page.texts(".card:first-child .tag") == ["The judge’s choice"]
    assert page.texts(".judge q") == [AS_TEXT] and not page.texts(".card img")
