"""The reply to a requester, as GitHub's own Markdown parser renders it."""

import json
import re
from html.parser import HTMLParser
from pathlib import Path

import cmarkgfm
import pytest
from click.testing import CliRunner
from cmarkgfm.cmark import Options
from hypothesis import given
from hypothesis import strategies as st

from rama_obo import Candidate, Match, NewTerm, Ontology, Result, Suggestion, Term, load_terms, suggest
from rama_obo.cli import main
from rama_obo.writers import gfm

EXAMPLE = [str(Path(__file__).parents[2] / "examples" / name) for name in ("kitchen.obo", "new_terms.tsv")]
ONTOLOGY = Ontology([Term("X:0000001", "bread", "A baked food."), Term("X:0000002", "cake"), Term("X:0000003", "pie")])
BREAD = Candidate("X:0000001", "bread", 0.999, 1, reasons=("the definition calls it one", "it is like soda bread"))
OTHERS = (Candidate("X:0000002", "cake", 0.2, 2), Candidate("X:0000003", "pie", 0.01, 3))
OUR_TAGS = {"h3", "p", "ul", "li", "strong", "code", "blockquote", "hr"}
# What GitHub links or replaces after parsing, outside code.
LIVE = re.compile(r"@[a-z0-9]|#\d|\bGH-\d|(?<!:)\b[0-9a-f]{7,40}\b|:[a-z_]+:|://|\bwww\.", re.IGNORECASE)
PIECES = [
    *["@someone", "@org/team", "#12", "org/repo#12", "GH-12", "a1b2c3d", "1234567", ":octocat:", "a@example.org"],
    *["https://example.org", "www.example.org", "mailto:", "<img src=x>", "<!--", "-->", "</p>", "&#64;", "&commat;"],
    *["![a](b)", "[a]: b", "[a]", "[^1]", "[ ] ", "```", "---", "===", "1. ", "2) ", "- ", "+ ", "> ", "# ", "~~"],
    *"`*_\\|$:/.@#&;<>[]()! \t\n\r\x00\u202e\u200bβw1",
]
strangers_text = st.lists(st.sampled_from(PIECES), max_size=8).map("".join)


class Rendered(HTMLParser):
    def __init__(self, markdown):
        super().__init__()
        self.tags, self.text, self.prose, self.in_code = [], "", "", False
        self.feed(cmarkgfm.github_flavored_markdown_to_html(markdown, Options.CMARK_OPT_UNSAFE))

    def handle_starttag(self, tag, _):
        self.tags.append(tag)
        self.in_code = tag == "code"

    def handle_endtag(self, _):
        self.in_code = False

    def handle_comment(self, _):
        self.tags.append("comment")

    def handle_data(self, data):
        self.text += data
        self.prose += " " if self.in_code else data


def answer(*entries):
    return Result(ONTOLOGY, entries).markdown()


def entry(status="confident", candidates=(BREAD, *OTHERS), term=None, **fields):
    return Suggestion(term or NewTerm("rye loaf", id="X:9"), status, candidates, **fields)


def test_likely_parents_with_their_reasons():
    assert answer(entry()).startswith(
        "### rye loaf\n\nLikely parents:\n\n"
        "- **bread** `X:0000001`, 99%: the definition calls it one; it is like soda bread.\n"
        "- **cake** `X:0000002`, 20%.\n\n"
        "The request lacks a definition with its source and a suggested parent.\n\n---"
    )


def test_a_term_that_exists_gets_no_parents():
    text = answer(entry("duplicate", matches=(Match("label", "X:0000001", "bread", "bread"),)))
    assert text.startswith("### rye loaf\n\nThis term exists already: **bread** `X:0000001`.\n\n> A baked food.\n\n---")


def test_a_term_that_may_exist_says_so_first_and_once():
    match = Match("synonym", "X:0000002", "cake", "loaf")
    text = answer(entry("review", matches=(match,), notes=(str(match), "no term is called 'food'")))
    assert text.count(str(match)) == 1
    assert text.index(str(match)) < text.index("Possible parents") < text.index("no term is called 'food'")


def test_a_parent_from_the_same_request_shows_no_made_up_id():
    child = entry(term=NewTerm("dark rye loaf", id="X:10"), candidates=(Candidate("X:9", "rye loaf", 0.9, 1),))
    assert "- **rye loaf** (also requested here), 90%." in answer(entry(), child)


@pytest.mark.parametrize(
    ("more", "lacking"),
    [
        ({"parent": "bread", "definition source": "PMID:1"}, []),
        ({"parent": "bread"}, ["a source for the definition (such as a PMID or DOI)"]),
        ({"definition source": "PMID:1"}, ["a suggested parent"]),
    ],
)
def test_what_the_request_lacks(more, lacking):
    (term,) = load_terms([{"label": "rye loaf", "definition": "A bread of rye."} | more])
    assert re.findall("The request lacks (.*)[.]", answer(entry(term=term))) == lacking


def filled_with(text):
    candidates = (Candidate(f"{text}`", text, 0.9, 1, reasons=(text, text)),)
    matches = (Match("row", "X:8", text, text),)
    return entry("review", candidates, NewTerm(text, text, "X:9"), matches=matches, notes=(f"{text} ",))


@given(strangers_text)
def test_a_strangers_text_does_nothing(text):
    page = Rendered(answer(filled_with(text)))
    assert set(page.tags) <= OUR_TAGS and not LIVE.search(page.prose)
    assert [page.tags.count(tag) for tag in ("h3", "ul", "li", "hr", "blockquote")] == [1, 3, 3, 1, 0]


@given(strangers_text)
def test_a_strangers_text_shows_as_typed(text):
    page = Rendered(gfm.plain(text))
    assert page.tags in ([], ["p"]) and not LIVE.search(page.prose)
    assert page.text.replace("\u200b", "").split() == re.sub("[\x00\u202e\u200b]", "", text).split()


@pytest.mark.parametrize("label", ["loaf", "&" * 10_000])
def test_a_long_request_fits_a_comment(label):
    text = answer(*[filled_with(label)] * 500)
    assert len(text) < 65_536 and f"the first {text.count('### ')} of 500 terms" in text


def test_the_command_prints_only_what_python_gives(tmp_path):
    def printed(form):
        return CliRunner().invoke(main, ["suggest", *EXAMPLE, "-o", str(tmp_path), "--format", form]).stdout

    result = suggest(*EXAMPLE)
    assert printed("json") == result.json() == (tmp_path / "suggestions.json").read_text("utf-8")
    assert [term["label"] for term in json.loads(result.json())["terms"]] == [each.label for each in result]
    assert printed("markdown") == result.markdown() and "### gorgonzola" in result.markdown()
