"""The two options that name an ID range."""

from pathlib import Path

import click

from rama_obo.cli.options import Command
from rama_obo.values.id_range import IdRange


def id_range_options(command: Command) -> Command:
    path = click.Path(path_type=Path, readable=False)
    file = click.option("--id-ranges", type=path, metavar="FILE", help="An ODK *-idranges.owl file, for --id-range.")
    name = click.option(
        "--id-range", "range_name", metavar="NAME", help="Mint IDs from the range of this owner or number."
    )
    return file(name(command))


def chosen_range(id_ranges: Path | None, range_name: str | None) -> IdRange | None:
    if (id_ranges is None) != (range_name is None):
        raise click.UsageError("--id-ranges FILE and --id-range NAME go together")
    from rama_obo import load_id_range

    return load_id_range(id_ranges, range_name) if id_ranges and range_name else None
