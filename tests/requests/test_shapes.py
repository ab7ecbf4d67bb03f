"""Every shape of request gives the terms that it asks for, and nothing else."""

import io

import pytest

from rama_obo import RamaError, RamaWarning, load_terms

pytestmark = pytest.mark.filterwarnings("error::rama_obo.errors.RamaWarning")

TARN = ("tarn", "A lake in a cirque.", ("lake",))
MERE = ("mere", "A lake that is broad.", ("lake",))
BLANK_FORM = """\
For new term requests, please provide the following information:
<!-- Label: an example -->

## Preferred term label

(e.g., Bog)

## Synonyms

_No response_

## Textual definition

the definition should be clear to anyone. Include a reference.

## Suggested parent term

Please look in a browser such as [OLS](https://example.org/ols)

## Attribution

If you would like credit, give your ORCID
"""


def read(text, title=None):
    return [(term.label, term.definition, term.parents) for term in load_terms(io.StringIO(text), title=title)]


@pytest.mark.parametrize(
    "text",
    [
        "### Label\n\ntarn\n\n### Syn\n\n_No response_\n\n### Def\n\nA lake in a cirque.\n\n### Parent\n\nlake",
        "## 1. Preferred term\r\ntarn\r\n## 2. Text definition\r\nA lake in\r\na cirque.\r\n## 3. Parent\r\nlake",
        "**Label:**\ntarn\n\n**Definition** (as PMID:1)\nA lake in a cirque.\n\n**Parent (see [a](http://b))**\nlake",
        "* **Term label:**\ntarn\n\n* **Definition**\nA lake in a cirque.\n\n* **Parent term(s)**\n(REQUIRED)\nlake",
        "**Term:**tarn\n**Def: A lake in a cirque.**\n**Parent term: lake",
        "**What name should the term have?**\ntarn\n**What is its definition?**\nA lake in a cirque.\n**Parent**\nlake",
        "Hi all,\n\nNTR: tarn\nDefn: A lake in a cirque.\nis_a: lake\n\nThanks,\nA curator",
        "- name: 'tarn'\n- definition:\n  A lake in a cirque.\n- SubClassOf: lake",
        "Label\ntarn\n\nDefinition\nA lake in a cirque.\n\nGenus\nlake",
        "> 1. Term (e.g., bog)\n\ntarn\n\n> 2. Definition\n\nA lake in a cirque.\n\n> 3. Parent (see http://a.b)\n\nlake",
        "# [NTR] tarn\n\nDefinition: A lake in a cirque.\nParent: lake",
        "# NTR: a tarn\n\nLabel: tarn\nDefinition: A lake in a cirque.\nParent: lake",
        "NTR: tarn\n\nLabel: tarn\nDefinition: A lake in a cirque.\nParent: lake",
        "Label: tarn. Definition: A lake in a cirque. Parent: lake",
        "Label\ttarn\nDefinition\tA lake in a cirque.\nParent\tlake",
        "Please add a class `tarn`.\nsubclassOf `lake`\ndefinition `A lake in a cirque.`",
        '### New term\n\n```\n[Term]\nid: EX:NEW\nname: tarn\ndef: "A lake in a cirque." []\nis_a: lake\n```',
        "[Term]\nname: tarn\ndef: A lake in a cirque.\nis_a: lake\n\n[Typedef]\nname: feeds",
        "Name | Value\n-- | --\n**Label** | tarn\nDefinition | A lake in a cirque.\nParent | lake\nThanks!",
        "Hello,\n\nlabel\tdefinition\tparent\ntarn\tA lake in a cirque.\tlake\n\nThanks,\nA curator",
        "Here it is:\n\n| Term | Definition | Parent |\n|---|---|---|\n| **tarn** | A lake in a cirque. | `lake` |",
        'Could you add "tarn" as a child of lake? It is defined as "A lake in a cirque."',
    ],
)
def test_one_term(text):
    assert read(text) == read(text, "Something for the lakes") == [TARN]


@pytest.mark.parametrize(
    "text",
    [
        "Term 1\nName: tarn\nDef: {}\nParent: lake\n\n---\nTerm 2\nName: mere\nDef: {}\nParent: lake",
        "### NTR: tarn\nDef: {}\nParent: lake\n\n### NTR: mere\nDef: {}\nParent: lake",
        "### tarn\nDefinition: {}\nParent: lake\n\n### mere\nDefinition: {}\nParent: lake",
        "1. tarn\n   - definition: {}\n   - parent: lake\n2. mere\n   - definition: {}\n   - parent: lake",
        "Please add these children of lake:\n\n- tarn: {}\n- **mere** - {}\n\nBest,\nA curator",
        "Parent: lake\n\n**tarn**\n{}\n\n**mere**\n{}",
        "**Labels**\ntarn\nmere\n\n**Definitions**\n{}\n{}\n\n**Parent**\nlake",
        "| Label | tarn | mere |\n|---|---|---|\n| Definition | {} | {} |\n| Parent | lake | lake |",
        '[Term]\nname: tarn\ndef: "{}"\nis_a: lake\n[Term]\nname: mere\ndef: "{}"\nis_a: lake',
    ],
)
def test_several_terms(text):
    assert read(text.format(TARN[1], MERE[1]), "NTRs: lakes") == [TARN, MERE]


@pytest.mark.parametrize(
    "text",
    [
        "Hi,\n\nwe need these:\n- [ ] tarn\n- [x] HLA-A*02 or B*07 pond\n\nThanks!\nA curator",
        "I propose the following.\ntarn\nHLA-A*02 or B*07 pond\n\nA curator",
        "### Describe what you want\n\n**alpine waters**\n1. tarn (new)\n2. `HLA-A*02 or B*07 pond`",
        "New terms: tarn and HLA-A*02 or B*07 pond. Both are common.",
    ],
)
def test_a_list_within_a_message(text):
    assert read(text) == [("tarn", "", ()), ("HLA-A*02 or B*07 pond", "", ())]


def test_a_label_may_look_like_a_key():
    text = "- parent material: A rock from which soil forms.\n- child care: A service for the young."
    assert [label for label, *_ in read(text)] == ["parent material", "child care"]
    assert read("Class: salt and soda lake") == [("salt and soda lake", "", ())]


@pytest.mark.parametrize(
    "text",
    [
        "lake (EX:1)\n  tarn\n    high tarn\n  mere",
        "- EX:1 ! lake\n\t- tarn\n\t\t- high tarn\n\t- mere",
        "--lake (EX:1)\n----tarn (EX:new)\n------high tarn\n----mere",
    ],
)
def test_a_tree(text):
    assert read(text) == [("tarn", "", ("EX:1",)), ("high tarn", "", ("tarn",)), ("mere", "", ("EX:1",))]


@pytest.mark.parametrize(
    "title",
    [
        *("tarn", "NTR: tarn", "[NTR] tarn", "[NTR-alps]: [tarn]", "NTR tarn", "tarn (NTR)", "tarn - new term"),
        *("New Term Request:tarn", "Request for new term 'tarn'", "New class: `tarn`", "Add tarn to ENVO"),
    ],
)
def test_a_label_that_is_only_in_the_title(title):
    assert read("", title) == read(BLANK_FORM, title) == [("tarn", "", ())]
    assert read("**Label**\n\n**Definition**\nA lake in a cirque.\n\n**Parent**\nlake", title) == [TARN]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A lake in a cirque. We need it for our samples. It should go under lake.", TARN),
        ("Hello! A tarn is a mountain lake. Thanks.", ("tarn", "A tarn is a mountain lake.", ())),
        ("Reasons:\n- common in the Alps\n- used in our survey", ("tarn", "", ())),
        ("It should not be a child of pond.", ("tarn", "", ())),
        ("for the alpine survey", ("tarn", "", ())),
    ],
)
def test_prose_under_a_title(text, expected):
    assert read(text, "NTR: tarn") == [expected]


@pytest.mark.parametrize(
    ("text", "title"),
    [
        (BLANK_FORM, None),
        (BLANK_FORM, "NTR: [add the name here]"),
        ("Hello!\n\nThanks,\nA curator", None),
        ("The release is broken, and nothing loads.", "Fix the release"),
        ("**Label**\nSee the attached spreadsheet.", "NTRs for the survey"),
    ],
)
def test_text_with_no_term_says_what_was_looked_for(text, title):
    with pytest.raises(RamaError, match=r"found no term\. Looked for a label .*--title"):
        read(text, title)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("- tarn\n- we are unsure of this one.\n- mere", ":2: skipped a line of the list"),
        ("Label:\ntarn\nmere\n\nSynonym: loch", ":5: skipped 'Synonym'"),
        ("Label: tarn\nDef: A lake.\nDef: A pond.\nLabel:", ":3: skipped a definition that has no label"),
    ],
)
def test_what_is_left_out_is_named(text, message):
    with pytest.warns(RamaWarning, match=message):
        assert read(text)[0][0] == "tarn"


def test_a_plain_list_is_no_request():
    labels = ["part of speech", "Bacillus sp.", "PC 16:0", "HI", "Best disease", "2*3*4 block", "type I cell", "source"]
    assert [label for label, *_ in read("\n".join(labels))] == labels
