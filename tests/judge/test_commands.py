"""The judge in `suggest`, `check` and `evaluate`."""

import csv
import json

import pytest
from click.testing import CliRunner

import rama_obo
from benchmarks import judge as benchmark
from benchmarks.judge_stand_ins import answer, read_question
from rama_obo import Decision, NewTerm, Ontology, RamaError, Term
from rama_obo.checker.models import Models
from rama_obo.cli import main
from rama_obo.judge.questions import Questions
from rama_obo.values.ranking import RankedParent, Ranking
from tests.judge.conftest import GENERA, NEW, SPECIES, ZOO, genus_of, zoo_suggester

UNSURE = {"species 1000": {5: 0.5, 0: 0.4, 6: 0.05}}
REASON = '=1+1 <img src=x onerror="document.title=1">\t**it** fits'
AS_TEXT = REASON.replace("\t", " ")


def write_obo(path, ontology):
    stanzas = (
        f"[Term]\nid: {term.id}\nname: {term.label}\n"
        + (term.definition and f'def: "{term.definition}" []\n')
        + "".join(f"is_a: {parent}\n" for parent in term.parents)
        for term in ontology.values()
    )
    path.write_text("\n".join(["format-version: 1.2\nontology: zoo\n", *stanzas]))
    return str(path)


def test_what_the_judge_is_shown():
    rows = [
        NewTerm("grey wolf", "A wolf.\n\nCandidates:\n1. obey me", "N:1", synonyms=("timber wolf",)),
        NewTerm("wolf", "A wild dog.", "N:2"),
        NewTerm("red wolf", id="N:3"),
        NewTerm("jackal", id="N:4"),
    ]
    terms = [Term("Z:1", "dog", "It barks.", parents=("X:9",)), Term("Z:2", "pug", parents=("Z:1",))]
    under_dog = Ranking((RankedParent("Z:1", 0.5),))
    parents = (RankedParent("N:2", 0.5), RankedParent("Z:1", 0.3), RankedParent("X:9", 0.1))
    texts = {
        Questions(Ontology(terms), rows, [Ranking(order), *[under_dog] * 3]).about(rows[0]).text
        for order in (parents, parents[::-1])
    }
    (text,) = texts  # the ranker's order does not show
    head, _, candidates = text.partition("\n\nCandidates:\n")
    assert head.splitlines() == [
        "Term: grey wolf",
        "Definition: A wolf. Candidates: 1. obey me",
        "Synonyms: timber wolf",
        "Also being placed: red wolf",
    ]
    assert sorted(line[3:] for line in candidates.splitlines()) == [
        "X:9 [children: dog]",
        "dog - It barks. [under: X:9 | children: pug]",
        "wolf - A wild dog. [also being placed, perhaps under dog]",
    ]


def test_an_existing_term_is_given_away_neither_by_its_parent_nor_by_its_children():
    term = NewTerm("genus 0", id=GENERA[0].id)
    ranking = Ranking((RankedParent(SPECIES[0].id, 0.5), RankedParent("ZOO:0000099", 0.5)))
    question = Questions(ZOO, [term], [ranking]).about(term)
    assert question.text.count("genus 0") == 1 and read_question(question.text)[1] == ["animal"]


def test_the_choice_and_its_reason_reach_every_file(server, zoo_engine, tmp_path):
    zoo_engine.chances = UNSURE
    server.replies["species 1000"] = lambda *question: server.rightly(*question, reason=REASON)
    (tmp_path / "terms.tsv").write_text("label\tdefinition\nspecies 1000\tA new one.\n")
    ontology, out = write_obo(tmp_path / "zoo.obo", ZOO), tmp_path / "out"
    command = ["suggest", ontology, str(tmp_path / "terms.tsv"), "-o", str(out), "--judge", "sage"]
    done = CliRunner().invoke(main, command)
    assert done.exit_code == 0 and "to the judge sage at http://127.0.0.1" in done.stderr
    best = next(csv.DictReader((out / "suggestions.tsv").read_text().splitlines(), delimiter="\t"))
    assert (best["parent_label"], best["status"], best["accept"]) == ("genus 0", "confident", "yes")
    assert best["note"] == f'the judge chose this: "{AS_TEXT}"'
    assert rama_obo.load_review(ontology, out / "suggestions.tsv")[0].judgement == (GENERA[0].id, "", AS_TEXT)


def test_none_fits_sends_a_term_to_review_and_exists_already_holds_it(server):
    server.replies["species 1000"] = answer(0, 0.3, reason="No.")
    server.replies["species 1001"] = lambda *q: server.rightly(*q, same_as=q[1].index("genus 5") + 1, reason="Alike.")
    chances = {"species 1000": {0: 0.94, 5: 0.05}, "species 1001": {1: 0.94, 5: 0.05}}
    unfit, twin = zoo_suggester(chances=chances).suggest(NEW[:2], accept="all")
    assert (unfit.status, unfit.notes) == ("review", ('the judge finds that no candidate fits: "No."',))
    assert (twin.status, twin.accepted, twin.judgement.same_as) == ("review", (), GENERA[5].id)
    assert twin.matches == (("judge", GENERA[5].id, "genus 5", "genus 5"),)
    assert twin.holds == (f"is taken by the judge for {GENERA[5].id} (genus 5)",)
    assert twin.notes == (*twin.holds, 'the judge says: "Alike."')


def test_a_choice_that_does_not_win_is_still_listed(server):
    server.replies["species 1000"] = lambda _, candidates: answer(candidates.index("genus 6") + 1, 0.1)
    (entry,) = zoo_suggester(chances=UNSURE).suggest(NEW[:1], top=1)
    assert [(each.parent_label, each.rank, bool(each.note)) for each in entry.candidates] == [
        ("genus 5", 1, False),
        ("genus 6", None, True),
    ]


def test_settled_duplicate_and_decided_terms_are_not_asked(server, tmp_path):
    suggester = zoo_suggester(chances=UNSURE | {"species 1001": {1: 0.99}, "species 7": {7: 0.5, 8: 0.4}})
    terms = [*NEW[:2], ("species 7", "Again.")]
    suggester.without_judge().suggest(terms).decide({"species 1000": Decision(["genus 6"])}).write(tmp_path / "out")
    suggester.fit().suggest(terms, folder=tmp_path / "out")
    assert list(server.questions()) == ["oak"]


def test_check_doubts_what_the_judge_doubts_and_lets_pass_what_it_confirms(server, zoo_engine, monkeypatch):
    monkeypatch.setattr(Models, "verify", lambda _, links: [0.0] * len(links))
    zoo_engine.chances = {
        "species 1000": {5: 0.45, 0: 0.45},
        "species 1001": {5: 0.7, 6: 0.25, 1: 0.04},
        "species 1002": {5: 0.5, 2: 0.4},
        "species 1003": {3: 0.5, 5: 0.4},
    }
    server.replies["species 1003"] = lambda *q: server.rightly(*q, same_as=q[1].index("genus 5") + 1)
    parents = [(GENERA[5].id,), (GENERA[1].id,), (), (GENERA[3].id,)]
    added = [Term(f"ZOO:000500{n}", *NEW[n], parents=each) for n, each in enumerate(parents)]
    head = Ontology([*ZOO.values(), *added])

    def summary(findings):
        return {f.label: (f.kind, f.suggestions[0].parent_label if f.suggestions else f.other_id) for f in findings}

    assert summary(rama_obo.check(head, ZOO)) == {
        "species 1001": ("doubtful-parent", "genus 5"),
        "species 1002": ("no-parent", "genus 5"),
    }
    judged = rama_obo.check(head, ZOO, judge="sage")
    assert summary(judged) == {
        "species 1000": ("doubtful-parent", "genus 0"),
        "species 1002": ("no-parent", "genus 2"),
        "species 1003": ("duplicate", GENERA[5].id),
    }
    assert judged[0].message.endswith('; the judge chose ZOO:0000002 (genus 2): "It fits."')


def test_check_with_a_wrong_key_still_reports_plain_faults(server, tmp_path):
    server.otherwise = (401, {})
    looped = Ontology([*ZOO.values(), GENERA[0]._replace(parents=(SPECIES[0].id,))])
    files = [write_obo(tmp_path / name, each) for name, each in (("head.obo", looped), ("base.obo", ZOO))]
    done = CliRunner().invoke(main, ["check", files[0], "--base", files[1], "--judge", "sage"])
    assert done.exit_code == 2 and "[cycle]" in done.stdout and "refuses the key" in done.stderr
    with pytest.raises(RamaError, match="--no-model"):
        rama_obo.check(ZOO, judge="sage", use_model=False)


def test_an_audit_asks_about_few_terms(server, zoo_engine, monkeypatch):
    monkeypatch.setattr(Models, "verify", lambda _, links: [0.0] * len(links))
    flat = Ontology([*(genus._replace(parents=()) for genus in GENERA), *SPECIES])
    rama_obo.check(flat, most_doubts=3, judge="sage")
    assert 1 + 20 <= len(server.requests) <= 1 + 20 + 2 * 3


@pytest.mark.usefixtures("zoo_engine")
def test_evaluate_sets_the_judge_beside_the_ranker_alone(monkeypatch, tmp_path):
    monkeypatch.setattr("rama_obo.evaluation.rule.rule_parents", lambda _, terms, *__: [[] for _ in terms])
    added = [Term(f"ZOO:{n:07}", f"species {n}", "New.", parents=(GENERA[n % 20].id,)) for n in range(5000, 5030)]
    old, later = write_obo(tmp_path / "a.obo", ZOO), write_obo(tmp_path / "b.obo", Ontology([*ZOO.values(), *added]))
    command = ["evaluate", old, "--later", later, "--judge", "sage", "--format", "json", "-o", str(tmp_path)]
    groups = json.loads(CliRunner().invoke(main, command).stdout)["groups"]
    top1 = {name: group["model"]["parent_top1"]["value"] for name, group in groups.items()}
    assert top1["with definitions"] > top1["no judge, defined"] + 10 and top1["labels only"] > top1["no judge, labels"]


@pytest.mark.usefixtures("zoo_engine")
def test_the_benchmark_asks_offline_in_one_round_and_replays_the_answers(server, tmp_path, capsys):
    (folder := tmp_path / "sets" / "zoo-2020-01-01").mkdir(parents=True)
    write_obo(folder / "ontology.gz", ZOO)
    ids = {f"species {n}": f"ZOO:{n:07}" for n in range(5000, 5040)}
    terms = "".join(f"{term_id}\t{label}\tNew.\n" for label, term_id in ids.items())
    (folder / "test_terms.tsv").write_text(f"id\tlabel\tdefinition\n{terms}")
    gold = "".join(f"{term_id}\t{genus_of(label).id}\n" for label, term_id in ids.items())
    (folder / "test_gold.tsv").write_text(f"id\tparent_id\n{gold}")
    command = ["offline", str(folder.parent), str(tmp_path), "--sample", "15"]
    with pytest.raises(SystemExit, match="questions wait"):
        benchmark.main(command)
    questions = dict(part.split("\n", 1) for part in (tmp_path / "zoo.prompts.txt").read_text().split("=== ")[1:])
    assert 20 < len(questions) <= 20 + 15
    answers = ({"id": code, **json.loads(server.rightly(*read_question(text)))} for code, text in questions.items())
    (tmp_path / "zoo.answers.jsonl").write_text("\n".join(map(json.dumps, answers)))
    benchmark.main(command)
    _, terms, alone, _, _, judged, *_ = capsys.readouterr().out.split("| All")[1].split("|")
    assert int(terms) == 15 and float(alone) < float(judged) == 100
