"""A request's lines, gathered under their keys."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from rama_obo.readers.requests.keys import Key, split_key
from rama_obo.readers.requests.lines import Line
from rama_obo.readers.requests.wording import ARTICLE, FAREWELL, GREETING, without_hints
from rama_obo.readers.tables.headings import meaning_of

STANZA = re.compile(r"\[(?:Term|Typedef|Instance)\]$", re.IGNORECASE)
NEXT_KEY = re.compile(r"(?<=[.;,]) (?=(?!Example)([A-Za-z_]+(?: [a-z]+){0,2}): )")
PROSE = "prose"  # the meaning of a line under no key
TERM_FIELDS = ("label", "definition", "parent")  # a request that has none of these is no form


@dataclass
class Field:
    meaning: str  # of its key, or PROSE, or "stanza" for the line that starts one
    heading: str
    start: Line
    below: bool = False  # whether the answer begins below the key
    lines: list[Line] = field(default_factory=list)  # of the answer, without the form's hints

    @classmethod
    def of(cls, meaning: str, line: Line, text: str) -> "Field":
        """What was said on a line without a key."""
        line = line._replace(text=text)
        return cls(meaning, meaning, line, lines=[line])

    @property
    def texts(self) -> list[str]:
        return [line.text for line in self.lines]

    def add(self, line: Line) -> None:
        if text := line.text if self.meaning == "example" else without_hints(line.text):
            self.lines.append(line._replace(text=text))

    def takes(self, line: Line, key: Key | None) -> bool:
        """Whether a line goes on with this field's answer."""
        if self.meaning in (PROSE, "stanza") or (key and (key.meaning or _is_heading(line, key))):
            return False
        if self.below and self.start.stressed:
            return True
        if self.below:
            named = self.meaning == "label" or (not self.lines and key and "://" in key.value)  # "lake: http://..."
            return bool(self.meaning) and (not key or line.item or bool(named)) and not (self.lines and line.parted)
        if key or line.parted:
            return False
        if line.item:
            return bool(self.meaning) and self.meaning != "label" and line.indent > self.start.indent
        wrapped = self.meaning in ("definition", "comment", "description") and bool(self.lines)
        return wrapped and (not self.lines[-1].text.endswith((".", "]", ")", '"')) or line.text.endswith("."))


def find_fields(lines: Sequence[Line]) -> list[Field]:
    """Greetings and signatures are left out. Where there is no form, unknown headings only stand over prose."""
    fields = _gather(lines, form=True)
    return fields if any(each.meaning in TERM_FIELDS and each.lines for each in fields) else _gather(lines, form=False)


def _gather(lines: Sequence[Line], *, form: bool) -> list[Field]:
    fields = [Field(PROSE, "", Line(0, ""))]
    signing = False
    for line in (part for whole in lines for part in _parts(whole)):
        key = split_key(line.text, line.stressed)
        if STANZA.match(line.text):
            fields.append(Field("stanza", line.text[1:-1].lower(), line))
        elif FAREWELL.match(line.text) or (signing and not (key or line.item) and line.text.count(" ") < 5):
            signing = line.text.count(" ") < 5
            fields.append(Field(PROSE, "", line))
        elif fields[-1].takes(line, key) and (form or fields[-1].meaning or ARTICLE.match(line.text)):
            fields[-1].add(line)
        else:
            signing = False
            fields.append(Field(key.meaning, key.heading, line, not key.value) if key else Field(PROSE, "", line))
            if key:
                fields[-1].add(line._replace(text=key.value))
            else:
                fields[-1].lines.append(line)
    return [each for each in fields if each.lines or each.meaning != PROSE]


def _parts(line: Line) -> Iterator[Line]:
    """A line without its greeting, and cut where it has several keys: "Label: tarn. Parent: lake"."""
    greeting = GREETING.match(line.text)
    text, start = line.text[greeting.end() :] if greeting else line.text, 0
    for cut in NEXT_KEY.finditer(text):
        if meaning_of(cut[1]) and cut[1] != "PMID":
            yield line._replace(text=text[start : cut.start()].rstrip(";,"), stressed="" if start else line.stressed)
            start, line = cut.end(), line._replace(item=False, parted=False)
    if text:
        yield line._replace(text=text[start:], stressed="" if start or greeting else line.stressed)


def _is_heading(line: Line, key: Key) -> bool:
    """Unlike an answer in bold, or an item that begins with a label in bold."""
    return bool(line.stressed) and (not line.item or not key.value or line.stressed.endswith(":"))
