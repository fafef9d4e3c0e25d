"""Reads a PDF page by page."""

import re
import threading
import unicodedata
from contextlib import closing
from typing import Any

from counterpanel_engine import text
from counterpanel_engine.material.readers import pdf_layout
from counterpanel_engine.material.readers.pdf_notes import Note, notes_on
from counterpanel_engine.material.readers.pdf_rules import take_ruled
from counterpanel_engine.material.sections import BETWEEN_CELLS, Extracted, clipped
from counterpanel_models.errors import InputError

MOST_PAGES = 5000
_MOST_CHARS = 50 * 10**6
_STAMP_CHARS = 40
"""A scanner may stamp its name or a page number on a picture."""
_FULL_LINE_CHARS = 40
_PLAIN_FORM = 1
_NOTES = {"typed": "Note on this page", "struck": "Struck out on this page"}
# PDFium marks a word that is hyphenated across lines with U+0002 or U+FFFE.
_UNPRINTED = re.compile("[\0-\x08\x0b-\x1f\xad\ufffe\uffff]")
# Fonts give ligatures, and radicals for the Chinese characters that look like them.
_LOOKALIKES = re.compile("[\u2f00-\u2fd5\ufb00-\ufb06]")
# PDFium is not thread-safe, even between documents.
_PDFIUM = threading.Lock()


def read_pdf(data: bytes, source: str) -> Extracted:
    import pypdfium2 as pdfium

    try:
        with _PDFIUM, closing(pdfium.PdfDocument(data)) as document:
            return _pages(document, source)
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
            raise InputError(f"{source} is locked with a password. Attach a copy without one.") from None
        raise InputError(f"{source} is damaged, or is not a PDF. Save or download it again.") from None


def _pages(document: Any, source: str) -> Extracted:
    if len(document) > MOST_PAGES:
        raise InputError(f"{source} has over {MOST_PAGES:,} pages. Attach the part that matters.")
    # A value is saved in the form, whose scripts are never run.
    document.init_forms()
    extracted, size, readable = Extracted(), 0, 0
    scanned, illustrated, marked = list[int](), list[int](), list[int]()
    struck: list[str] = []
    for number in range(1, len(document) + 1):
        with closing(document[number - 1]) as page:
            ruled = take_ruled(page, page_text := pdf_layout.PageText(page.get_textpage()))
            lines, notes = pdf_layout.lines_of(page_text), list(notes_on(page, document.formenv))
            notes += [Note("field", words, box) for words, box in ruled.fractions]
            struck += [f"“{clipped(_printed(words), 40)}” on page {number}" for words in ruled.struck]
            length = sum(len(words) for line in lines for cell in line for words, _ in cell.pieces)
            if (has_picture := _has_picture(page)) and length < _STAMP_CHARS:
                scanned.append(number)
            else:
                readable += length + sum(len(note.words) for note in notes)
                illustrated += [number] * has_picture
        if (size := size + length + sum(len(note.words) for note in notes)) > _MOST_CHARS:
            raise InputError(f"{source} unpacks to over 50 MB of text. Attach the part that matters.")
        for note in notes:
            if note.kind == "field":
                pdf_layout.place(lines, note.words, note.box, note.label)
        marked += [number] * any(note.kind == "drawn" for note in notes)
        added = [f"{_NOTES[note.kind]}: {note.words}" for note in notes if note.kind in _NOTES]
        if shown := _unwrapped(list(map(_printed, [*pdf_layout.written(lines), *added]))):
            extracted.add(f"page {number}", shown)
    if not readable:
        cause = "is a scan: its pages are pictures" if scanned else "has no text on its pages"
        raise InputError(f"{source} {cause}. Run text recognition (OCR) on it, or attach the original.")
    extracted.tell("Pages that are only pictures were not read", scanned)
    extracted.tell("Struck-out text was left out", struck)
    extracted.tell("The pictures on these pages were not read", illustrated)
    extracted.tell("The handwriting, stamps or attached files on these pages were not read", marked)
    if document.count_attachments():
        extracted.remarks.append("The files that are attached to it were not read.")
    if document.get_formtype() > _PLAIN_FORM:
        extracted.remarks.append("It is an XFA form, whose values may be missing. Print it to a new PDF to get them.")
    return extracted


def _has_picture(page: Any) -> bool:
    from pypdfium2 import raw

    objects = (raw.FPDFPage_GetObject(page.raw, index) for index in range(raw.FPDFPage_CountObjects(page.raw)))
    # The library's own walk is slow, and is needed only inside groups.
    kinds = set(map(raw.FPDFPageObj_GetType, objects))
    is_grouped = raw.FPDF_PAGEOBJ_FORM in kinds
    return raw.FPDF_PAGEOBJ_IMAGE in kinds or (
        is_grouped and any(True for _ in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
    )


def _printed(line: str) -> str:
    # Two of PDFium's characters may be the halves of one.
    line = _UNPRINTED.sub("", line).encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
    return _LOOKALIKES.sub(lambda found: unicodedata.normalize("NFKC", found[0]), line)


def _unwrapped(lines: list[str]) -> list[str]:
    """A sentence that runs over a line's end is put on one line, so that a figure stays with what it counts."""
    joined: list[list[str]] = []
    for line in map(str.rstrip, lines):
        before = joined[-1][-1] if joined else ""
        is_full = len(before) >= _FULL_LINE_CHARS and BETWEEN_CELLS not in before + line
        if line[:1].islower() and is_full and not text.ends_sentence(before):
            joined[-1].append(line)
        elif line:
            joined.append([line])
    return [" ".join(parts) for parts in joined]
