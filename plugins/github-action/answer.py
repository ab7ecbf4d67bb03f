"""Answer the term request in the issue of an `issues` event. Its text comes from the event's file, past any shell."""

import io
import json
import os
import re
import sys
import warnings
from pathlib import Path
from typing import Any

import comment

from rama_obo import NewTerm, RamaError, load_terms, suggest
from rama_obo.readers.requests.titles import OTHER_WORK

# "two new lake terms", but not "synonyms for terms"
_TERMS = r"(?:(?!(?:to|for|of|in|on|from) )[\w-]+ ){0,3}(?:terms?|class(?:es)?|concepts?)\b"
CALLED_A_REQUEST = re.compile(rf"(?i)\bNTRs?\b|\b(?:new|add|missing)[ -]{_TERMS}|\bterm[ -](?:request|proposal|for\b)")
ASKS = re.compile(rf"(?i)\b(?:(?:please|to|you) add|request\w*(?: for)?|need) {_TERMS}|\bterm label\b")


def answer(issue: dict[str, Any], ontology: str, **options: Any) -> str:
    terms = requested_terms(issue)
    text = suggest(ontology, terms, **options).markdown() if terms else ""
    done = comment.keep(issue["number"], f"<!-- rama-obo reply: {ontology} -->", text)
    return f"Terms requested: {len(terms)}. {done}"


def requested_terms(issue: dict[str, Any]) -> list[NewTerm]:
    """The reader trusts that it was given a request, and would take "Broken link" for a label. A tracker holds more."""
    title, body = issue["title"], issue["body"] or ""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # they would quote the issue in the log
            terms = load_terms(io.StringIO(body), title=title)  # as a string, it could name a file
    except RamaError:
        return []
    if any(map(CALLED_A_REQUEST.search, [title, *(label["name"] for label in issue.get("labels", ()))])):
        return terms
    is_described = any(term.definition or term.parents for term in terms)
    return terms if (is_described or ASKS.search(body)) and not OTHER_WORK.match(title) else []


if __name__ == "__main__":
    event = json.loads(Path(os.environ["GITHUB_EVENT_PATH"]).read_bytes())
    references = [line.strip() for line in os.environ.get("REFERENCE", "").splitlines() if line.strip()]
    try:
        print(
            answer(event["issue"], os.environ["ONTOLOGY"], reference=references, judge=os.environ.get("JUDGE") or None)
        )
    except (RamaError, OSError) as error:
        hint = ". The job needs the permission `issues: write`." if getattr(error, "code", 0) in (403, 404) else ""
        print(f"Error: {error}{hint}", file=sys.stderr)
        sys.exit(2)
