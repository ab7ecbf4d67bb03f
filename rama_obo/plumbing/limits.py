"""The most that rama-obo reads. Each limit lies well above real ontologies and term tables."""

from pathlib import Path

from rama_obo.errors import RamaError

MAX_FILE_BYTES = 2**30  # an ontology file, after gunzip
MAX_EXPANSION = 200  # times its own size that gunzip or XML entities may make a file...
FREE_EXPANSION_BYTES = 2**25  # ...once the result is larger than this
MAX_ENTITY_BYTES = 10_000  # that one XML entity stands for
MAX_IRI_LENGTH = 10_000
MAX_TERMS = 1_000_000
MAX_NESTING = 200  # levels of XML elements or OWL expressions
MAX_TABLE_BYTES = 2**28  # after unzipping
MAX_TABLE_ROWS = 200_000
MAX_COLUMNS = 16_384  # these two are a spreadsheet's own limits
MAX_LINES = 1_048_576
MAX_CELLS = 20_000_000  # empty ones included
MAX_CELL_LENGTH = 100_000  # characters


def enforce(amount: int, limit: int, what: str, where: object) -> None:
    """Refuse an amount past its limit: `enforce(len(rows), MAX_TABLE_ROWS, "rows", path)`."""
    if amount > limit:
        raise RamaError(f"{where}: more than {limit:,} {what}, which is the most that rama-obo reads")


def expansion_limit(size: int) -> int:
    """How many bytes a file of this size may grow to."""
    return min(MAX_FILE_BYTES, max(FREE_EXPANSION_BYTES, MAX_EXPANSION * size))


def read_bytes(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    """The content of a file or a pipe."""
    content = bytearray()
    try:
        enforce(path.stat().st_size, limit, "bytes", path)
        if path.is_file():
            return path.read_bytes()
        with path.open("rb") as pipe:
            while chunk := pipe.read(2**20):
                content += chunk
                enforce(len(content), limit, "bytes", path)
    except OSError as error:
        raise RamaError(f"{path}: {error.strerror}") from error
    return bytes(content)
