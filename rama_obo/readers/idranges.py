"""ODK's `*-idranges.owl`: which IDs each editor may give out."""

import os
import re
from pathlib import Path

from rama_obo.errors import RamaError
from rama_obo.identifiers import OBO_BASE
from rama_obo.plumbing import limits
from rama_obo.readers.saved_text import decode
from rama_obo.values.id_range import IdRange

DEFAULT_DIGITS = 7  # the OBO Foundry's convention
COMMENT = re.compile(r'("(?:[^"\\\n]|\\.)*"|<[^\s<>]*>)|#.*')  # group 1: a string or IRI, in which # is ordinary
BOUND = re.compile(r'([<>]=?)\s*"?(\d{1,18})\b')


def load_id_range(path: str | os.PathLike[str], name: str | int) -> IdRange:
    """The range that has `name` as its owner or its number. Case and spacing do not count."""
    ranges = _read(Path(path))
    wanted = _plain(str(name))
    found = [each for each in ranges if _plain(each.owner) == wanted]
    found = found or [each for each in ranges if each.number.lstrip("0") == wanted.removeprefix("idrange:").lstrip("0")]
    if len(found) == 1 and wanted:
        return _with_overlaps(found[0], ranges)
    choices = ", ".join(map(str, found or ranges))
    if found:
        raise RamaError(f"{path}: {name!r} names several ID ranges; give the number of one: {choices}")
    raise RamaError(f"{path}: no ID range is called {name!r}; give the number or owner of one: {choices}")


def _with_overlaps(chosen: IdRange, ranges: list[IdRange]) -> IdRange:
    others = (each for each in ranges if each is not chosen and not (each.owner and each.owner == chosen.owner))
    return chosen._replace(overlaps=tuple(e for e in others if e.first <= chosen.last and chosen.first <= e.last))


def _plain(text: str) -> str:
    return " ".join(text.casefold().split())


def _read(path: Path) -> list[IdRange]:
    text = decode(limits.read_bytes(path, limits.MAX_TABLE_BYTES), path)
    text = COMMENT.sub(lambda match: match[1] or "", text)
    frames = re.split(r"\bDatatype:\s+", text)[1:]
    space = _annotation(text, "idsfor", "0000598")
    stem = _annotation(text, "idprefix", "0000599") or (space and f"{OBO_BASE}{space}_")
    digits = _annotation(text, "iddigits", "0000596") or str(DEFAULT_DIGITS)
    ranges = []
    for frame in frames:
        if facets := re.search(r"xsd:\w+\s*\[([^\[\]]*)\]", frame):
            number = re.split(r"[:/#]", frame.split()[0].strip("<>"))[-1]
            bounds = _bounds(facets[1], f"{path}: range {number}")
            ranges.append((number, _annotation(frame, "allocatedto", "0000597"), bounds))
    if not ranges or not stem or not re.fullmatch(r"\d\d?", digits):
        raise RamaError(f"{path}: not an ID ranges file: expected Manchester syntax with idprefix, iddigits and ranges")
    return [IdRange(number, owner, stem, int(digits), *bounds) for number, owner, bounds in ranges]


def _annotation(text: str, name: str, iao_number: str) -> str:
    """The value of a property, written as ODK abbreviates it or as Protégé saves it."""
    match = re.search(rf'(?:\b{name}:|IAO_{iao_number}>?)\s+(?:"((?:[^"\\\n]|\\.)*)"|(\d+))', text)
    return re.sub(r"\\(.)", r"\1", match[1] or match[2] or "") if match else ""


def _bounds(facets: str, where: str) -> tuple[int, int]:
    bounds = {sign: int(number) for sign, number in BOUND.findall(facets)}
    first = bounds[">"] + 1 if ">" in bounds else bounds.get(">=")
    last = bounds["<"] - 1 if "<" in bounds else bounds.get("<=")
    if first is None or last is None:
        raise RamaError(f"{where} needs a lower and an upper bound")
    return first, last
