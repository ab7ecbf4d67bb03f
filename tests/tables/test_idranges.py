from itertools import islice

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rama_obo.errors import RamaError
from rama_obo.readers.idranges import load_id_range

RANGES = """Prefix: idrange: <http://purl.obolibrary.org/obo/ex/idrange/>
Prefix: idprefix: <http://purl.obolibrary.org/obo/IAO_0000599>
Prefix: iddigits: <http://purl.obolibrary.org/obo/IAO_0000596>
Prefix: allocatedto: <http://purl.obolibrary.org/obo/IAO_0000597>
Ontology: <http://purl.obolibrary.org/obo/ex/ex-idranges.owl>
Annotations:
    idprefix: "http://purl.obolibrary.org/obo/EX_",
    iddigits: 5
AnnotationProperty: idprefix:
AnnotationProperty: iddigits:
AnnotationProperty: allocatedto:
Datatype: idrange:1
    Annotations: allocatedto: "Lakes #1"
    EquivalentTo: xsd:integer[>= 00001 , <= 00003]
# Datatype: idrange:9 Annotations: allocatedto: "retired" EquivalentTo: xsd:integer[>= 1 , <= 3]
Datatype: idrange:2
    Annotations: allocatedto: "automation"
    EquivalentTo: xsd:integer[< 13, > 10]
Datatype: idrange:3
    Annotations: allocatedto: "automation"
    EquivalentTo: xsd:integer[>= 20, <= 20]
Datatype: xsd:integer
"""


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    file = tmp_path_factory.mktemp("ranges") / "ex-idranges.owl"
    file.write_text(RANGES)
    return file


@pytest.mark.parametrize("name", ["Lakes #1", " lakes  #1", "1", 1, "idrange:1"])
def test_a_range_is_named_by_owner_or_number(path, name):
    assert list(load_id_range(path, name).ids()) == ["EX:00001", "EX:00002", "EX:00003"]


def test_a_file_is_unicode_or_refused(path):
    text, other = RANGES.replace("Lakes #1", "Névés"), path.with_name("other.owl")
    other.write_bytes(text.replace("\n", "\r\n").encode("utf-16"))
    assert load_id_range(other, "névés").number == "1"
    other.write_bytes(text.encode("cp1252"))
    with pytest.raises(RamaError, match=r"other.owl:\d+: this is not UTF-8"):
        load_id_range(other, 1)


def test_a_range_knows_those_of_other_owners_that_overlap_it(path):
    other = path.with_name("overlapping.owl")
    other.write_text(RANGES.replace("<= 00003", "<= 00011").replace(">= 20", ">= 12"))
    assert [[each.number for each in load_id_range(other, n).overlaps] for n in (1, 2, 3)] == [["2"], ["1"], []]


def test_strict_bounds(path):
    assert list(load_id_range(path, "2").ids()) == ["EX:00011", "EX:00012"]


@pytest.mark.parametrize("name", ["retired", "", "9"])
def test_a_wrong_name_lists_the_right_ones(path, name):
    with pytest.raises(RamaError, match=r"1 \(Lakes #1\), 2 \(automation\), 3 \(automation\)$"):
        load_id_range(path, name)


def test_an_owner_of_two_ranges_must_choose(path):
    with pytest.raises(RamaError, match=r"several .*: 2 \(automation\), 3 \(automation\)$"):
        load_id_range(path, "automation")


def test_a_file_saved_by_the_owl_api(path, robot):
    robot("convert", "--input", path, "--output", saved := path.with_suffix(".omn"))
    assert load_id_range(saved, "Lakes #1") == load_id_range(path, "Lakes #1")
    assert load_id_range(saved, 2) == load_id_range(path, 2)


def test_envo(shared):
    ids = load_id_range(shared / "ontologies" / "envo-idranges.owl", "range-11").ids()
    assert list(islice(ids, 2)) == ["ENVO:03501101", "ENVO:03501102"]


@given(st.integers(0, len(RANGES)), st.integers(0, 40), st.binary(max_size=5))
def test_a_damaged_file_gives_a_range_or_a_clear_error(path, at, length, junk):
    damaged = path.with_name("damaged.owl")
    damaged.write_bytes(RANGES[:at].encode() + junk + RANGES[at + length :].encode())
    try:
        assert load_id_range(damaged, 2).number == "2"
    except RamaError as error:
        assert str(error).startswith(str(damaged))
