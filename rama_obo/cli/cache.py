"""`rama-obo cache`"""

import click

from rama_obo.plumbing import cache


@click.group("cache")
def command() -> None:
    """Show or clear the cache of encodings and trained models.

    RAMA_OBO_CACHE moves it, and RAMA_OBO_CACHE_GB bounds its size.
    """


@command.command()
def show() -> None:
    """Say where the cache is, and how large."""
    click.echo(f"{cache.folder()} (at most {cache.size_limit() / 1e9:g} GB)")
    for kind in cache.KINDS:
        sizes = [stat.st_size for stat in cache.usage(kind).values()]
        click.echo(f"{kind:10}{len(sizes):6} files{sum(sizes) / 1e6:10.1f} MB")


@command.command()
def clear() -> None:
    """Delete all that is cached. Downloaded encoders stay in Hugging Face's own cache."""
    cache.clear()
    click.echo(f"Cleared {cache.folder()}")
