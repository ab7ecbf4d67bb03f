"""`rama-obo patch`"""

from pathlib import Path

import click


@click.command("patch")
@click.argument("ontology")
@click.argument("review_file", type=click.Path(path_type=Path, readable=False))
@click.option(
    "-o",
    "--output",
    "folder",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="The folder that `suggest` wrote.  [default: the one that REVIEW_FILE is in or came from]",
)
@click.option("--reference", metavar="FILE", multiple=True, help="Only for a parent from it that you typed in.")
@click.option("--overwrite", is_flag=True, help="Replace the patches even if they were edited.")
def command(ontology: str, review_file: Path, folder: Path | None, reference: tuple[str, ...], overwrite: bool) -> None:
    """Rebuild the patches from an edited review file.

    \b
      rama-obo patch envo.obo rama-obo-out/suggestions.tsv
      rama-obo patch envo.obo ~/Downloads/"suggestions (1).tsv"
    """
    from rama_obo import load_review
    from rama_obo.writers import summary

    result = load_review(ontology, review_file, folder=folder, reference=reference)
    folder = result.origin.folder or review_file.parent
    result.write_patches(folder, overwrite=overwrite)
    click.echo(summary.after_review(result, review_file, folder))
