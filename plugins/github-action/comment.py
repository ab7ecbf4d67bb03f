"""The one comment that the action keeps on an issue, through GitHub's REST API."""

import json
import os
import re
from collections.abc import Iterator
from typing import Any
from urllib.error import HTTPError
from urllib.request import Request, urlopen

TIMEOUT = 60  # seconds


def keep(issue: int, marker: str, text: str) -> str:
    """Make our comment that starts with `marker` say `text`, or with no text delete it. Returns what was done."""
    issues = f"{_api()}/repos/{os.environ['GITHUB_REPOSITORY']}/issues"
    marked = [each for each in _pages(f"{issues}/{issue}/comments?per_page=100") if each["body"].startswith(marker)]
    ours = next(filter(_is_ours, marked), None)
    body = f"{marker}\n\n{text}".strip()
    if not ours:
        if not text:
            return "No comment was made."
        _call("POST", f"{issues}/{issue}/comments", body)
        return "The comment was made."
    if not text:
        _call("DELETE", f"{issues}/comments/{ours['id']}")
        return "The comment was deleted."
    if ours["body"] != body:
        _call("PATCH", f"{issues}/comments/{ours['id']}", body)
    return "The comment is up to date."


def _is_ours(comment: dict[str, Any]) -> bool:
    """Anyone can type the marker, so the author decides."""
    author = comment["user"] or {}
    try:
        return bool(author.get("login") == _call("GET", f"{_api()}/user")[0]["login"])
    except HTTPError as error:
        if error.code not in (403, 404):
            raise
        return author.get("type") == "Bot"  # a workflow's or an app's token cannot ask whose it is


def _pages(url: str) -> Iterator[dict[str, Any]]:
    while url:
        items, url = _call("GET", url)
        yield from items


def _call(method: str, url: str, body: str = "") -> tuple[Any, str]:
    """The answer, and the address of its next page if it has one."""
    headers = {
        "Accept": "application/vnd.github+json",
        "Authorization": f"Bearer {os.environ['TOKEN']}",
        "Content-Type": "application/json",
    }
    data = json.dumps({"body": body}).encode() if body else None
    with urlopen(Request(url, data, headers, method=method), timeout=TIMEOUT) as response:
        more = re.search(r'<([^>]+)>; rel="next"', response.headers.get("Link", ""))
        return json.loads(response.read() or "null"), more[1] if more else ""


def _api() -> str:
    return os.environ["GITHUB_API_URL"]
