"""The ROBOT command that applies a patch and keeps the ontology's syntax and imports."""

import re
from pathlib import Path

from rama_obo.values.patch import Patch
from rama_obo.writers import shell, template
from rama_obo.writers.prefixes import ROBOT_PREFIXES, import_prefixes, template_prefixes

SYNTAXES = ("obo", "owl", "ofn", "owx", "omn", "ttl")  # ROBOT writes OBO Graphs JSON, but cannot read it
_READ_UTF8 = "-Dfile.encoding=UTF-8"  # Java before version 18 reads a template in the locale's encoding


def patched_path(ontology_path: Path, folder: Path) -> Path:
    return folder / f"patched-{ontology_path.name.removesuffix('.gz')}"


def robot_command(patch: Patch, folder: Path) -> str:
    """Empty for an ontology that came from no file that ROBOT reads."""
    source = patch.ontology.source
    if source.path is None or source.syntax not in SYNTAXES:
        return ""
    text = template.render(patch)
    words = ["robot", "template", *_prefix_flags(patch, text), "--merge-before", "--input", _path(source.path)]
    words += ["--template", _path(folder / template.NAME)]
    if patch.removals:
        words += ["unmerge", "--input", _path(folder / "remove.owl")]
    patched, java_option = _path(patched_path(source.path, folder)), "" if text.isascii() else _READ_UTF8
    # The format is named because ROBOT would write any .owl file as RDF/XML.
    output = ["--format", source.syntax, *(["--check", "false"] if source.syntax == "obo" else []), "--output", patched]
    idspaces = [
        f"{name}: {space}" for name, space in import_prefixes(patch).items() if (name, space) not in source.prefixes
    ]
    if source.syntax != "obo" or not idspaces:
        return shell.command([*words, "convert", *output], java_option)
    # In OBO format ROBOT cuts an IRI short, and so names another class, unless its input file has a prefix for it.
    words += ["convert", *(word for each in idspaces for word in ("--add-prefix", each)), "--output", f"{patched}.ofn"]
    return "\n".join(
        [shell.command(words, java_option), shell.command(["robot", "convert", "--input", f"{patched}.ofn", *output])]
    )


def _prefix_flags(patch: Patch, text: str) -> list[str]:
    """For the prefixes in the curator's own columns that ROBOT does not know, or would expand otherwise."""
    prefixes = template_prefixes(patch.ontology) | import_prefixes(patch)
    used = set(re.findall(r"\b([A-Za-z][\w.-]{0,40}):\w", text)).intersection(prefixes)
    unknown = sorted(prefix for prefix in used if prefixes[prefix] != ROBOT_PREFIXES.get(prefix))
    return [word for prefix in unknown for word in ("--prefix", f"{prefix}: {prefixes[prefix]}")]


def _path(path: Path) -> str:
    return f"./{path}" if str(path).startswith("-") else str(path)
