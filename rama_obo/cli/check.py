"""`rama-obo check`"""

from pathlib import Path
from typing import Any

import click

from rama_obo.cli.options import encoder_options, judge_option
from rama_obo.cli.output import output_file, refuse_overwriting
from rama_obo.cli.process import FINDING

FAILING = {"error": {"error"}, "warning": {"error", "warning"}, "none": set()}


@click.command(
    "check",
    short_help="Find the faults in a change to an ontology.",
    epilog="""\b
Examples:
  rama-obo check envo-edit.owl --base origin/main
  rama-obo check envo.obo --base envo-2024.obo --format json -o findings.json
  rama-obo check envo.obo""",
)
@click.argument("ontologies", metavar="ONTOLOGY...", nargs=-1, required=True)
@click.option("--base", metavar="FILE_OR_GIT_REF", help="Judge only what was added since. Without it, audit all.")
@click.option("--format", "form", type=click.Choice(["text", "github", "json"]), default="text", show_default=True)
@click.option("--fail-on", type=click.Choice(list(FAILING)), default="error", show_default=True, help="For status 1.")
@click.option("-o", "--output", type=output_file, help="Also write the report to this file, whatever the status.")
@click.option("--no-model", is_flag=True, help="Only the faults that take no model to see.")
@click.option("--most-doubts", type=click.IntRange(0), help="Doubtful edges to list.  [default: all; 50 in an audit]")
@click.option("--model", metavar="DIR", help="A model from `rama-obo train`, trained on the base or before it.")
@judge_option
@encoder_options
def command(
    ontologies: tuple[str], form: str, fail_on: str, output: Path | None, no_model: bool, **options: Any
) -> None:
    """Find wrong and missing parents, duplicates, cycles, and clashing or temporary IDs in a change to ONTOLOGY."""
    from rama_obo.checker import IncompleteCheck, check, reports
    from rama_obo.errors import RamaError

    refuse_overwriting(output, [*ontologies, options["base"]])
    findings = []
    try:
        for ontology in ontologies:
            findings += check(ontology, use_model=not no_model, **options)
    except RamaError as error:
        findings += error.findings if isinstance(error, IncompleteCheck) else []
        click.echo(reports.publish(findings, form, output, failure=str(error)), nl=False)
        raise
    click.echo(reports.publish(findings, form, output), nl=False)
    if any(finding.severity in FAILING[fail_on] for finding in findings):
        raise SystemExit(FINDING)
