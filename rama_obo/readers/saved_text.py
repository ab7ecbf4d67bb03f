"""The text of a file that a person saved from a spreadsheet or an editor."""

import webencodings

from rama_obo.errors import RamaError

NOT_UNICODE = "this is not UTF-8 text, nor UTF-16 with a byte-order mark; save the file as UTF-8"


def decode(content: bytes, name: object) -> str:
    """UTF-8, or the UTF-16 that a byte-order mark declares, with Unix line ends."""
    try:
        text: str = webencodings.decode(content, webencodings.UTF8, errors="strict")[0]
    except UnicodeDecodeError as error:
        line = error.object[: error.start].decode(error.encoding).count("\n") + 1
        raise RamaError(f"{name}:{line}: {NOT_UNICODE}") from error
    return text.replace("\r\n", "\n").replace("\r", "\n")
