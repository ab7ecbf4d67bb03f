"""An ontology as its files now are or, while one of them is half saved, as they last were."""

import os
import threading
import time
from pathlib import Path
from typing import NamedTuple

from rama_obo.errors import RamaError
from rama_obo.ontology import Ontology
from rama_obo.readers import fetch_from_disk, load_ontology, read_ontology
from rama_obo.server.notices import gathered

QUIET = 0.2  # seconds for which the files must stay as they were read
ATTEMPTS = 10  # at reading files that keep changing, within one call
# OBO, Turtle and Manchester syntax have no closing mark, so half of a file may be a valid one.
LOST_SHARE = 0.1  # of the terms: a greater loss looks like that
DOUBT = 30  # seconds, after which such a file is believed if it has not changed


class _Stamp(NamedTuple):
    changed: float
    size: int
    inode: int


def _stamp(path: Path) -> _Stamp | None:
    try:
        found = path.stat()
    except OSError:
        return None
    return _Stamp(max(found.st_mtime, found.st_ctime), found.st_size, found.st_ino)


class _Reading:
    """One attempt. It stamps every file that it asks for, so that an import is noticed when it appears too."""

    def __init__(self, name: str, is_file: bool) -> None:
        self._time = time.time()
        self._stamps: dict[Path, _Stamp | None] = {}
        self.unended: set[Path] = set()  # whose last line has no end
        self.ontology: Ontology | None = None
        self.problem = ""
        with gathered() as self.warnings:
            try:
                self.ontology = self._read(Path(name)) if is_file else load_ontology(name)
            except RamaError as error:
                self.problem = str(error)

    def age(self) -> float:
        """Seconds since any of the files changed. One that is missing may have gone just now."""
        changed = max((stamp.changed if stamp else self._time for stamp in self._stamps.values()), default=0)
        return time.time() - min(changed, self._time)

    def is_outdated(self) -> bool:
        return any(_stamp(path) != stamp for path, stamp in self._stamps.items())

    def _read(self, path: Path) -> Ontology:
        content = self._fetch(path)
        if content is None:
            raise RamaError(f"{path}: no such file")
        return read_ontology(content, path, self._fetch)

    def _fetch(self, path: Path) -> bytes | None:
        self._stamps[path] = _stamp(path)
        content = fetch_from_disk(path)
        if content and not content.endswith(b"\n"):
            self.unended.add(path)
        return content


class Current(NamedTuple):
    ontology: Ontology
    problem: str  # why this is not what the files now hold; empty if it is


class Watched:
    """Any thread may ask. What a reader plug-in gives is read once."""

    def __init__(self, name: str) -> None:
        self._is_file = os.path.lexists(name)
        if not self._is_file and ":" not in os.path.splitdrive(name)[1]:  # as in a plug-in's name:selector
            raise RamaError(f"{name}: no such file in {Path.cwd()}; give the ontology's full path")
        self.name = str(Path(name).absolute()) if self._is_file else name  # the agent works in another folder
        self._lock = threading.Lock()
        self._latest: _Reading | None = None
        self._believed: _Reading | None = None
        self._news: list[str] = []
        self.first: Ontology | None = None

    def current(self) -> Current:
        with self._lock:
            if not self._latest or self._latest.is_outdated():
                self._latest = self._read()
            latest = self._latest
            problem = latest.problem or self._doubt(latest)
            if not problem and latest is not self._believed:
                self._believe(latest)
            if not (self._believed and self._believed.ontology):
                raise RamaError(problem)
            return Current(self._believed.ontology, problem)

    def news(self) -> list[str]:
        """What reading has brought to light since this was last called."""
        news, self._news = self._news, []
        return news

    def _read(self) -> _Reading:
        for _ in range(ATTEMPTS):
            reading = _Reading(self.name, self._is_file)
            time.sleep(max(0, QUIET - reading.age()))
            if not reading.is_outdated():
                return reading
        reading.problem = f"{self.name}, or a file that it imports, is still being written"
        return reading

    def _doubt(self, reading: _Reading) -> str:
        before = self._believed
        if not (before and before.ontology and reading.ontology) or reading.age() > DOUBT:
            return ""
        lost = len(before.ontology) - len(reading.ontology)
        if lost > (0 if reading.unended - before.unended else LOST_SHARE * len(before.ontology)):
            return (
                f"{self.name} looks half saved, as it has lost {lost:,} of {len(before.ontology):,} terms; "
                f"it is believed once it has not changed for {DOUBT} seconds"
            )
        return ""

    def _believe(self, reading: _Reading) -> None:
        told = self._believed.warnings if self._believed else []
        self._news += [f"{self.name} has changed, and was read again"] if self._believed else []
        self._news += [warning for warning in reading.warnings if warning not in told]
        self._believed, self.first = reading, self.first or reading.ontology
