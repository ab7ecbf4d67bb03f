"""`rama-obo suggest`"""

import os
from functools import partial
from pathlib import Path
from typing import Any

import click

from rama_obo.cli.id_ranges import chosen_range, id_range_options
from rama_obo.cli.options import engine_options, judge_option, reference_option

PATH = click.Path(path_type=Path, readable=False)  # the readers say what is wrong with a file, in one line


@click.command("suggest", short_help="Rank the parents of new terms, and write patches.")
@click.argument("ontology")
@click.argument("terms")
@click.option("--title", metavar="TEXT", help="The title of a request's issue, which may be all that names the term.")
@click.option("-o", "--output", "folder", type=PATH, metavar="DIR", default="rama-obo-out", show_default=True)
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "json", "markdown"]),
    default="text",
    show_default=True,
    help="What to print: a summary, the results, or a reply to the requester.",
)
@click.option("--top", type=click.IntRange(min=1), metavar="K", default=5, show_default=True, help="Parents a term.")
@click.option("--independent", is_flag=True, help="Place each term against the ontology alone.")
@click.option(
    "--positions",
    type=click.IntRange(min=0),
    metavar="N",
    default=0,
    help="Write the N best (parent, child) positions.",
)
@click.option(
    "--accept",
    type=click.Choice(["confident", "all", "none"]),
    default="confident",
    show_default=True,
    help="Which terms enter the patch under their best parent. Given parents do, except with none.",
)
@click.option("--move-children", is_flag=True, help="Move existing terms that belong under an accepted term.")
@click.option("--ignore-holds", is_flag=True, help="Accept held rows like any others.")
@click.option("--contributor", metavar="ORCID", multiple=True, help="For rows that name none; a name works too.")
@click.option("--date", metavar="YYYY-MM-DD", help="The creation date, for rows that have none.")
@click.option("--tracker-item", metavar="URL", help="The issue that asks for the terms, for rows that have none.")
@id_range_options
@click.option("--overwrite", is_flag=True, help="Discard the folder's decisions, and any edits to its files.")
@click.option("--model", type=PATH, metavar="DIR", help="A model saved by `rama-obo train`.")
@reference_option
@judge_option
@engine_options
def command(
    ontology: str,
    terms: str,
    title: str | None,
    folder: Path,
    form: str,
    id_ranges: Path | None,
    range_name: str | None,
    overwrite: bool,
    **options: Any,
) -> None:
    """Rank the parents of new terms, and write a review file and patches.

    TERMS is a TSV, CSV or XLSX table with a `label` column, a ROBOT template, a list of labels, or the text of a
    term request. - reads standard input.

    \b
      rama-obo suggest envo.obo new_terms.tsv
      rama-obo suggest envo.obo issue.md --title "NTR: tarn"
    """
    id_range = chosen_range(id_ranges, range_name)
    from rama_obo import load_ontology, load_terms, suggest
    from rama_obo.writers import summary
    from rama_obo.writers.folder import REVIEWS, Folder, files_of

    check_folder = partial(Folder(folder).check, overwrite=overwrite, kept=REVIEWS)
    check_folder(
        [Path(ontology), Path(terms) if os.path.lexists(terms) else None, id_ranges, *map(Path, options["reference"])]
    )
    new_terms, loaded = load_terms(terms, title=title), load_ontology(ontology)
    check_folder(files_of(loaded))  # its imports are known only now
    result = suggest(loaded, new_terms, id_range=id_range, folder=folder, overwrite=overwrite, **options)
    result.write(folder, overwrite=overwrite)
    if form == "text":
        click.echo(summary.after_suggest(result, ontology, folder))
    else:
        click.echo(result.json() if form == "json" else result.markdown(), nl=False)
