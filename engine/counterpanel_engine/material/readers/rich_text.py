"""Reads RTF, after restyling the raised, hidden and deleted text that anydoc would run into the rest."""

import re

from counterpanel_engine.material.readers import document
from counterpanel_engine.material.sections import Extracted

# The first choice steps over a backslash that is part of the text.
_CONTROL = re.compile(rb"\\\\|\\(b|i|v|super|sub|nosupersub|up|deleted)(?![a-z])(-?\d+)?")
_RESTYLED = {b"v": b"i", b"super": b"b", b"up": b"b", b"deleted": b"strike"}
_UNREAD = {
    rb"\\annotation\b": document.COMMENTS,
    rb"\\(deleted|revised)\b": document.CHANGES,
    rb"\\(pict|object)\b": document.PICTURES,
    rb"\\(header|footer)[lrf]?\b": "Its page headers and footers were not read.",
    rb"\\formfield\b": "The tick boxes and lists of its form were not read.",
}


def read_rich_text(data: bytes) -> Extracted:
    remarks = [remark for sign, remark in _UNREAD.items() if re.search(sign, data)]
    return document.read_document(_CONTROL.sub(_restyled, data), "rtf", remarks)


def _restyled(control: re.Match[bytes]) -> bytes:
    if control[1] in _RESTYLED:
        return b"\\" + _RESTYLED[control[1]] + (b"0" if control[2] == b"0" else b"1")
    # Underlining stands in for bold and italic, since it changes nothing.
    return control[0] if not control[1] else rb"\ul0" if control[1] in (b"b", b"i") else rb"\b0"
