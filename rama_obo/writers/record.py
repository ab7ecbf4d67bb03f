"""The record of what rama-obo wrote into a folder: which files, which IDs it gave out, and which runs."""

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
EDITED = ""  # in place of a digest, for a file that is known not to be as it was written, or that holds decisions


class Record(NamedTuple):
    files: Mapping[str, str]  # digests, by name
    ids: Mapping[str, str]  # labels, by the lasting IDs of the new terms of every batch that the folder has held
    runs: tuple[str, ...] = ()  # by which a review file that lies elsewhere finds the folder
    overwrites: int = 0  # the report forgets its choices when this changes

    def render(self) -> bytes:
        document = {"format": FORMAT, "version": VERSION, **self._asdict()}
        return json.dumps(document, indent=1, sort_keys=True).encode() + b"\n"


def digest(content: bytes) -> str:
    """Line ends do not count, since git may convert them."""
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()


def digest_of(path: Path) -> str:
    return digest(path.read_bytes())


def read(folder: Path) -> Record | None:
    if not (folder / NAME).exists():
        return None
    document = stored.read(folder / NAME, FORMAT, VERSION)
    try:
        files, ids = ({key: str(text) for key, text in document[field].items()} for field in ("files", "ids"))
        return Record(files, ids, tuple(document.get("runs", ())), int(document.get("overwrites", 0)))
    except (KeyError, AttributeError, TypeError, ValueError) as error:
        raise RamaError(f"{folder / NAME}: {stored.DAMAGED}") from error
