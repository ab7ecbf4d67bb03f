"""The `-o FILE` option of the commands that write one file."""

from collections.abc import Iterable
from pathlib import Path

import click

from rama_obo.errors import RamaError

output_file = click.Path(dir_okay=False, path_type=Path)


def refuse_overwriting(output: Path | None, inputs: Iterable[str | None]) -> None:
    if output and output.resolve() in [Path(name).resolve() for name in inputs if name]:
        raise RamaError(f"{output}: this is an input; give -o another name")
