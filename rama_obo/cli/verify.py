"""`rama-obo verify`"""

from pathlib import Path
from typing import Any

import click

from rama_obo.cli.options import encoder_options
from rama_obo.cli.output import output_file, refuse_overwriting


@click.command(
    "verify",
    short_help="Judge whether pairs of names are is-a pairs.",
    epilog="""\b
Examples:
  rama-obo verify pairs.tsv --ontology envo.obo -o verdicts.tsv
  rama-obo verify pairs.tsv --train labelled.tsv -o verdicts.tsv""",
)
@click.argument("pairs")
@click.option("--ontology", metavar="FILE", help="Learn from this ontology's is_a edges.")
@click.option("--train", metavar="LABELLED_PAIRS", help="Learn from a table with child, parent and is_a columns.")
@click.option("-o", "--output", type=output_file, help="[default: standard output]")
@click.option("--method", type=click.Choice(["default", "paper"]), default="default", help="paper: as published.")
@click.option("--vectors", metavar="FILE", help="Word vectors in text format, in place of an encoder.")
@click.option("--thematic-words", metavar="FILE", help="Topic words, one a line.  [default: learned]")
@click.option("--threshold", type=click.FloatRange(-1, 1), help="Say yes above this score.  [default: 0; paper: 0.05]")
@encoder_options
def command(pairs: str, output: Path | None, **options: Any) -> None:
    """Judge whether each child in the table PAIRS is a kind of its parent.

    Without --encoder or --vectors, an encoder is chosen to suit the text.
    """
    from rama_obo.plumbing.atomic import write_files
    from rama_obo.verifier import verify
    from rama_obo.verifier.output import render

    refuse_overwriting(output, [pairs, *map(options.get, ["ontology", "train", "vectors", "thematic_words"])])
    table = render(verify(pairs, **options)).encode()
    if output:
        write_files({output: table})
    else:
        click.echo(table, nl=False)
