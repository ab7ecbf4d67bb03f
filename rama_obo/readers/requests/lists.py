"""Terms that a request lists without a key: in bullets, lines or a tree, alone or as `label: definition`."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rama_obo.readers.requests.fields import PROSE, TERM_FIELDS, Field
from rama_obo.readers.requests.lines import Line
from rama_obo.readers.requests.parents import TEMPORARY_ID, UNDER, up_to_end_of_name
from rama_obo.readers.requests.wording import ABOUT_THE_REQUEST, ARTICLE, as_label, is_sentence
from rama_obo.readers.tables.cells import read_parent

DASH = re.compile(r"(?:: | [=–—-] | ?[–—] )(?![^()]{0,80}\))")
PLACED = re.compile(rf"(.+?),? \(?(?:also )?(?:as )?(?:a )?{UNDER} (.+)")
REMARK = re.compile(r" [(\[](?:new|new term|NTR|\w+ ID:? [^()]+)[)\]]$| \*+$", re.IGNORECASE)
DISCUSSION = re.compile(r"\?|^\d{4}|\b(?:would|should|could)\b")


class Item(NamedTuple):
    line: Line
    label: str
    definition: str = ""
    parent: str = ""
    exists: bool = False  # it has an ID, and is listed only to show where others go


def read_item(line: Line, *, loosely: bool) -> Item | None:
    """`loosely`: a definition need not begin with an article, since the request has no other kind of `key: value`."""
    text, *rest = DASH.split(line.text, maxsplit=1)
    if line.stressed and not rest:
        text, rest = line.stressed, [line.text[len(line.stressed) :].strip()]
    said = "".join(rest)
    describes = loosely and said.count(" ") > 1 and (line.item or is_sentence(said))
    if ARTICLE.match(said) or (describes and not DISCUSSION.search(said)):
        definition = said
    elif describes and line.item:
        definition = ""
    elif ": " in line.text and rest and not (loosely and line.item):
        return None
    else:
        text, definition = line.text, ""
    text, parent = placed.groups() if (placed := PLACED.fullmatch(text[:500])) else (text, "")
    text = REMARK.sub("", TEMPORARY_ID.sub("", text).strip())
    if (existing := read_parent(text)).label and not definition:
        return Item(line, text, exists=True)
    label = as_label(existing.label or text)
    if not label or ABOUT_THE_REQUEST.search(label):
        return None
    return Item(line, label, definition, up_to_end_of_name(parent) + "?" * parent.endswith("?"))


def find_items(fields: Sequence[Field]) -> dict[int, Item]:
    """By their places among the fields. A line that is no bullet counts among its like, or just above a field."""
    loosely = all(field.meaning not in TERM_FIELDS for field in fields)
    items = {}
    for index, field in enumerate(fields):
        line = field.start
        if field.below and field.lines and not field.meaning:  # a heading, perhaps with its definition below
            line = line._replace(text=f"{field.heading}: {' '.join(field.texts)}", item=False)
        if field.meaning in (PROSE, "") and (item := read_item(line, loosely=loosely and not field.below)):
            items[index] = item
    return {index: item for index, item in items.items() if _counts(index, items, fields)}


def _counts(index: int, items: dict[int, Item], fields: Sequence[Field]) -> bool:
    item, following = items[index], fields[index + 1 : index + 2]
    heads_a_list = item.line.stressed and not item.line.item and index + 1 in items and not following[0].start.stressed
    if heads_a_list and not item.definition:
        return False
    introduced = index > 0 and fields[index - 1].start.text.endswith(":")
    above_field = any(field.meaning not in (PROSE, "") for field in following)
    beside = (index - 1 in items and not item.line.parted) or (index + 1 in items and not items[index + 1].line.parted)
    among_others = beside or len(items) == len(fields)
    return bool(item.line.item or item.definition or introduced or above_field or among_others)


def nested(items: Sequence[Item]) -> Iterator[Item]:
    """The new terms, each with the item that it is indented under as its parent."""
    above: list[Item] = []
    for item in items:
        while above and (above[-1].line.indent >= item.line.indent - 1 or above[-1].line.number == item.line.number):
            above.pop()
        if not item.exists:
            yield item._replace(parent=item.parent or (above[-1].label if above else ""))
        above.append(item)
