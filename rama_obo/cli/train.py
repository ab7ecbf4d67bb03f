"""`rama-obo train`"""

from typing import Any

import click

from rama_obo.cli.options import engine_options


@click.command("train")
@click.argument("ontology")
@click.option("-o", "--output", "folder", metavar="DIR", required=True, help="The model folder.")
@engine_options
@click.option("--epochs", type=click.IntRange(min=0), metavar="N", help="Epochs of the RAMA network.")
@click.option(
    "--interactions",
    metavar="LIST",
    help="Mutual attentions, such as qd-pt,qt-cd (query definition with parent term...), or all, or none.",
)
@click.option("--unification/--no-unification", default=None, help="Share the parent and child matrices.")
@click.option("--seed", type=click.IntRange(0, 2**31), metavar="N")
def command(ontology: str, folder: str, interactions: str | None, **options: Any) -> None:
    """Train a model to keep or share. If interrupted, run it again to resume.

    \b
      rama-obo train envo.obo -o envo-model --preset best
      rama-obo suggest envo.obo new_terms.tsv --model envo-model
    """
    from rama_obo import train
    from rama_obo.engine.settings import parse_interactions

    train(ontology, folder, interactions=None if interactions is None else parse_interactions(interactions), **options)
    click.echo(f"The model is in {folder}. Give that folder to `rama-obo suggest` as --model.")
