"""The main job: from an ontology and new terms to suggestions."""

from __future__ import annotations

import copy
import datetime
import os
from collections.abc import Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

from rama_obo.api.earlier import Earlier, read_earlier
from rama_obo.api.result import Result
from rama_obo.completion import Defaults, Style, complete, without_disjoint
from rama_obo.errors import RamaError, warn
from rama_obo.placement import Accept, Batch, Rules, often_has_several_parents, place
from rama_obo.placement.duplicates import DuplicateFinder
from rama_obo.placement.identity import identify
from rama_obo.placement.keeping import Kept
from rama_obo.placement.minting import Minter
from rama_obo.placement.names import Names
from rama_obo.placement.plausibility import PLAUSIBLE
from rama_obo.placement.references import References
from rama_obo.readers import load_ontology, load_references
from rama_obo.readers.terms import load_terms
from rama_obo.values.id_range import IdRange
from rama_obo.values.ranking import SHORTLIST
from rama_obo.values.suggestions import Origin, lasting_ids
from rama_obo.writers.in_sight import ids_in_sight

if TYPE_CHECKING:
    from rama_obo.engine import Ranker
    from rama_obo.judge import Judge

SPARE_PARENTS = 5  # asked for beyond the best K, since cycles and duplicates rule some out


class Suggester:
    """An ontology with its model, which answers any number of calls.

    The model is trained, or taken from the cache or from the folder `model`, by `fit` or else by the first call.
    `judge` names a language model at OPENAI_BASE_URL, which is then sent the doubtful terms and their candidates.
    `reference` is another ontology, or a list of them, whose hierarchy may say what a word of a label is a kind of.
    Its terms may be given as parents and in axioms, and are among the matches.
    """

    def __init__(
        self,
        ontology: object,
        *,
        model: str | os.PathLike[str] | None = None,
        encoder: str | None = None,
        preset: str = "default",
        device: str | None = None,
        judge: str | None = None,
        reference: object = None,
    ) -> None:
        self.ontology = load_ontology(ontology)
        self.references = load_references(reference)
        self.judge = None if judge is None else self._make_judge(judge)
        self._finder = DuplicateFinder(self.ontology)
        self._references = References(self.ontology, self.references)
        self._style = Style(self.ontology)
        self._several_parents = often_has_several_parents(self.ontology)
        self._model = None if model is None else Path(model)
        self._encoder, self._preset, self._device = encoder, preset, device
        self._minted: set[tuple[str, str]] = set()  # (ID, label) in earlier calls

    @cached_property
    def ranker(self) -> Ranker:
        from rama_obo.engine import load_ranker

        options: dict[str, Any] = {
            "model": self._model,
            "encoder": self._encoder,
            "preset": self._preset,
            "device": self._device,
        }
        return load_ranker(self.ontology, references=self.references, **options)

    def _make_judge(self, model: str) -> Judge:
        from rama_obo.judge import Judge

        return Judge(model, self.ontology)

    def without_judge(self) -> Suggester:
        """A Suggester that shares this one's ranker, and asks no judge."""
        alone = copy.copy(self)
        alone.ranker, alone.judge = self.ranker, None
        return alone

    def fit(self) -> Suggester:
        """Do the slow work now, so that the first call is as quick as the later ones."""
        self.without_judge().suggest(["term"])
        return self

    def suggest(
        self,
        terms: object,
        *,
        title: str | None = None,
        top: int = 5,
        independent: bool = False,
        positions: int = 0,
        accept: Accept = "confident",
        move_children: bool = False,
        ignore_holds: bool = False,
        contributor: str | Sequence[str] | None = None,
        date: str | datetime.date | None = None,
        tracker_item: str | None = None,
        id_range: IdRange | None = None,
        folder: str | os.PathLike[str] | None = None,
        overwrite: bool = False,
    ) -> Result:
        """Place `terms`, which is anything that `load_terms` reads.

        title: of the issue, where `terms` is a request.
        top: how many parents to list for each term.
        independent: place each against the ontology alone. By default the terms may be each other's parents.
        positions: also list this many (parent, child) positions.
        accept: where no parent was given, which terms enter the patch. "none" leaves out given parents too.
        move_children: also move the existing terms that probably belong under an accepted term.
        ignore_holds: treat rows that would be held for a curator like any others.
        contributor, date, tracker_item: for the terms whose rows have none. They are written in the ontology's style.
        id_range: from `load_id_range`, for terms that have no ID. Without it they get temporary IDs.
        folder: where the result is to be written. The decisions that it holds are kept for unchanged terms, and
            minting avoids the IDs of the batches in and beside it.
        overwrite: do not keep the folder's decisions.
        """
        if top < 1 or positions < 0:
            raise RamaError(f"top must be 1 or more and positions 0 or more, not {top} and {positions}")
        if accept not in get_args(Accept):
            raise RamaError(f"accept must be one of {', '.join(get_args(Accept))}, not {accept!r}")
        defaults, rows = Defaults(contributor, date, tracker_item), load_terms(terms, title=title)
        minter = partial(self._minter, id_range, folder)  # each gives the rows the same IDs
        finder, references = self._finder, self._references
        new_terms = complete(
            rows, self._style, defaults, lambda: Names(finder, identify(finder, rows, minter()), references)
        )
        batch = Batch(finder, new_terms, minter(), references)
        earlier = Earlier() if folder is None or overwrite else read_earlier(references, Path(folder))
        kept = Kept(batch, earlier.entries)
        needed = max(top, PLAUSIBLE) if any(given.parents for given in batch.given) else top
        listed = max(needed + SPARE_PARENTS, SHORTLIST if self.judge else 0)
        rank = partial(self.ranker.rank, independent=independent, top=listed, positions=positions)
        review = partial(self.judge.review, self.ranker, independent=independent) if self.judge else None
        rules = Rules(top, accept, move_children, self._several_parents, ignore_holds)
        placed = place(batch, batch.rank(rank, kept.decisions, review), rules, kept.decisions)
        entries, undone = without_disjoint(batch.names, placed)
        lost = [*earlier.lost, *kept.lost, *undone]
        for message in lost:
            warn(message)
        origin = Origin(digests=earlier.digests, is_partial=bool(lost) or earlier.has_remarks)
        result = Result(self.ontology, tuple(entries), self.ranker.rough, origin, references)
        if id_range:
            self._minted.update(lasting_ids(result).items())
        return result

    def _minter(self, id_range: IdRange | None, folder: str | os.PathLike[str] | None) -> Minter | None:
        if not id_range:
            return None
        in_sight = () if folder is None else ids_in_sight(Path(folder))
        minter = Minter(self.ontology, id_range, [*self._minted, *in_sight])
        minter.reserve(self._references.lookalike_ids)
        return minter


def suggest(
    ontology: object,
    terms: object,
    *,
    model: str | os.PathLike[str] | None = None,
    encoder: str | None = None,
    preset: str = "default",
    device: str | None = None,
    judge: str | None = None,
    reference: object = None,
    **options: Any,
) -> Result:
    """Rank the parents of new terms, with the `options` of `Suggester.suggest`. For many calls, keep a Suggester."""
    suggester = Suggester(
        ontology, model=model, encoder=encoder, preset=preset, device=device, judge=judge, reference=reference
    )
    return suggester.suggest(terms, **options)
