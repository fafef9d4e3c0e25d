"""Reads HTML, without fetching or running anything. anydoc takes it as the one chapter of an EPUB."""

import codecs
import re
from contextlib import suppress
from typing import Any

from counterpanel_engine.material.readers import document
from counterpanel_engine.material.readers.parts import drop, packed
from counterpanel_engine.material.readers.text_files import decode_with_remarks
from counterpanel_engine.material.sections import Extracted

_BOOK = {
    "mimetype": b"application/epub+zip",
    "META-INF/container.xml": b'<container xmlns="urn:oasis:names:tc:opendocument:xmlns:container">'
    b'<rootfiles><rootfile full-path="book.opf"/></rootfiles></container>',
    "book.opf": b'<package xmlns="http://www.idpf.org/2007/opf"><manifest><item id="page" href="page.html" '
    b'media-type="application/xhtml+xml"/></manifest><spine><itemref idref="page"/></spine></package>',
}
_CHARSET = re.compile(rb"<meta[^>]+charset=[\"']?(?!utf)([\w-]+)", re.IGNORECASE)
_NAME = re.compile(r"[a-z][a-z\d-]*")
_UNSEEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden|font-size\s*:\s*0(?![.\d])", re.IGNORECASE)
_WEIGHT = re.compile(r"\bfont(-weight)?\s*:[^;}]*", re.IGNORECASE)
_RAISED = re.compile(r"vertical-align\s*:\s*super", re.IGNORECASE)
_BOXES = {"div", "section", "article", "header", "footer", "main", "nav", "aside", "address", "center", "form"}
_BOXES |= {"dl", "dt", "dd", "figure", "figcaption", "fieldset", "legend", "details", "summary"}
_NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def read_web_page(data: bytes, source: str) -> Extracted:
    declared = None
    if (found := _CHARSET.search(data[:2000])) and not data.startswith(codecs.BOM_UTF8):
        declared = as_browsers_take(found[1].decode())
    content, remarks = decode_with_remarks(data, source, declared)
    return read_html(content, Extracted(remarks=remarks))


def as_browsers_take(charset: str) -> str | None:
    """Pages and mail that declare Latin-1 use Windows' € and quotation marks."""
    with suppress(LookupError):
        return "cp1252" if codecs.lookup(charset).name in ("iso8859-1", "ascii") else charset
    return None


def read_html(content: str, into: Extracted) -> Extracted:
    book, remarks = _as_book(content)
    return document.read_document(book, "epub", remarks, into) if book else into


def _as_book(content: str) -> tuple[bytes, list[str]]:
    from lxml import etree

    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    root = etree.fromstring(_NOT_IN_XML.sub(" ", content).encode(errors="replace"), parser)
    if root is None or root.find("body") is None:
        return b"", []
    remarks = []
    for element in list(root.iter("*"))[1:]:
        remarks += _amend(element)
    for name in list(root.attrib):
        del root.attrib[name]
    return packed(_BOOK | {"page.html": root}), remarks


def _amend(element: Any) -> list[str]:
    tag, style, remarks = element.tag, element.get("style", ""), []
    if tag == "style":
        element.text = _WEIGHT.sub("", element.text or "")
        return ["Text that its style sheet hides, if any, was left out."] * (
            "display:none" in element.text.replace(" ", "")
        )
    is_hidden = element.get("hidden") is not None or (
        _UNSEEN.search(style) and (len(element) == 0 or "size" not in style)
    )
    if is_hidden or tag in ("script", "template", "noscript", "svg", "iframe", "canvas"):
        drop(element)
        if tag in ("svg", "iframe", "canvas"):
            return [document.PICTURES]
        return [document.HIDDEN] if is_hidden and "".join(element.itertext()).strip() else []
    if tag in ("img", "object", "embed", "video"):
        remarks = [document.PICTURES]
    elif tag in ("input", "select"):
        words = _entered(element)
        element.clear(keep_tail=True)
        element.tag, element.text = "span", f" {words} "
    elif tag == "sup" or _RAISED.search(style):
        element.tag = "b"
    elif tag in ("b", "strong") or not _NAME.fullmatch(tag):
        element.tag = "span"
    elif tag in _BOXES:
        # With a paragraph inside it, a box is set apart from the text around it.
        element.tag = "div"
        element.append(element.makeelement("p"))
    # XML allows fewer names than HTML does.
    kept = {name: value for name, value in element.items() if _NAME.fullmatch(name) and name != "xmlns"}
    element.attrib.clear()
    element.attrib.update(kept | ({"style": _WEIGHT.sub("", style)} if style else {}))
    return remarks


def _entered(control: Any) -> str:
    if control.tag == "select":
        options = list(control.iter("option"))
        return ", ".join(
            each.text or "" for each in [o for o in options if o.get("selected") is not None] or options[:1]
        )
    kind = control.get("type", "").lower()
    if kind in ("checkbox", "radio"):
        return document.UNTICKED if control.get("checked") is None else document.TICKED
    return "" if kind in ("hidden", "password") else str(control.get("value", ""))
