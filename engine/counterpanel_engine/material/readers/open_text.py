"""Reads an OpenDocument text, after putting into it what anydoc would pass over."""

import re
from typing import Any

from counterpanel_engine.material.readers import document
from counterpanel_engine.material.readers.parts import drop, has, packed, parsed, parts_of
from counterpanel_engine.material.sections import Extracted

_TEXT, _STYLE, _FO, _FORM, _DRAW = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}"
    for name in ("text", "style", "xsl-fo-compatible", "form", "drawing")
)


def read_open_text(data: bytes) -> Extracted:
    parts: dict[str, Any] = parts_of(data)
    roots = {name: parsed(parts[name]) for name in ("content.xml", "styles.xml") if name in parts}
    body = roots["content.xml"].find("{*}body/{*}text")
    remarks = [document.CHANGES] * has(body, "changed-region") + [document.COMMENTS] * has(body, "annotation")
    hidden = [each for each in body.iter(f"{_TEXT}section") if each.get(f"{_TEXT}display") == "none"]
    for each in [*hidden, *body.iter("{*}annotation")]:
        drop(each)
    _write_controls(body)
    for margin in ("header", "footer"):
        body.append(mark := body.makeelement(f"{_TEXT}p"))
        mark.text = document.PART + margin
        distinct = {"".join(each.itertext()): each for root in roots.values() for each in root.iter(_STYLE + margin)}
        body.extend(block for each in distinct.values() for block in list(each))
    for style in (each for root in roots.values() for each in root.iter(f"{_STYLE}text-properties")):
        for name in ("font-weight", "font-style"):
            style.attrib.pop(_FO + name, None)
        if position := style.get(f"{_STYLE}text-position"):
            style.set(f"{_FO}font-weight", "bold" if re.match("super|[1-9]", position) else "normal")
        if display := style.get(f"{_TEXT}display"):
            style.set(f"{_FO}font-style", "italic" if display == "none" else "normal")
    return document.read_document(packed(parts | roots), "odt", remarks + [document.HIDDEN] * bool(hidden))


def _write_controls(body: Any) -> None:
    """A form keeps its ticks and values apart from the places where they show."""
    controls = {each.get(f"{_FORM}id"): each for each in body.iter(f"{_FORM}*")}
    for place in list(body.iter(f"{_DRAW}control")):
        if (control := controls.get(place.get(f"{_DRAW}control"))) is None:
            continue
        words = control.get(f"{_FORM}current-value", "")
        if control.tag in (f"{_FORM}checkbox", f"{_FORM}radio"):
            is_on = (
                control.get(f"{_FORM}current-state") == "checked" or control.get(f"{_FORM}current-selected") == "true"
            )
            words = f"{document.TICKED if is_on else document.UNTICKED} {control.get(f'{_FORM}label', '')}"
        place.clear(keep_tail=True)
        place.tag, place.text = f"{_TEXT}span", f" {words} "
