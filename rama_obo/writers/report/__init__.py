"""report.html: one offline page in which a curator checks suggestions, chooses parents and saves the review file."""

import base64
import hashlib
import json
from importlib.resources import files
from pathlib import Path
from string import Template

from rama_obo.values.suggestions import Suggestions
from rama_obo.writers.report.data import page_data

# In order of need.
SCRIPTS = "dom taxonomy outcome storage memory choices saving finder place detail list header app"


def render(result: Suggestions, folder: Path = Path(), overwrites: int = 0) -> str:
    """The page for a folder, which has been overwritten so many times.

    Users' text is only ever JSON, and the page's policy lets no script or style run but its own.
    """
    data = json.dumps(page_data(result, folder, overwrites), separators=(",", ":")).replace("<", "\\u003c")
    script, style = "\n".join(_asset(f"{name}.js") for name in SCRIPTS.split()), _asset("style.css")
    return Template(_asset("page.html")).substitute(
        data=data,
        script=script,
        script_hash=_hash(script),
        style=style,
        style_hash=_hash(style),
    )


def _asset(name: str) -> str:
    return files(__name__).joinpath(name).read_text(encoding="utf-8")


def _hash(text: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()
