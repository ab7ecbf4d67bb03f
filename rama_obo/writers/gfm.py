"""Text for GitHub's Markdown that shows as it was typed and does nothing, whoever typed it."""

import html
import re
import unicodedata

_MARKUP = re.compile(r"[\\`*_\[\]|~$#]|^[-+=]")
# GitHub finds these in the rendered text, where escapes are gone. A space of no width after each match hides it.
_LIVE = re.compile(
    r"""
    (?P<harmless>(?<=\w:)\d+(?![\w:])) # the number of a CURIE
    | [@\#]                            # people, teams, e-mail addresses and issues
    | (?:GH|CVE)(?=-\d) | GHSA(?=-)    # issues again, and advisories
    | [\da-f]{6}(?=[\da-f])            # commits
    | :(?=//) | www(?=\.)              # web addresses
    | :(?=[\w+-]+:)                    # emoji, some of which are images
    | ^\d+(?=[.)](?:\s|$))             # and the number of a list's item, which is Markdown's own
    """,
    re.VERBOSE | re.IGNORECASE,
)


def plain(text: str) -> str:
    """On one line, and fit to start a line or to stand in a table's cell."""
    hidden = _LIVE.sub(lambda live: live["harmless"] or live[0] + "\N{ZERO WIDTH SPACE}", _visible(text))
    return html.escape(_MARKUP.sub(r"\\\g<0>", hidden), quote=False)


def code(text: str) -> str:
    """For IDs, which are then copied without invisible characters."""
    return f"`{_visible(text).replace('`', '')}`"


def _visible(text: str) -> str:
    """Without line breaks, control characters and changes of direction."""
    return " ".join(
        "".join(c for c in text if c.isspace() or unicodedata.category(c) not in ("Cc", "Cf", "Cs")).split()
    )
