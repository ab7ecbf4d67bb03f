"""`rama-obo mcp`"""

import os
import signal
from pathlib import Path
from typing import Any

import click

from rama_obo.cli.id_ranges import chosen_range, id_range_options
from rama_obo.cli.options import engine_options, reference_option
from rama_obo.errors import RamaError


@click.command("mcp", short_help="Serve an ontology to a curator's agent, over MCP.")
@click.argument("ontology")
@click.option(
    "-o",
    "--output",
    type=click.Path(path_type=Path, file_okay=False),
    metavar="DIR",
    default="rama-obo-out",
    show_default=True,
    help="Each patch gets a new folder in this one.",
)
@click.option("--contributor", metavar="ORCID", multiple=True, help="For terms that name none; a name works too.")
@id_range_options
@click.option("--model", type=click.Path(path_type=Path), metavar="DIR", help="A model saved by `rama-obo train`.")
@reference_option
@engine_options
def command(ontology: str, output: Path, id_ranges: Path | None, range_name: str | None, **options: Any) -> None:
    """Run an MCP server on standard input and output, with tools that find, place and patch terms of ONTOLOGY.

    An MCP client starts it, with a command such as:

    \b
      rama-obo mcp /path/to/envo-edit.owl -o /path/to/patches
    """
    try:
        from rama_obo.server.tools import serve
    except ImportError as error:
        raise RamaError(f"this needs the MCP SDK: pip install 'rama-obo[mcp]' ({error})") from error
    from rama_obo.server.workspace import Workspace

    workspace = Workspace(ontology, output, id_range=chosen_range(id_ranges, range_name), **options)
    # Python would wait for a thread that is training, or reading standard input. All files are written atomically.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    serve(workspace)
    os._exit(0)
