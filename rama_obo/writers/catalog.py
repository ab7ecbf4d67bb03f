"""A catalog for the output folder, through which ROBOT finds the imports of the patched ontology."""

import os
from pathlib import Path
from xml.etree import ElementTree

NAME = "catalog-v001.xml"


def render(catalog: Path, folder: Path) -> bytes | None:
    """The entries of the ontology's own catalog, as ROBOT reads them, leading to the same files from `folder`."""
    try:
        entries = ElementTree.parse(catalog).iterfind(".//*[@name][@uri]")
    except (ElementTree.ParseError, ValueError):  # ROBOT cannot read it either
        return None
    home, folder = catalog.parent.resolve(), folder.resolve()
    way = Path(os.path.relpath(home, folder)).as_posix() if home.anchor == folder.anchor else home.as_uri()
    root = ElementTree.Element("catalog", xmlns="urn:oasis:names:tc:entity:xmlns:xml:catalog", prefer="public")
    for entry in entries:
        uri = entry.attrib["uri"]
        is_absolute = ":" in uri or uri.startswith("/")
        ElementTree.SubElement(root, "uri", name=entry.attrib["name"], uri=uri if is_absolute else f"{way}/{uri}")
    ElementTree.indent(root)
    return bytes(ElementTree.tostring(root, encoding="utf-8", xml_declaration=True)) + b"\n"
