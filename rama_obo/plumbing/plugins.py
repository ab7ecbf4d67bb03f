"""Readers and writers that other packages add through entry points."""

from typing import Any

from rama_obo.errors import warn

READERS = "rama_obo.readers"
WRITERS = "rama_obo.writers"


def installed(group: str) -> dict[str, Any]:
    """What is registered in an entry-point group, by name. A broken plug-in is left out with a warning."""
    from importlib.metadata import entry_points

    plugins = {}
    for entry_point in sorted(entry_points(group=group), key=lambda entry_point: entry_point.name):
        try:
            plugins[entry_point.name] = entry_point.load()
        except Exception as error:
            warn(f"the plug-in {entry_point.name} ({entry_point.value}) could not be loaded: {error}")
    return plugins
