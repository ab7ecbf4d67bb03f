"""What a spreadsheet does to text that it opens and saves."""

import re
from collections.abc import Iterable

from rama_obo.writers.review import cell, typed

_LOST = "?\ufffd"  # what stands for a letter that was saved in a code page
_LOOKS_LATIN_BELOW = "\u2e80"  # where the scripts of East Asia begin
_CONVERTED = re.compile(r"[\d\W]+(E[+-]\d+|[^\W\d]{3,4}[\d\W]*|[AP]M)?|[A-Z][a-z]{2,3}\W+\d+|TRUE|FALSE|#.*")


def is_converted(shown: str) -> bool:
    """Whether a cell is a number, a date, a truth value or an error, such as a spreadsheet makes of 3/4 or SEPT2."""
    return bool(_CONVERTED.fullmatch(shown))


def is_garbled(shown: str, text: str) -> bool:
    """Whether `shown` is what a code page makes of `text`: its letters lost, or its UTF-8 read byte by byte."""
    if text.isascii():
        return False
    text = typed(cell(text))
    if len(shown) == len(text) and all(map(_stands_for, shown, text)):
        return True
    # The byte A0 is read as a space, which is cut off at the end of a cell.
    is_misread = "\ufffd" in shown or len(shown) == len(text.encode().rstrip(b"\xa0"))
    return is_misread and _plain(shown) == _plain(text)


def ungarbled(shown: str, texts: Iterable[str]) -> str:
    """The one text of which `shown` is a garbled form, or else `shown`."""
    found = {text for text in texts if is_garbled(shown, text)}
    return found.pop() if len(found) == 1 else shown


def _stands_for(shown: str, letter: str) -> bool:
    """Windows saves a letter that its code page lacks as a question mark, or as a Latin letter that looks like it."""
    is_substitute = shown in _LOST or (shown.isascii() and letter < _LOOKS_LATIN_BELOW)
    return shown == letter or (is_substitute and not letter.isascii())


def _plain(text: str) -> str:
    return re.sub(r"[^!-~]|\?", "", text)
