"""Writing files so that a kill or a full disk leaves the old content or the new, never a part."""

import contextlib
import time
import uuid
from collections.abc import Iterable, Mapping
from pathlib import Path

ABANDONED_AFTER = 3600  # seconds; a younger draft may be another run's


def write_files(contents: Mapping[Path, bytes], remove: Iterable[Path] = ()) -> None:
    """Write every file beside its place. Once all are whole, delete `remove` and move them in, in the order given."""
    drafts = {path: path.with_name(f".{path.name}.{uuid.uuid4().hex}.part") for path in contents}
    try:
        for path, draft in drafts.items():
            _write_draft(path, draft, contents[path])
        for path in remove:
            path.unlink(missing_ok=True)
        for path, draft in drafts.items():
            draft.replace(path)
    finally:
        for draft in drafts.values():
            with contextlib.suppress(OSError):
                draft.unlink()
    for folder in {path.parent for path in contents}:
        _sweep(folder)


def _write_draft(path: Path, draft: Path, content: bytes) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(content)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error  # the name that the user knows


def _sweep(folder: Path) -> None:
    """Delete the drafts that killed runs left."""
    for draft in folder.glob(f".*.{'[0-9a-f]' * 32}.part"):
        with contextlib.suppress(OSError):
            if time.time() - draft.stat().st_mtime > ABANDONED_AFTER:
                draft.unlink()
