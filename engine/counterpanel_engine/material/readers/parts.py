"""The XML parts of an office file, which a reader amends before the library reads them."""

import io
import zipfile
from collections.abc import Mapping
from typing import Any


def parsed(xml: bytes) -> Any:
    from lxml import etree

    return etree.fromstring(xml, etree.XMLParser(resolve_entities=False))


def parts_of(data: bytes) -> dict[str, bytes]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def packed(parts: Mapping[str, Any]) -> bytes:
    """Each part is bytes, or an element."""
    from lxml import etree

    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, part in parts.items():
            archive.writestr(name, part if isinstance(part, bytes) else etree.tostring(part, encoding="utf-8"))
    return buffer.getvalue()


def drop(element: Any) -> None:
    """The text that follows it stays."""
    parent, before = element.getparent(), element.getprevious()
    if element.tail and before is not None:
        before.tail = (before.tail or "") + element.tail
    elif element.tail:
        parent.text = (parent.text or "") + element.tail
    parent.remove(element)


def has(root: Any, *names: str) -> bool:
    return next(root.iter(*(f"{{*}}{name}" for name in names)), None) is not None
