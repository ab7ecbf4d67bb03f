"""An ontology as it was at a git ref, imports and catalog included."""

import os
import re
import subprocess
from pathlib import Path

from rama_obo.errors import RamaError
from rama_obo.ontology import Ontology
from rama_obo.plumbing import limits
from rama_obo.readers import fetch_from_disk, read_ontology

# Git sets these for its hooks. They hold only in the hook's own folder.
_HOOK_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")
_LFS_POINTER = re.compile(rb"version https://git-lfs\.github\.com/spec/v1\s.*?oid sha256:([0-9a-f]{64})", re.DOTALL)


def read_at(ref: str, path: Path) -> Ontology | None:
    """The ontology where HEAD forked from `ref`, or exactly at `ref:file`. None if the file is new since."""
    repository = _Repository(path, ref)
    revision, _, named = ref.partition(":")
    commit = repository.text("rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}")
    if not commit and ref == "HEAD":  # before the first commit
        return None
    if not commit:
        raise RamaError(f"{ref}: no such file or git ref; in a shallow clone, fetch it first")
    if named:
        path = repository.root / named
    else:
        commit = repository.text("merge-base", commit, "HEAD") or commit  # a shallow clone may know of none
        path = repository.earlier_path(commit, path.parent.resolve() / path.name)
    content = repository.read(commit, path)
    if content is None and named:
        raise RamaError(f"{ref}: {revision} has no such file")
    if content is None:
        return None
    name = f"{revision}:{repository.name(path)}"
    if _LFS_POINTER.match(content):
        raise RamaError(f"{name}: Git LFS has not fetched it; run `git lfs fetch origin {commit}` first")
    return read_ontology(content, path, lambda other: repository.read_import(commit, other), name)


class _Repository:
    def __init__(self, path: Path, ref: str) -> None:
        self.root = path.parent
        try:
            done = self._run("rev-parse", "--show-toplevel")
        except FileNotFoundError as error:
            raise RamaError(f"{ref}: no such file, and git is not installed") from error
        if done.returncode:
            cause = os.fsdecode(done.stderr).partition("\n")[0]
            raise RamaError(f"{ref}: no such file, and git cannot look for it as a ref: {cause}")
        self.root = Path(os.fsdecode(done.stdout).removesuffix("\n")).resolve()

    def text(self, *arguments: str, given: str = "") -> str:
        return os.fsdecode(self._run(*arguments, given=given).stdout).strip()

    def name(self, path: Path) -> str:
        return path.relative_to(self.root).as_posix()

    def read(self, commit: str, path: Path) -> bytes | None:
        where = f"{commit}:{self.name(path)}"
        match self.text("cat-file", "--batch-check", "--follow-symlinks", given=where).split():
            case [blob, "blob", size] if size.isdigit():
                limits.enforce(int(size), limits.MAX_FILE_BYTES, "bytes", where)
                return self._through_lfs(self._run("cat-file", "blob", blob).stdout)
        return None

    def read_import(self, commit: str, path: Path) -> bytes | None:
        """What git lacks, such as a generated module or a file that LFS has not fetched, is taken as it is now."""
        if not path.is_relative_to(self.root):
            return fetch_from_disk(path)
        content = self.read(commit, path)
        if content is None:
            return None if self.text("ls-files", "--", self.name(path)) else fetch_from_disk(path)
        return fetch_from_disk(path) if _LFS_POINTER.match(content) else content

    def earlier_path(self, commit: str, path: Path) -> Path:
        """Where the file was, if it has been renamed since."""
        if self.text("ls-tree", commit, "--", self.name(path)):
            return path
        fields = self.text("diff", "--find-renames", "--diff-filter=R", "--name-status", "-z", commit, "--").split("\0")
        renamed_from = dict(zip(fields[2::3], fields[1::3], strict=False))
        return self.root / renamed_from.get(self.name(path), self.name(path))

    def _through_lfs(self, content: bytes) -> bytes:
        """The file that a pointer of Git LFS stands for, if it is on this machine. Nothing is downloaded."""
        if not (pointer := _LFS_POINTER.match(content)):
            return content
        digest = pointer[1].decode()
        storage = self.root / self.text("rev-parse", "--git-common-dir") / (self.text("config", "lfs.storage") or "lfs")
        return fetch_from_disk(storage / "objects" / digest[:2] / digest[2:4] / digest) or content

    def _run(self, *arguments: str, given: str = "") -> subprocess.CompletedProcess[bytes]:
        environment = {name: value for name, value in os.environ.items() if name not in _HOOK_VARIABLES}
        command = ["git", "--literal-pathspecs", "-C", os.fspath(self.root), *arguments]
        return subprocess.run(command, input=os.fsencode(given), capture_output=True, env=environment, check=False)
