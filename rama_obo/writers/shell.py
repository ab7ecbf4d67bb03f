"""Commands as the user's shell must be given them."""

import os
import re
import shlex
import sys
from collections.abc import Callable, Sequence
from typing import NamedTuple


class Shell(NamedTuple):
    name: str
    quote: Callable[[str], str]
    java_option: str  # the line that passes one to ROBOT's Java


def _quote_for_cmd(word: str) -> str:
    return word if re.fullmatch(r"[\w./\\:-]+", word) else f'"{word}"'


def _quote_for_powershell(word: str) -> str:
    """Double quotes, which suit both shells, unless PowerShell would expand something within them."""
    return "'" + re.sub("['‘’]", r"\g<0>\g<0>", word) + "'" if re.search("[$`“”„]", word) else _quote_for_cmd(word)


POSIX = Shell("sh", shlex.quote, 'export ROBOT_JAVA_ARGS="$ROBOT_JAVA_ARGS {}"')
# robot.bat passes no ROBOT_JAVA_ARGS on, so Java is told directly.
WINDOWS = (
    Shell("cmd.exe", _quote_for_cmd, 'set "JAVA_TOOL_OPTIONS={}"'),
    Shell("PowerShell", _quote_for_powershell, '$env:JAVA_TOOL_OPTIONS = "{}"'),
)


def command(words: Sequence[str], java_option: str = "") -> str:
    """Indented lines to paste. Windows does not tell which shell is in use, so both are given if they differ."""
    on_windows = sys.platform == "win32" and "MSYSTEM" not in os.environ  # which Git Bash sets
    texts = {}
    for shell in WINDOWS if on_windows else [POSIX]:
        setting = f"  {shell.java_option.format(java_option)}\n" if java_option else ""
        texts[f"{setting}  {' '.join(map(shell.quote, words))}"] = shell.name
    return "\n".join(f"In {name}:\n{text}" if len(texts) > 1 else text for text, name in texts.items())
