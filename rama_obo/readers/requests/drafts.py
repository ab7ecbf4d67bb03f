"""Which terms a request asks for, and which of its fields belong to each."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from rama_obo.errors import warn
from rama_obo.readers.requests import prose
from rama_obo.readers.requests.fields import PROSE, Field
from rama_obo.readers.requests.lines import Line
from rama_obo.readers.requests.lists import DASH, Item, find_items, nested, read_item
from rama_obo.readers.requests.titles import Title
from rama_obo.readers.requests.wording import ENUMERATION, as_label, sentences

ONCE = ("label", "definition", "id")  # a second one begins another term
SHARED = ("parent", "contributor", "definition source", "part of")  # may be said once for several terms
MOST_SHARED = 20  # lines
INTRODUCTION = re.compile(
    r"\b(?:terms?|class(?:es)?|add|adding|request\w*|following|these|need|missing)\b", re.IGNORECASE
)


class Draft(NamedTuple):
    number: int  # of the line that names it
    label: str
    fields: list[Field]


def find_drafts(fields: Sequence[Field], title: Title, name: str) -> list[Draft]:
    """Labels come from the first of these that has any: keys, a list, the title or a sentence that asks."""
    forms = [(form, _keyed_items(form)) for form in _forms(fields)]
    if any(items for _, items in forms):
        drafts = []
        for form, items in forms:
            drafts += _share(items, form, name)
            for lost in (field for field in form if field.meaning == "definition" and field.lines and not items):
                warn(f"{name}:{lost.start.number}: skipped a definition that has no label: {lost.texts[0][:60]!r}")
    elif (listed := find_items(fields)) and _list_wins(listed, fields, title):
        drafts = _listed(listed, fields, name)
    else:
        asked = [Item(line, label) for line, label in prose.asked_labels(fields)]
        titled = [Item(Line(1, label), label) for label in title.labels]
        drafts = _share(titled if (title.marked and titled and len(asked) < 2) or not asked else asked, fields, name)
    return list(_completed(drafts, fields, title))


def _forms(fields: Sequence[Field]) -> Iterator[list[Field]]:
    """The form, each time that it is repeated. Stanzas of other things than terms are left out."""
    form: list[Field] = []
    answered: dict[str, list[str]] = {}
    for field in [*fields, Field("stanza", "term", Line(0, ""))]:
        if field.meaning == "label" and answered == {"label": field.texts}:  # "NTR: tarn", and then its form
            continue
        if field.meaning == "stanza" or field.meaning in answered:
            if form and (form[0].meaning != "stanza" or form[0].heading == "term"):
                yield form
            form, answered = [], {}
        form.append(field)
        if field.lines and field.meaning in ONCE:
            answered[field.meaning] = field.texts


def _keyed_items(form: Sequence[Field]) -> list[Item]:
    """One label or, below its key, a list of them."""
    items: list[Item] = []
    for field in (field for field in form if field.meaning == "label"):
        plural = bool(re.search(r"[^s]s$", field.heading))
        for line in field.lines:
            if items and line.parted and not (line.item or plural):
                break
            line = line._replace(text=sentences(line.text)[0]) if not DASH.search(line.text) else line
            if plural and not field.below:  # "New terms: tarn and mere"
                items += [Item(line, label) for label in map(as_label, ENUMERATION.split(line.text)) if label]
                continue
            whole = Item(line, as_label(line.text, keyed=not items))
            item = read_item(line, loosely=line.item) or whole
            items += [whole if item.exists and len(field.lines) == 1 else item] if item.label else []
    return list(nested(items))


def _list_wins(listed: dict[int, Item], fields: Sequence[Field], title: Title) -> bool:
    """Under a title that names a term, a list may be of anything."""
    items = [item for item in listed.values() if not item.exists]
    labels = {label.casefold() for label in title.labels}
    if not labels or labels & {item.label.casefold() for item in items}:
        return bool(items)
    above = fields[min(listed) - 1].start.text if min(listed) else ""
    introduced = above.endswith(":") and bool(INTRODUCTION.search(above))
    return bool(items) and (introduced or (len(items) > 1 and not (title.marked and above.endswith(":"))))


def _listed(listed: dict[int, Item], fields: Sequence[Field], name: str) -> list[Draft]:
    """Fields between the items belong to the item above. Those around a plain list are said of all."""
    first, last = min(listed), max(listed)
    spans = pairwise([*listed, len(fields)])
    own = {listed[start].line.number: list(fields[start + 1 : end]) for start, end in spans}
    between = [field for index, field in enumerate(fields[first:last], first) if index not in listed]
    for field in (field for field in between if field.meaning in (PROSE, "") and field.start.text[-1] != ":"):
        warn(f"{name}:{field.start.number}: skipped a line of the list that is no label: {field.start.text[:60]!r}")
    items = list(nested(list(listed.values())))
    if any(field.meaning not in (PROSE, "") for field in between) or fields[-1].start.indent > items[-1].line.indent:
        return [draft for item in items for draft in _share([item], own[item.line.number], name)]
    return _share(items, [field for index, field in enumerate(fields) if index not in listed], name)


def _share(items: Sequence[Item], form: Sequence[Field], name: str) -> list[Draft]:
    """Give a form's fields to its terms. Several terms take only what can be said of all, and a definition a line."""
    fields = [field for field in form if field.lines and field.meaning not in (PROSE, "label")]
    definitions = [""] * len(items)
    if len(items) > 1:
        shared: list[Field] = []
        for field in fields:
            if field.meaning == "definition" and len(field.lines) == len(items):
                definitions = field.texts
            elif field.meaning in SHARED and sum(len(each.lines) for each in [*shared, field]) <= MOST_SHARED:
                shared.append(field)
            elif field.meaning:
                warn(f"{name}:{field.start.number}: skipped {field.heading!r}, which may be of any of several terms")
        parents = sum(len(field.lines) for field in shared if field.meaning == "parent")
        hold = "the request does not say which of its terms goes under which parent"
        fields = shared + ([Field.of("hold", items[0].line, hold)] if parents > 1 else [])
    drafts = []
    for item, definition in zip(items, definitions, strict=True):
        said = {"definition": item.definition or definition, "parent": item.parent}
        own = [Field.of(meaning, item.line, text) for meaning, text in said.items() if text]
        common = [field for field in fields if not (len(items) > 1 and item.parent and field.meaning == "parent")]
        drafts.append(Draft(item.line.number, item.label, own + common))
    return drafts


def _completed(drafts: Sequence[Draft], fields: Sequence[Field], title: Title) -> Iterator[Draft]:
    """Add what is said once in the whole request: who asks, and what the prose says of a term that lacks it."""
    credits = [field for field in fields if field.meaning == "contributor" and 0 < len(field.lines) <= MOST_SHARED]
    spare = credits if len(credits) == 1 else []
    if drafts:
        sentences = [*fields, Field.of(PROSE, Line(1, ""), title.rest)]
        stated = list(prose.stated(sentences, drafts[0].label if len(drafts) == 1 else "terms"))
        parents = [field for field in stated if field.meaning == "parent"]
        spare += parents[:1] if len(drafts) == 1 or len(parents) == 1 else []
        spare += [field for field in stated if field.meaning == "definition"][: len(drafts) == 1]
    for draft in drafts:
        meanings = {field.meaning for field in draft.fields}
        yield draft._replace(fields=draft.fields + [field for field in spare if field.meaning not in meanings])
