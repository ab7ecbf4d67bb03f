"""The ROBOT command that applies a patch and keeps the ontology's syntax and imports."""

import re
import shlex
from pathlib import Path

from rama_obo.values.patch import Patch
from rama_obo.writers import template
from rama_obo.writers.prefixes import ROBOT_PREFIXES, template_prefixes

# Java before version 18 reads a template in the locale's encoding.
_READ_UTF8 = 'export ROBOT_JAVA_ARGS="$ROBOT_JAVA_ARGS -Dfile.encoding=UTF-8"'


def patched_path(ontology_path: Path, folder: Path) -> Path:
    return folder / f"patched-{ontology_path.name.removesuffix('.gz')}"


def robot_command(patch: Patch, folder: Path) -> str:
    """Lines for a POSIX shell. Empty for an ontology that came from no file."""
    source = patch.ontology.source
    if source.path is None:
        return ""
    text = template.render(patch)
    words = ["robot", "template", *_prefix_flags(patch, text), "--merge-before", "--input", _path(source.path)]
    words += ["--template", _path(folder / "patch.tsv")]
    if patch.removals:
        words += ["unmerge", "--input", _path(folder / "remove.owl")]
    # The format is named because ROBOT would write any .owl file as RDF/XML.
    words += ["convert", "--format", source.syntax, *(["--check", "false"] if source.syntax == "obo" else [])]
    words += ["--output", _path(patched_path(source.path, folder))]
    return shlex.join(words) if text.isascii() else f"{_READ_UTF8}\n{shlex.join(words)}"


def _prefix_flags(patch: Patch, text: str) -> list[str]:
    """For the prefixes in the curator's own columns that ROBOT does not know."""
    prefixes = template_prefixes(patch.ontology)
    unknown = set(re.findall(r"\b([A-Za-z][\w.-]{0,40}):\w", text)).intersection(prefixes).difference(ROBOT_PREFIXES)
    return [word for prefix in sorted(unknown) for word in ("--prefix", f"{prefix}: {prefixes[prefix]}")]


def _path(path: Path) -> str:
    return f"./{path}" if str(path).startswith("-") else str(path)
