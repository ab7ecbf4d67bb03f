"""The words of a term and its head, in English and in Chinese."""

import re
from collections.abc import Container
from typing import NamedTuple

UNSPACED = "\u3040-\u30ff\u3400-\u9fff\U00020000-\U0003ffff"  # kana and Han
LONGEST_WORD = 8  # characters of unspaced text

_RUN = re.compile(rf"[{UNSPACED}]+|[^\W_{UNSPACED}]+")
_TOKEN = re.compile(rf"[{UNSPACED}]|[^\W_{UNSPACED}]+")
_UNSPACED = re.compile(f"[{UNSPACED}]")
_AFTER_HEAD = re.compile(r", | ?\(| (?:of|in|on|at|to|by|for|from|with|without|due|via|that|which|type) ")


class Phrase(NamedTuple):
    head: str
    modifiers: tuple[str, ...]


def tokens(text: str) -> list[str]:
    """Words where text has spaces, characters where it has none."""
    return _TOKEN.findall(text)


def parse(text: str, lexicon: Container[str]) -> Phrase:
    """The head is the last word before any preposition, remark or closing number: "cancer of skin", "ataxia 12"."""
    cut = found.start() if (found := _AFTER_HEAD.search(text, 1)) else len(text)
    before, after = words(text[:cut], lexicon), words(text[cut:], lexicon)
    if not before:
        return Phrase(text, ())
    place = max((i for i, word in enumerate(before) if not word[0].isdigit()), default=len(before) - 1)
    return Phrase(before[place], (*before[:place], *before[place + 1 :], *after))


def words(text: str, lexicon: Container[str]) -> list[str]:
    return [word for run in _RUN.findall(text) for word in (_segment(run, lexicon) if _UNSPACED.match(run) else [run])]


def _segment(run: str, lexicon: Container[str]) -> list[str]:
    """Cut the shortest known words of two or more characters from the end. Unknown stretches stay whole."""
    found, end, unknown_end = [], len(run), len(run)
    while end > 0:
        starts = range(end - 2, max(end - LONGEST_WORD, 0) - 1, -1)
        start = next((start for start in starts if run[start:end] in lexicon), None)
        if start is None:
            end -= 1
        else:
            found += [run[end:unknown_end], run[start:end]]
            end = unknown_end = start
    return [word for word in reversed([*found, run[:unknown_end]]) if word]
