"""The review file's `stamp`: which run wrote a term's rows, and what they accepted then.

So a curator's edit can be told from a suggestion, even in a file that a later run has overtaken.
"""

import re
from collections.abc import Iterable
from functools import reduce
from typing import NamedTuple

_STAMP = re.compile(r"r([\da-f]+)-([\da-f]+)")  # the letter keeps a spreadsheet from seeing a number


class Stamp(NamedTuple):
    run: str
    checksum: str

    def __str__(self) -> str:
        return f"r{self.run}-{self.checksum}"


def parse(text: str) -> Stamp | None:
    found = _STAMP.fullmatch(text)
    return Stamp(*found.groups()) if found else None


def checksum(parents: Iterable[str], moves: Iterable[str]) -> str:
    """Simple enough for the report's saving.js to compute it too."""
    content = ">".join("|".join(sorted(ids)) for ids in (parents, moves)).encode()
    return format(reduce(lambda total, byte: (total * 257 + byte) % (2**31 - 1), content, 0), "x")
