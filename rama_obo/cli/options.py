"""Options that several commands share."""

from collections.abc import Callable
from typing import TypeVar

import click

from rama_obo.engine.settings import PRESETS

Command = TypeVar("Command", bound=Callable[..., None])


def encoder_options(command: Command) -> Command:
    encoder = click.option("--encoder", metavar="NAME_OR_DIR", help="A Hugging Face text encoder.")
    device = click.option("--device", metavar="D", help="cpu, cuda or mps.  [default: the fastest there is]")
    return encoder(device(command))


def judge_option(command: Command) -> Command:
    says = "A language model to judge the best candidates. Terms are sent to OPENAI_BASE_URL, with OPENAI_API_KEY."
    return click.option("--judge", metavar="MODEL", help=says)(command)


def reference_option(command: Command) -> Command:
    says = "Another ontology, such as ChEBI, whose hierarchy helps to rank and whose terms can be imported. Repeatable."
    return click.option("--reference", metavar="FILE", multiple=True, help=says)(command)


def engine_options(command: Command) -> Command:
    preset = click.option("--preset", type=click.Choice(list(PRESETS)), default="default", show_default=True)
    return preset(encoder_options(command))
