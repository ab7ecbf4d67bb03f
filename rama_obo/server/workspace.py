"""What the tools do, with one watched ontology and one output folder."""

import os
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from rama_obo.api.suggester import Suggester
from rama_obo.checker import check
from rama_obo.errors import RamaError, warn
from rama_obo.ontology import Ontology
from rama_obo.readers import load_ontology, load_references
from rama_obo.server import answers, patching
from rama_obo.server.arguments import ChosenTerm, RequestedTerm
from rama_obo.server.notices import gathered
from rama_obo.server.search import Search
from rama_obo.server.watching import Watched
from rama_obo.server.wording import Answer, filled
from rama_obo.values.id_range import IdRange
from rama_obo.writers import imports


class Workspace:
    """`find` and `show` may run in one thread while the rest, which need the model, run in another."""

    def __init__(
        self,
        ontology: str,
        output: Path,
        *,
        id_range: IdRange | None = None,
        contributor: Sequence[str] = (),
        reference: Sequence[str] = (),
        **engine: Any,
    ) -> None:
        """`engine` has the other keywords of `Suggester`."""
        self._watched = Watched(ontology)
        self.name, self.output = self._watched.name, output.absolute()
        self._id_range, self._contributor, self._engine = id_range, contributor, engine
        self._reference_names, self._reading = reference, threading.Lock()
        self._read_references: tuple[Ontology, ...] = ()
        self._suggester: Suggester | None = None
        self._search: Search | None = None

    def answer(self, job: Callable[[], Answer]) -> Answer:
        """The job's answer, with the warnings that it gave."""
        with gathered() as warnings:
            answer = job()
        return filled(warnings=list(dict.fromkeys([*self._watched.news(), *warnings]))) | answer

    def prepare(self) -> None:
        """Load the model ahead of the first call, which meets any failure again and reports it."""
        with suppress(RamaError):
            self._suggester_for(self._ontology()).fit()

    def find(self, query: str, limit: int) -> Answer:
        search = self._search_in(self._ontology())
        return {"terms": [answers.found(search.references, *each) for each in search.find(query, limit).items()]}

    def show(self, term: str, limit: int) -> Answer:
        search = self._search_in(self._ontology())
        return answers.neighbourhood(search.references, search.meant_by(term), limit)

    def suggest(self, terms: Sequence[RequestedTerm], top: int) -> Answer:
        result = self._suggester_for(self._ontology()).suggest([term.row() for term in terms], top=top, accept="none")
        further = filled(confidences_are_rough=result.rough, to_import=list(map(imports.line, result.imports)))
        return {"terms": [answers.suggestion(result, entry) for entry in result]} | further

    def write(self, terms: Sequence[ChosenTerm]) -> Answer:
        folder = patching.next_folder(self.output, terms[0].label)
        suggested = self._suggester_for(self._ontology(as_saved=True)).suggest(
            [term.row() for term in terms],
            accept="none",
            contributor=self._contributor,
            id_range=self._id_range,
            folder=folder,
        )
        if suggested.ontology is not self._ontology(as_saved=True):  # it changed while the model loaded
            return self.write(terms)
        result = patching.as_chosen(suggested, terms)
        result.write(folder)
        return patching.written(result, folder)

    def check(self, file: str, base: str) -> Answer:
        served = self._ontology(as_saved=True)
        head = load_ontology(self._in_reach(file, served)) if file else served
        before: Any = served if file else self._watched.first
        if base:
            before = self._in_reach(base, served) if os.path.lexists(base) and not Path(base).is_dir() else base
        if before is head:
            warn("the ontology has not changed since the server started, so there was nothing to check")
        options: dict[str, Any] = {name: self._engine.get(name) for name in ("model", "encoder", "device")}
        return answers.checked(check(head, before, **options))

    def _ontology(self, *, as_saved: bool = False) -> Ontology:
        """With `as_saved`, an earlier version will not do."""
        ontology, problem = self._watched.current()
        if problem and as_saved:
            raise RamaError(f"the ontology cannot be read as it now is, so call again once it can: {problem}")
        if problem:
            warn(f"this answer is from the ontology as it was last read whole: {problem}")
        return ontology

    def _references(self) -> tuple[Ontology, ...]:
        """They are read once, for both threads and every version of the ontology."""
        with self._reading:
            self._read_references = self._read_references or load_references(self._reference_names)
            return self._read_references

    def _suggester_for(self, ontology: Ontology) -> Suggester:
        if not self._suggester or self._suggester.ontology is not ontology:
            self._suggester = Suggester(ontology, reference=self._references(), **self._engine)
        return self._suggester

    def _search_in(self, ontology: Ontology) -> Search:
        if not self._search or self._search.ontology is not ontology:
            self._search = Search(ontology, self._references())
        return self._search

    def _in_reach(self, name: str, served: Ontology) -> Path:
        """An agent is given no way to read the user's other files."""
        path, home = Path(name).absolute(), served.source.path
        folders = [self.output, *([home.absolute().parent] if home else [])]
        if not any(path.resolve().is_relative_to(folder.resolve()) for folder in folders):
            raise RamaError(f"{name}: only files within {' or '.join(map(str, folders))} can be checked")
        return path
