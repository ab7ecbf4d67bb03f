"""Namespaces, language tags, dates, contributors and tracker items."""

import datetime
import json

import pytest
from click.testing import CliRunner

import rama_obo
from rama_obo import Ontology, RamaError, RamaWarning, Term
from rama_obo.cli import main
from rama_obo.completion.dates import iso_date
from rama_obo.identifiers import OBO_IN_OWL, RDFS, XSD
from rama_obo.ontology import Annotation

ORCID = "0000-0000-0000-000X"


def written(result, number=0):
    term = result.patch.additions[number].term
    return {cell.template.partition(" SPLIT")[0]: cell.value for cell in term.cells if cell.template and cell.value}


def lakes(*annotations, **fields):
    terms = [Term("EX:1", "lake", "A water.", **fields), Term("EX:2", "melting", "A thaw.", **fields)]
    return Ontology(terms, annotation_sources=[lambda _: annotations])


def test_recent_terms_outvote_older_ones_and_nothing_is_invented(place):
    bare = {"LABEL": "tarn", "A oboInOwl:hasOBONamespace": "site"}
    assert written(place(["tarn"])) == bare
    options = {"contributor": ORCID, "date": datetime.date(2024, 5, 31), "tracker_item": "https://example.org/7"}
    assert written(place(["tarn"], **options)) == bare | {
        "AI dc:contributor": f"https://orcid.org/{ORCID}",
        "AT dc:date^^xsd:dateTime": "2024-05-31T00:00:00Z",
        "AI IAO:0000233": "https://example.org/7",
    }


def test_the_command_takes_the_values(scripted, waters, monkeypatch, tmp_path):
    monkeypatch.setattr(rama_obo.Suggester, "ranker", scripted({"tarn": {"lake": 0.9}}, ontology=waters).ranker)
    options = [
        "--contributor",
        ORCID,
        "--contributor",
        "xyz",
        "--date",
        "2024-05-31",
        "--tracker-item",
        "https://e.org/7",
    ]
    done = CliRunner().invoke(main, ["suggest", str(waters.source.path), "-", "-o", str(tmp_path), *options], "tarn\n")
    assert done.exit_code == 0, done.output
    assert all(text in (tmp_path / "patch.obo").read_text() for text in (ORCID, "by: xyz", "2024-05-31", "e.org/7"))


def test_a_rows_own_values_come_before_the_options(place):
    own = written(place([{"label": "tarn", "Created by": "xyz", "Creation date": "1 May 2024"}], date="2020-01-01"))
    assert (own["A oboInOwl:created_by"], own["AT dc:date^^xsd:dateTime"]) == ("xyz", "2024-05-01T00:00:00Z")
    template = "L\tD\nLABEL\tA oboInOwl:creation_date\ntarn\t2021\n"
    assert "AT dc:date^^xsd:dateTime" not in written(place(template, date="2020-01-01"))
    with pytest.raises(RamaError, match='the date "soon" is no date'):
        place(["tarn"], date="soon")


def test_obo_format_allows_one_creator(place):
    ontology = lakes(Annotation(f"{OBO_IN_OWL}created_by", f"http://orcid.org/{ORCID}"))
    cells = written(place(["tarn"], ontology, contributor=[f"http://orcid.org/{ORCID}", "0000-0000-0000-0002"]))
    assert cells["A oboInOwl:created_by"] == f"http://orcid.org/{ORCID}"
    assert cells["AI dc:contributor"] == "https://orcid.org/0000-0000-0000-0002"


@pytest.mark.parametrize(
    ("seen", "option", "template", "value"),
    [
        (Annotation(f"{RDFS}seeAlso", "https://e.org/issues/1"), "tracker_item", "A rdfs:seeAlso", "https://e.org/2"),
        (
            Annotation(f"{RDFS}seeAlso", "https://e.org/"),
            "tracker_item",
            "AT IAO:0000233^^xsd:anyURI",
            "https://e.org/2",
        ),
        (
            Annotation("http://purl.org/dc/terms/created", "", f"{XSD}date"),
            "date",
            "AT dc:created^^xsd:date",
            "2024-05-31",
        ),
        (
            Annotation("http://purl.org/dc/elements/1.1/creator", "a", "", "en"),
            "contributor",
            "AL dc11:creator@en",
            "b",
        ),
    ],
)
def test_the_property_and_datatype_are_those_in_use(place, seen, option, template, value):
    assert written(place(["tarn"], lakes(seen), **{option: value})) == {"LABEL": "tarn", template: value}


def test_language_tags(place):
    ontology = lakes(Annotation(f"{RDFS}comment", "untagged"), label_language="fr", definition_language="fr")
    row = {"label": "a", "definition": "b", "source": "X:1", "synonym": "c", "comment": "d", "example": "e"}
    assert list(written(place([row], ontology))) == [
        *("AL rdfs:label@fr", "AL IAO:0000115@fr", ">A oboInOwl:hasDbXref"),
        *("AL oboInOwl:hasRelatedSynonym@fr", "A rdfs:comment", "AL IAO:0000112@fr"),
    ]
    assert written(place("L\tC\nLABEL\tA rdfs:comment\na\tb\n", ontology)) == {"LABEL": "a", "A rdfs:comment": "b"}


def test_the_namespace_follows_the_chosen_parent(place, waters, edit, tmp_path):
    def namespaces():
        patch = rama_obo.load_review(waters, tmp_path / "suggestions.tsv").patch
        return [addition.term.namespace for addition in patch.additions]

    rows = [{"label": "small thaw", "parent": "thaw"}, {"label": "thaw"}]
    place(rows, scores={"small thaw": {"thaw": 0.9}}).write(tmp_path)
    assert namespaces() == ["site", "site"]
    edit(tmp_path / "suggestions.tsv", "thaw", parent_id="melting")
    assert namespaces() == ["event", "event"]

    stored = json.loads((tmp_path / "suggestions.json").read_text())  # as version 0.1.0 wrote it
    for record in stored["terms"]:
        del record["namespace"], record["axioms"], record["left_out"]
    (tmp_path / "suggestions.json").write_text(json.dumps(stored))
    assert namespaces() == ["", ""]


def test_a_given_namespace_is_kept_and_checked(place):
    assert 'the namespace "sight"' in place([{"label": "tarn", "namespace": "sight"}])[0].holds[0]
    with pytest.warns(RamaWarning, match="keeps its namespace event, although its parent is in site"):
        assert written(place([{"label": "tarn", "namespace": "event"}]))["A oboInOwl:hasOBONamespace"] == "event"


@pytest.mark.parametrize(
    ("text", "date"),
    [
        *((text, "2024-05-31") for text in ("2024/5/31", "31.05.2024", "5/31/2024", "May 31st, 2024", "31-May-2024")),
        ("2024-05-31 9:05", "2024-05-31T09:05:00"),
        ("2024-05-31T09:05:01.018+02:00", "2024-05-31T09:05:01.018+02:00"),
        *((text, "") for text in ("05/06/2024", "2024-02-30", "2024-05-31 25:00", "31 Mai 2024", "45443")),
    ],
)
def test_dates(text, date):
    assert iso_date(text) == date
