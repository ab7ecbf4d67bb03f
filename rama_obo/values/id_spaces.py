"""An ontology's own way with IDs: which of them it owns, and what a CURIE stands for in it."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping

from rama_obo.identifiers import OBO_BASE, id_space, iri_to_id, is_iri, to_id

_OUTNUMBERED = 50  # times, for the terms of an ID space to be strays

_CODE = re.compile(r"[A-Za-z]{0,2}\d+")
# The prefix and the local ID in `.../EFO_0000001`, and in `.../metpo/1000001` or `.../fma7088`.
_SPELLED_OUT = re.compile(rf"[/#]([A-Za-z]\w*)[_:]({_CODE.pattern})$")
_IMPLIED = re.compile(r"[/#]([A-Za-z]{2,})(?:[/#]([A-Z]{0,2}\d{3,})|(\d{3,}))$")


def own_spaces(iri: str, parents: Mapping[str, Collection[str]]) -> list[str]:
    """The ID spaces of the ontology with this IRI, whose terms have these parents. The main one is first.

    A release may hold more foreign terms than its own, so a space that the IRI names comes before the commonest.
    """
    sizes = Counter(map(id_space, parents))
    if not sizes:
        return []
    ranked = [space for space, _ in sizes.most_common()]
    housed = [space for space in ranked if _is_home(iri, space)]
    names = _names_in(iri)
    named = {space for space in ranked if space.lower() in names}
    named |= {id_space(i) for i in parents if is_iri(i) and _split(i)[0].lower() in names}
    for space in ranked:
        if space in named or space in housed:
            is_rare = sizes[space] * _OUTNUMBERED < sizes[ranked[0]]
            if not is_rare or _builds_on_others(space, parents):
                return [space, *housed]
    return [ranked[0], *housed]


def _names_in(iri: str) -> set[str]:
    """`.../obo/cl/cl-edit.owl` names CL. Elsewhere any part of the path may be the name."""
    parts = iri.removeprefix(OBO_BASE).split("/")[:1] if iri.startswith(OBO_BASE) else iri.split("/")[3:]
    return {re.split(end, part.lower())[0] for part in parts for end in ("[.#-]", "[.#_-]")} - {""}


def _is_home(iri: str, space: str) -> bool:
    """Whether the IRI lies in this namespace or is its name. In OBO, only IDs that lack a prefix lie there."""
    if not is_iri(space) or space.startswith(OBO_BASE):
        return False
    return iri.startswith(space) or space.rstrip("/#") in (iri, re.sub(r"\.(owl|rdf|ttl)$|[/#]$", "", iri))


def _builds_on_others(space: str, parents: Mapping[str, Collection[str]]) -> bool:
    """A small ontology that was merged with its imports does, and a stray term does not."""
    sites = {_site(id_space(parent)) for i in parents if id_space(i) == space for parent in parents[i]}
    return bool(sites - {_site(space)})


def _site(space: str) -> str:
    return space.split("/")[2] if "://" in space else space


class Prefixes:
    """CURIEs as the IDs in use spell them, and else as the file declares them or by the OBO pattern."""

    def __init__(self, ids: Collection[str], declared: Mapping[str, str]) -> None:
        self._ids, self._declared = ids, declared
        self._stems: dict[str, list[str]] = defaultdict(list)  # by prefix, what precedes local IDs, commonest first
        counts = Counter(_split(i)[:2] for i in ids)
        for prefix, stem in sorted(counts, key=lambda pair: (-counts[pair], pair)):
            for spelling in {prefix, prefix if stem.endswith(("_", ":")) else prefix.upper()} - {""}:
                self._stems[spelling].append(stem)

    def expand(self, text: str) -> str:
        """The ID that is in use, if the text can mean one, and else the one that a new term would get."""
        declared = to_id(text, self._declared)
        prefix, _, local = to_id(text).partition(":")
        as_used = [iri_to_id(stem + local) for stem in self._stems.get(prefix, ())] if _CODE.fullmatch(local) else []
        readings = [*as_used, declared]
        return next((reading for reading in readings if reading in self._ids), readings[0])

    def contract(self, term_id: str) -> str:
        """A CURIE that expands to this ID, or else the ID itself."""
        prefix, stem, local = _split(term_id)
        curies = [f"{prefix if stem.endswith(('_', ':')) else prefix.upper()}:{local}"]
        inside = [(name, space) for name, space in self._declared.items() if name and term_id.startswith(space)]
        curies += sorted((f"{name}:{term_id.removeprefix(space)}" for name, space in inside), key=len)
        return next((curie for curie in curies if self.expand(curie) == term_id), term_id)


def _split(term_id: str) -> tuple[str, str, str]:
    """The prefix, the ID up to its local part, and that part. All are empty for an IRI that shows no prefix."""
    if not is_iri(term_id):
        prefix, colon, local = term_id.partition(":")
        return prefix, prefix + colon, local
    match = _SPELLED_OUT.search(term_id) or _IMPLIED.search(term_id)
    local = match[match.lastindex or 0] if match else ""
    return (match[1], term_id.removesuffix(local), local) if match else ("", "", "")
