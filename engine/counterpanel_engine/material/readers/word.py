"""Reads a Word document, after putting into its text what anydoc would pass over."""

import re
from typing import Any

from counterpanel_engine.material.readers import document, symbols
from counterpanel_engine.material.readers.parts import drop, has, packed, parsed, parts_of
from counterpanel_engine.material.sections import Extracted

_AMENDED = re.compile(r"word/(document|styles|footnotes|endnotes|header|footer)\d*\.xml")
_OFF = ("0", "false", "off")


def read_word(data: bytes) -> Extracted:
    amended, remarks = _amended(data)
    return document.read_document(amended, "docx", remarks)


def _amended(data: bytes) -> tuple[bytes, list[str]]:
    """Its trees are freed before the library builds its own."""
    parts: dict[str, Any] = parts_of(data)
    kinds = {name: found[1] for name in parts if (found := _AMENDED.fullmatch(name))}
    roots = {name: parsed(parts[name]) for name in kinds}
    (body,) = (body for root in roots.values() for body in root.iterchildren("{*}body"))
    remarks = [document.CHANGES] * has(body, "ins", "del", "moveTo") + [document.COMMENTS] * has(
        body, "commentReference"
    )
    remarks += [document.PICTURES] * has(body, "blip", "imagedata", "object", "altChunk")
    # Strict files have another namespace.
    w = body.tag.removesuffix("body")
    for margin in ("header", "footer"):
        distinct = {"".join(root.itertext()): root for name, root in roots.items() if kinds[name] == margin}
        _add(_add(_add(body, f"{w}p"), f"{w}r"), f"{w}t").text = document.PART + margin
        body.extend(block for root in distinct.values() for block in list(root))
    for root in roots.values():
        remarks += _remove_unseen(root, w)
        _restyle(root, w)
        _write_fields(root, w)
        remarks += _write_symbols(root, w)
    return packed(parts | roots), remarks


def _add(parent: Any, tag: str) -> Any:
    parent.append(child := parent.makeelement(tag))
    return child


def _make_text(element: Any, words: str, w: str) -> None:
    element.clear()
    element.tag, element.text = f"{w}t", words
    element.set("{http://www.w3.org/XML/1998/namespace}space", "preserve")


def _is_on(element: Any, w: str) -> bool:
    return element is not None and element.get(f"{w}val") not in _OFF


def _remove_unseen(root: Any, w: str) -> list[str]:
    """Deleted rows, and paragraphs that are gone with their mark, and so take no number."""
    remarks = []
    for mark in [each for each in root.iter(f"{w}del", f"{w}moveFrom", f"{w}vanish") if _is_on(each, w)]:
        holder, owner = mark.getparent(), mark.getparent().getparent()
        if holder.tag == f"{w}trPr" and owner.getparent() is not None:
            drop(owner)
        elif owner is not None and owner.tag == f"{w}pPr" and (paragraph := owner.getparent()).getparent() is not None:
            runs = [run for run in paragraph.iter(f"{w}r") if run.getparent().tag not in (f"{w}del", f"{w}moveFrom")]
            if paragraph.tag == f"{w}p" and all(_is_on(run.find(f"{w}rPr/{w}vanish"), w) for run in runs):
                remarks += [document.HIDDEN] * bool(runs)
                drop(paragraph)
    return remarks


def _restyle(root: Any, w: str) -> None:
    for each in list(root.iter(f"{w}b", f"{w}i", f"{w}bCs", f"{w}iCs")):
        drop(each)
    # Text may be raised by half-points instead. By a point or so, it is only lined up with something.
    for each in list(root.iter(f"{w}position")):
        if re.fullmatch(r"[4-9]|[1-9]\d|[2-9](\.\d+)?pt", each.get(f"{w}val", "")):
            for other in each.getparent().findall(f"{w}vertAlign"):
                drop(other)
            each.tag = f"{w}vertAlign"
            each.set(f"{w}val", "superscript")
    for each in list(root.iter(f"{w}vanish", f"{w}vertAlign")):
        if each.tag == f"{w}vanish":
            each.tag = f"{w}i"
        else:
            each.tag = f"{w}b"
            each.set(f"{w}val", "1" if each.get(f"{w}val") == "superscript" else "0")


def _write_fields(root: Any, w: str) -> None:
    """The tick boxes and lists of Word's older forms keep their state outside the text."""
    for field in list(root.iter(f"{w}checkBox", f"{w}ddList")):
        if field.tag == f"{w}checkBox":
            states = [*field.iterchildren(f"{w}checked"), *field.iterchildren(f"{w}default"), None]
            words = document.TICKED if _is_on(states[0], w) else document.UNTICKED
        else:
            entries = [each.get(f"{w}val") for each in field.iterchildren(f"{w}listEntry")]
            chosen = [*field.iterchildren(f"{w}result"), *field.iterchildren(f"{w}default")]
            words = "".join(entries[int(chosen[0].get(f"{w}val")) if chosen else 0 :][:1])
        run = next(field.iterancestors(f"{w}r"))
        run.addprevious(shown := run.makeelement(f"{w}r"))
        _make_text(_add(shown, f"{w}t"), f" {words} ", w)


def _write_symbols(root: Any, w: str) -> list[str]:
    written = []
    for fonts in root.iter(f"{w}rFonts"):
        if symbols.is_symbol_font(font := fonts.get(f"{w}ascii", "")):
            for words in fonts.getparent().itersiblings(f"{w}t"):
                words.text = symbols.shown(words.text or "", font)
                written.append(words.text)
    for each in list(root.iter(f"{w}sym")):
        written.append(symbols.shown(chr(int(each.get(f"{w}char"), 16)), each.get(f"{w}font", "")))
        _make_text(each, written[-1], w)
    for each in list(root.iter(f"{w}noBreakHyphen")):
        _make_text(each, "-", w)
    return [f"Symbols that could not be read stand as {symbols.UNKNOWN}."] * (symbols.UNKNOWN in "".join(written))
