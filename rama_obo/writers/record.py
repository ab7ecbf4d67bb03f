"""The record of what rama-obo wrote into a folder: which files, with what content, and which IDs it gave out."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from rama_obo.errors import RamaError
from rama_obo.writers import stored

NAME = "rama-obo-record.json"
FORMAT = "rama-obo record"
VERSION = 1
EDITED = ""  # in place of a digest, for a file that is known not to be as it was written


class Record(NamedTuple):
    files: Mapping[str, str]  # digests, by name
    ids: Mapping[str, str]  # labels, by the lasting IDs of the new terms of every batch that the folder has held

    def render(self) -> bytes:
        document = {"format": FORMAT, "version": VERSION, **self._asdict()}
        return json.dumps(document, indent=1, sort_keys=True).encode() + b"\n"


def digest(content: bytes) -> str:
    """Line ends do not count, since git may convert them."""
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()


def read(folder: Path) -> Record | None:
    if not (folder / NAME).exists():
        return None
    document = stored.read(folder / NAME, FORMAT, VERSION)
    try:
        return Record(*({key: str(text) for key, text in document[field].items()} for field in Record._fields))
    except (KeyError, AttributeError) as error:
        raise RamaError(f"{folder / NAME}: {stored.DAMAGED}") from error
