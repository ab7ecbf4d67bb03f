"""New terms from wherever they are: a table, a request, or Python values."""

import io
import os
import re
from typing import Any

from rama_obo.readers.requests import is_request, read_request
from rama_obo.readers.tables.sheets import content_of, content_rows, name_of
from rama_obo.readers.tables.terms import table_terms, value_terms
from rama_obo.values.new_term import NewTerm

WORDED = re.compile(r": |\s.*[.?!]$|`|^(?:[^\s/\\]+ ){4}")  # as a request of one line is, and a file's name is not
FILE_SUFFIX = re.compile(r"(?<!\S)(?!https?:)\S*\.[A-Za-z]\w{0,4}$")


def load_terms(source: Any, *, title: str | None = None) -> list[NewTerm]:
    """Read new terms from a table, a ROBOT template, a list of labels or a term request.

    source: a path, "-" for standard input, an open file, or the text itself. Python values work too: labels,
        (label, definition) pairs, dicts keyed by headings, NewTerms, a DataFrame.
    title: of the request's issue. It gives the label where the text has none.
    """
    title = title or ""
    if isinstance(source, str) and _is_text(source):
        name, content = "text", content_of(io.StringIO(source))
    elif isinstance(source, str | os.PathLike) or hasattr(source, "read"):
        name, content = name_of(source), content_of(source)
    else:
        return value_terms(source)
    one_line = name == "text" and "\n" not in source
    if isinstance(content, str) and (one_line or is_request(content, title)):
        return read_request(content, title, name)
    return table_terms(content_rows(content, name), name)


def _is_text(source: str) -> bool:
    """A mistyped file name must stay an error, so one line is text only if no file would be called so."""
    if "\n" in source or not source.strip():
        return True
    return bool(WORDED.search(source[:1_000])) and not FILE_SUFFIX.search(source[-300:]) and not os.path.lexists(source)
