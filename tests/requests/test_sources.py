"""Where a request comes from, and what hostile text can do."""

import io
import json
import subprocess
import sys
import time
import warnings
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

import rama_obo
from rama_obo import RamaError, load_terms
from rama_obo.cli.suggest import command
from rama_obo.values.ranking import RankedParent, Ranking

EXAMPLES = Path(__file__).parents[2] / "examples"
KITCHEN = str(EXAMPLES / "kitchen.obo")


@pytest.fixture
def ranker(monkeypatch):
    """Finds any given parent plausible, so that only the reader holds a term."""

    class Agreeing:
        rough = False

        def rank(self, terms, **_):
            return [Ranking(tuple(RankedParent(p, 0.9) for p in term.parents), (), (), 0.8) for term in terms]

    monkeypatch.setattr(rama_obo.Suggester, "ranker", Agreeing())


def test_the_example_waits_for_a_choice_of_parent(ranker):
    (ciabatta,) = rama_obo.suggest(KITCHEN, EXAMPLES / "request.md")
    assert (ciabatta.label, ciabatta.term.synonyms, ciabatta.accepted) == ("ciabatta", ("ciabatta bread",), ())
    assert {each.parent_label for each in ciabatta.candidates if each.given} == {"yeast bread", "flatbread"}


def test_a_link_whose_text_is_another_term_is_not_accepted(ranker):
    bread = next(term.id for term in rama_obo.load_ontology(KITCHEN).values() if term.label == "bread")
    link = f"(http://purl.obolibrary.org/obo/{bread.replace(':', '_')})"
    right, wrong = (rama_obo.suggest(KITCHEN, f"Parent: [{t}]{link}", title="NTR: bap")[0] for t in ("bread", "cake"))
    assert (right.accepted, wrong.accepted) == ((bread,), ())


@pytest.mark.parametrize("on_standard_input", [True, False])
def test_the_command(ranker, tmp_path, on_standard_input):
    text = "Parent: bread\n\n" + "We like it. " * 50
    arguments = [KITCHEN, "-" if on_standard_input else text, "--title", "NTR: bap", "--format", "json", "-o", tmp_path]
    done = CliRunner().invoke(command, list(map(str, arguments)), input=text, catch_exceptions=False)
    (term,) = json.loads(done.stdout)["terms"]
    assert term["label"] == "bap" and len(term["accepted"]) == 1


@pytest.mark.parametrize("name", ["reqest.md", "terms", "my new terms", r"C:\data\terms", "NTR: lakes, batch 2.tsv"])
def test_a_mistyped_file_name_is_no_term(name):
    with pytest.raises(RamaError, match="No such file"):
        load_terms(name, title="NTR: tarn")


def test_one_line_of_text():
    assert load_terms("NTR: tarn")[0].label == load_terms("We need it.", title="tarn")[0].label == "tarn"
    with pytest.raises(RamaError, match="found no term"):
        load_terms("the terms that came in today")


def test_markdown_is_imported_only_for_a_request():
    code = "import rama_obo, sys; rama_obo.load_terms('a\\nb'); print('markdown_it' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"


def terms_or_error(text, title="NTR: tarn"):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", rama_obo.RamaWarning)
        try:
            return load_terms(io.StringIO(text), title=title)
        except RamaError as error:
            assert str(error).startswith("terms:") and "\n" not in str(error)
            return []


PIECES = [
    *("Label", "Definition", "Parent", "Synonyms", "ID", "relationship", "intersection_of", "ORCID", "[Term]", "Hi"),
    *(
        ": ",
        ": ",
        "**",
        "### ",
        "- ",
        "> ",
        "  ",
        "```",
        "<!--",
        "<br>",
        "~~",
        "|--|--|",
        " or ",
        " some ",
        "child of ",
    ),
    *("tarn", "A lake.", "EX:0001", "PMID:1", "http://a/", "add ", "Thanks", "NTR", "(exact)", "[a](b)"),
    *"\n\n\n\n\n\t,;|\"'`*_?.!\\()[]\0\x0c\u2028 ",
]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=40).map("".join)


@settings(max_examples=500)
@given(TEXTS, TEXTS)
def test_any_text_gives_terms_or_one_clear_line(text, title):
    assert all(term.label and all(term.parents) for term in terms_or_error(text, title))


@pytest.mark.parametrize(
    "make",
    [
        *(lambda n, unit=unit: f"Label: a\nDef: {unit * n}\nParent: {unit * n}" for unit in ("[(", "*a ", "PMID:1 ")),
        *(lambda n, unit=unit: unit * n for unit in ("new ", "<!--", "> ", '"a ')),
        lambda n: "".join(f"Label: a{i}\nkey {i}: b\n" for i in range(n // 40)),
        lambda n: "**Labels**\n" + "a\n" * (n // 20) + "**Parent**\n" + "b\n" * (n // 20),
        lambda n: "Hi,\n\n" + ("|**a**" * 100 + "\n" + "|-" * 100 + "\n" + "|b\n" * 100 + "\n") * (n // 400),
    ],
)
def test_hostile_text_takes_linear_time(make):
    def seconds(n):
        start = time.process_time()
        terms_or_error(make(n))
        return time.process_time() - start

    assert seconds(24_000) < 20 * seconds(3_000) + 0.2
