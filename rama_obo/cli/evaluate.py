"""`rama-obo evaluate`"""

from typing import Any

import click

from rama_obo.cli.options import engine_options, judge_option, reference_option
from rama_obo.plumbing import progress


@click.command("evaluate")
@click.argument("ontology")
@click.option("--later", metavar="NEWER_RELEASE", help="Test on the terms that this release added, not on a hold-out.")
@click.option("-o", "--output", "folder", metavar="DIR", default="rama-obo-out", show_default=True)
@click.option("--format", "form", type=click.Choice(["text", "json"]), default="text", show_default=True)
@click.option("--seed", type=int, default=0, metavar="N", help="Chooses the held-out terms.")
@judge_option
@reference_option
@engine_options
def command(ontology: str, later: str | None, folder: str, form: str, **options: Any) -> None:
    """Measure how often the suggestions are right on your ontology.

    Also writes the figures as JSON, and a picture of precision against coverage, into DIR.

    \b
      rama-obo evaluate envo.obo
      rama-obo evaluate envo-2021.obo --later envo-2025.obo
    """
    from rama_obo import evaluate

    evaluation = evaluate(ontology, later, **options)
    try:
        click.echo(evaluation.json() if form == "json" else evaluation.table())
    finally:  # neither a closed pipe nor a folder that cannot be written loses the figures
        progress.say(f"Wrote {' and '.join(map(str, evaluation.write(folder)))}")
