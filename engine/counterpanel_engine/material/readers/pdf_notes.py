"""What was filled into a PDF's form, or typed on its pages. Neither is part of a page's text."""

import ctypes
from collections.abc import Callable, Iterator
from typing import Any, Literal, NamedTuple

from counterpanel_engine import text
from counterpanel_engine.material.readers.document import TICKED, UNTICKED
from counterpanel_engine.material.readers.pdf_layout import Box


class Note(NamedTuple):
    kind: Literal["field", "typed", "struck", "drawn"]
    words: str
    box: Box
    label: str = ""


def notes_on(page: Any, form: Any) -> Iterator[Note]:
    from pypdfium2 import raw

    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        try:
            if not raw.FPDFAnnot_GetFlags(annotation) & (raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW):
                yield from _notes(annotation, page, form)
        finally:
            raw.FPDFPage_CloseAnnot(annotation)


def _notes(annotation: Any, page: Any, form: Any) -> Iterator[Note]:
    from pypdfium2 import raw

    raw.FPDFAnnot_GetRect(annotation, rect := raw.FS_RECTF())
    box, kind = Box(rect.left, rect.bottom, rect.right, rect.top), raw.FPDFAnnot_GetSubtype(annotation)
    if kind == raw.FPDF_ANNOT_WIDGET:
        if words := _value(annotation, form):
            getters = (raw.FPDFAnnot_GetFormFieldAlternateName, raw.FPDFAnnot_GetFormFieldName)
            yield Note("field", words, box, next(filter(None, (_string(get, form, annotation) for get in getters)), ""))
    elif kind not in (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP):
        if words := _string(raw.FPDFAnnot_GetStringValue, annotation, b"Contents"):
            yield Note("typed", words, box)
        if kind == raw.FPDF_ANNOT_STRIKEOUT:
            yield Note("struck", text.one_line(page.get_textpage().get_text_bounded(*box)), box)
        elif kind in (raw.FPDF_ANNOT_INK, raw.FPDF_ANNOT_STAMP, raw.FPDF_ANNOT_FILEATTACHMENT):
            yield Note("drawn", "", box)


def _value(annotation: Any, form: Any) -> str:
    from pypdfium2 import raw

    kind = raw.FPDFAnnot_GetFormFieldType(form, annotation)
    if kind in (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON):
        return TICKED if raw.FPDFAnnot_IsChecked(form, annotation) else UNTICKED
    # A list saves a code for its choice, and shows a label.
    options = range(raw.FPDFAnnot_GetOptionCount(form, annotation))
    chosen = [at for at in options if raw.FPDFAnnot_IsOptionSelected(form, annotation, at)]
    return (
        ", ".join(_string(raw.FPDFAnnot_GetOptionLabel, form, annotation, at) for at in chosen)
        or _string(raw.FPDFAnnot_GetFormFieldValue, form, annotation)
        or _string(raw.FPDFAnnot_GetStringValue, annotation, b"V")
    )


def _string(get: Callable[..., int], *arguments: object) -> str:
    buffer = (ctypes.c_ushort * (get(*arguments, None, 0) // 2))()
    get(*arguments, buffer, ctypes.sizeof(buffer))
    return text.one_line(bytes(buffer).decode("utf-16-le", errors="replace").rstrip("\0"))
