"""The `rama-obo` command. Each subcommand parses options, calls the API and prints."""

import functools
import gc
import importlib
import os
import sys
import traceback
import warnings
from typing import Any

import click

from rama_obo.cli.process import CRASHED, exit_statuses, own_streams
from rama_obo.errors import RamaWarning
from rama_obo.plumbing import progress

COMMANDS = ("suggest", "patch", "check", "verify", "train", "evaluate", "mcp", "cache")


class Commands(click.Group):
    """Imports a subcommand only when it is asked for, and turns every expected failure into one line."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return importlib.import_module(f"{__name__}.{cmd_name}").command if cmd_name in COMMANDS else None

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with exit_statuses():  # --help is printed from here
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        say_once = functools.cache(lambda text: click.echo(f"Warning: {text}", err=True))
        with exit_statuses(), warnings.catch_warnings(), progress.shown():
            warnings.simplefilter("always", RamaWarning)
            warnings.showwarning = lambda message, *_, **__: say_once(str(message))
            return super().invoke(ctx)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="rama-obo")
def main() -> None:
    """Find the is_a parents of new ontology terms, and write a patch that ROBOT applies."""


def run() -> None:
    """The program's entry, with the settings that a library must not impose on its process."""
    gc.set_threshold(500_000)  # a run makes many objects and few cycles
    for name in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):  # torch keeps a kernel for each tensor shape
        os.environ.setdefault(name, "32")
    with own_streams():
        try:
            main(prog_name="rama-obo")
        except Exception:
            traceback.print_exc()
            sys.exit(CRASHED)
        finally:
            gc.freeze()  # else Python would search all that torch made for cycles as it ends
