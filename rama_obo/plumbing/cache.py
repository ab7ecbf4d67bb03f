"""The cache of encodings, models and judges' answers: checksummed files, the least recently used leaving first."""

import contextlib
import os
import re
import zlib
from pathlib import Path

import platformdirs

from rama_obo.errors import RamaError, warn
from rama_obo.plumbing.atomic import write_files

KINDS = ("encodings", "models", "answers")
DEFAULT_GIGABYTES = 4
_OURS = re.compile(r"[\w.]+-[0-9a-f]{9,}\.(safetensors|log)(\.\w+\.part)?")


def folder() -> Path:
    return Path(os.environ.get("RAMA_OBO_CACHE") or platformdirs.user_cache_dir("rama-obo", appauthor=False))


def size_limit() -> int:
    """In bytes."""
    given = os.environ.get("RAMA_OBO_CACHE_GB") or DEFAULT_GIGABYTES
    try:
        return int(float(given) * 1e9)
    except (ValueError, OverflowError):
        raise RamaError(f"RAMA_OBO_CACHE_GB must be a number of gigabytes, not '{given}'") from None


def entries(kind: str, group: str = "*") -> list[Path]:
    """The files of a group, in a fixed order."""
    return sorted((folder() / kind).glob(f"{group}-*.safetensors"))


def put(kind: str, group: str, content: bytes) -> None:
    """Keep `content`. A cache that cannot be written costs time, not the run."""
    try:
        write_files({folder() / kind / f"{group}-{_checksum(content)}.safetensors": content})
        _trim()
    except OSError as error:
        _warn_unwritable(error)


def get(path: Path) -> bytes | None:
    """An entry's content, or None if it is gone or damaged."""
    try:
        content = path.read_bytes()
    except OSError:
        return None
    if not path.stem.endswith(_checksum(content)):
        discard(path)
        return None
    with contextlib.suppress(OSError):
        os.utime(path)
    return content


class Log:
    """Many small entries in one file, each a line with its checksum. A kill can cost only the line being written."""

    def __init__(self, kind: str, digest: str) -> None:
        self.path = folder() / kind / f"{kind}-{digest}.log"

    def read(self) -> list[str]:
        content = b""
        with contextlib.suppress(OSError):
            content = self.path.read_bytes()
            os.utime(self.path)
            _trim()
        lines = (line.partition(b" ") for line in content.split(b"\n"))
        return [entry.decode() for checksum, _, entry in lines if checksum == _checksum(entry).encode()]

    def add(self, line: str) -> None:
        """One write in append mode, so threads and runs can share the file. It also ends a line that was cut short."""
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with self.path.open("ab") as file:
                file.write(f"\n{_checksum(line.encode())} {line}".encode())
        except OSError as error:
            _warn_unwritable(error)


def discard(path: Path) -> None:
    with contextlib.suppress(OSError):
        path.unlink()


def usage(kind: str) -> dict[Path, os.stat_result]:
    """Every file of ours of one kind, with the drafts that a killed run left."""
    found = {}
    for path in filter(lambda path: _OURS.fullmatch(path.name), (folder() / kind).glob("*")):
        with contextlib.suppress(FileNotFoundError):  # another run may be trimming
            found[path] = path.stat()
    return found


def clear() -> None:
    for kind in KINDS:
        for path in usage(kind):
            path.unlink(missing_ok=True)


def _warn_unwritable(error: OSError) -> None:
    warn(f"cannot write to the cache in {folder()} ({error.strerror}); set RAMA_OBO_CACHE to speed up the next run")


def _checksum(content: bytes) -> str:
    return f"{len(content):x}{zlib.crc32(content):08x}"


def _trim() -> None:
    files = [item for kind in KINDS for item in usage(kind).items()]
    room = size_limit()
    for path, stat in sorted(files, key=lambda item: -item[1].st_mtime):
        room -= stat.st_size
        if room < 0:
            discard(path)
