"""Which issues the action answers, and the one comment that it keeps, against a stand-in for GitHub's API."""

import importlib
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parents[2]
MARKER = "<!-- ours -->"


@pytest.fixture
def action(monkeypatch):
    monkeypatch.syspath_prepend(CHECKOUT / "plugins/github-action")
    monkeypatch.setenv("TOKEN", "secret")
    return importlib.import_module("answer")


@pytest.mark.parametrize("user", [{"login": "github-actions[bot]", "type": "Bot"}, {"login": "editor", "type": "User"}])
def test_one_comment_is_kept_and_a_forged_marker_is_left_alone(action, github, user):
    others = [
        {"id": 1, "user": {"login": "stranger", "type": "User"}, "body": f"{MARKER}\n\nforged"},
        {"id": 2, "user": None, "body": MARKER},  # of a deleted account
        {"id": 3, "user": user, "body": f"Something else, which quotes {MARKER}"},
    ]
    github.user, github.comments[:] = user, map(dict, others)
    for text in ("first\n", "first\n", "second β\n"):
        action.comment.keep(7, MARKER, text)
    assert github.comments[:3] == others and [each["body"] for each in github.comments[3:]] == [f"{MARKER}\n\nsecond β"]
    for _ in range(2):
        action.comment.keep(7, MARKER, "")
    assert github.comments == others and github.writes == ["POST", "PATCH", "DELETE"]


@pytest.mark.parametrize(
    ("title", "body"),
    [
        ("Broken link", None),
        ("Website is down", "It gives a 404 since Monday."),
        ("Release checklist", "- [ ] run tests\n- [ ] merge new terms\n- [ ] upload"),
        ("Build fails", "```\nmake: *** [all] Error 1\n```"),
        ("Does not load", "### Describe the bug\nIt hangs\n### Version\n5.6"),
        ("Add CI badge", "It would be nice."),
        ("Add synonyms to bread terms", "- loaf\n- bun"),
        ("Typo in a definition", "Label: bagel\nDefinition: A yeast bread."),
        ("NTR:", "## Preferred term label\n\n## Synonyms\n\n## Textual definition\n\n## Suggested parent term\n"),
        ("New terms", '{"not": "a request"}'),
    ],
)
def test_an_issue_with_no_term_gets_no_comment(action, github, title, body):
    action.answer({"number": 7, "title": title, "body": body}, "not even read.obo")
    assert github.writes == []


@pytest.mark.parametrize(
    ("title", "body", "labels"),
    [
        ("NTR: rye loaf", None, []),
        ("rye loaf", "", [{"name": "bug"}, {"name": "new term request"}]),
        ("rye loaf", "A bread that is made of rye.", []),
        ("For our recipes", "Please add these terms:\n\n- rye loaf", []),
        ("Hello", "## Preferred term label\n\nrye loaf\n\n## Textual definition\n", []),
    ],
)
def test_requests(action, title, body, labels):
    terms = action.requested_terms({"title": title, "body": body, "labels": labels})
    assert [term.label for term in terms] == ["rye loaf"]


def test_an_issue_cannot_name_a_file_to_read(action, tmp_path):
    (private := tmp_path / "private.txt").write_text("label\nsecret\n")
    assert "secret" not in str(action.requested_terms({"title": "NTR", "body": str(private)}))
