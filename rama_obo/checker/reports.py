"""Findings as text, as JSON, and for GitHub as annotations and a job summary."""

import json
import os
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from rama_obo.checker.findings import Finding
from rama_obo.plumbing.atomic import write_files
from rama_obo.writers import gfm

SUMMARY_BYTES = 1_000_000  # GitHub drops a summary of over 1 MiB
_NOT_IN_PROPERTY = "%\r\n:,"


def publish(findings: Sequence[Finding], form: str, output: Path | None, failure: str = "") -> bytes:
    """The report, which also goes to `output`; for GitHub, the job's summary too.

    A `failure` that left no findings gives no report, as an empty one would pass for a clean result.
    """
    if form == "github" and (path := os.environ.get("GITHUB_STEP_SUMMARY")):
        with Path(path).open("ab") as summary:
            summary.write(_utf8(as_summary(findings, failure)))
    if failure and not findings:
        return b""
    report = _utf8({"text": as_text, "json": as_json, "github": as_annotations}[form](findings))
    if output:
        write_files({output: report})
    return report


def as_text(findings: Sequence[Finding]) -> str:
    lines = [f"{_place(f)}: {f.severity}: {_sentence(f)} [{f.kind}]" for f in findings]
    return "".join(f"{line}\n" for line in [*lines, _tally(findings)])


def as_json(findings: Sequence[Finding]) -> str:
    """A list of objects, without the fields that do not apply."""
    records = [
        f._asdict() | {"suggestions": [s._asdict() for s in f.suggestions], "line": f.line or None} for f in findings
    ]
    records = [{key: value for key, value in record.items() if value not in ("", None, [])} for record in records]
    return json.dumps(records, indent=2, ensure_ascii=False) + "\n"


def as_annotations(findings: Sequence[Finding]) -> str:
    """Workflow commands, which GitHub shows on the lines of a pull request."""
    lines = []
    for finding in findings:
        properties = {"file": _in_workspace(finding.file), "line": finding.line, "title": finding.kind}
        listed = ",".join(
            f"{key}={_encode(str(value), _NOT_IN_PROPERTY)}" for key, value in properties.items() if value
        )
        lines.append(f"::{finding.severity} {listed}::{_encode(_sentence(finding), '%')}")
    return "".join(f"{line}\n" for line in [*lines, _tally(findings)])


def as_summary(findings: Sequence[Finding], failure: str = "") -> str:
    """Markdown with all the findings that fit, as GitHub annotates only ten of each severity."""
    lines = ["## rama-obo check", ""]
    lines += [f"The check could not finish: {gfm.plain(failure)}", ""] if failure else []
    lines += [_tally(findings)] if findings or not failure else []
    lines += ["", "| Severity | Kind | Where | Finding |", "|---|---|---|---|"] if findings else []
    size = 0
    for number, f in enumerate(findings):
        row = f"| {f.severity} | {f.kind} | {gfm.plain(_place(f))} | {gfm.plain(_sentence(f))} |"
        size += len(row.encode()) + 1
        if size > SUMMARY_BYTES:
            lines += ["", f"{len(findings) - number:,} more are in the log."]
            break
        lines.append(row)
    return "\n".join([*lines, "", ""])


def _sentence(finding: Finding) -> str:
    """On one line, so that no label can start a workflow command."""
    better = ", ".join(f"{s.parent_id} ({s.parent_label}) {s.confidence:.2f}" for s in finding.suggestions)
    return " ".join(f"{finding.message}{f'. Suggested: {better}' if better else ''}".split())


def _place(finding: Finding) -> str:
    return f"{finding.file}:{finding.line}" if finding.file and finding.line else finding.file or finding.id


def _tally(findings: Sequence[Finding]) -> str:
    counts = Counter(finding.severity for finding in findings)
    parts = [f"{count:,} {severity}{'s' * (count > 1)}" for severity, count in sorted(counts.items())]
    return f"{', '.join(parts) or 'No findings'}."


def _in_workspace(file: str) -> str:
    workspace = Path(os.environ.get("GITHUB_WORKSPACE", ".")).resolve()
    path = Path(file).resolve()
    return path.relative_to(workspace).as_posix() if file and path.is_relative_to(workspace) else file


def _encode(text: str, marks: str) -> str:
    return text.translate({ord(mark): f"%{ord(mark):02X}" for mark in marks})


def _utf8(text: str) -> bytes:
    return text.encode(errors="surrogateescape")  # a file's name may be in no encoding
