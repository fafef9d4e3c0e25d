"""Writes out a document that anydoc has read, as paragraphs and tables that can be cited.

anydoc resolves styles, but reports only bold, italic and struck text. So each format's reader first takes away all bold
and italic, then makes raised text bold and hidden text italic. A paragraph that starts with PART opens a named part.
"""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from counterpanel_engine import text
from counterpanel_engine.material import cells
from counterpanel_engine.material.readers.equations import typed_out
from counterpanel_engine.material.readers.raised import joined
from counterpanel_engine.material.sections import Extracted, clipped, row_line

if TYPE_CHECKING:
    import anydoc

PART = "\ufdd0"
TICKED, UNTICKED = "☒", "☐"
HIDDEN = "Its hidden text was left out."
PICTURES = "Its pictures and embedded files were not read."
COMMENTS = "Its comments were not read."
CHANGES = "Its tracked changes were read as if accepted."
_ROMAN = {"m": 1000, "cm": 900, "d": 500, "cd": 400, "c": 100, "xc": 90, "l": 50, "xl": 40}
_ROMAN |= {"x": 10, "ix": 9, "v": 5, "iv": 4, "i": 1}


def read_document(
    data: bytes, kind: "anydoc.Format", remarks: Iterable[str] = (), into: Extracted | None = None
) -> Extracted:
    import anydoc

    # Only this call is made. The library's others can send a file to its makers' service.
    document = anydoc.to_document(data, kind)
    writer = _Writer(into or Extracted(), is_slides=kind == "pptx", has_hidden_text=kind not in ("pptx", "epub"))
    writer.write(document.blocks)
    notes = {note.id: note for note in document.notes}
    for identity, number in list(writer.note_numbers.items()):
        if note := notes.get(identity):
            writer.open(f"{note.kind} {number}")
            writer.write(note.blocks)
    writer.open("")
    extracted = writer.extracted
    extracted.tell("Struck-out text was left out", (f"“{clipped(words, 40)}”" for words in writer.struck))
    extracted.remarks += sorted({*remarks, *writer.remarks, *[PICTURES] * bool(document.assets)})
    return extracted


def _marker(kind: str, number: int) -> str:
    if kind == "bullet":
        return "-"
    written = str(number)
    if kind.endswith("alpha") and 0 < number < 800:
        written = chr(ord("a") + (number - 1) % 26) * ((number + 25) // 26)
    elif kind.endswith("roman") and 0 < number < 4000:
        written = ""
        for letters, value in _ROMAN.items():
            written, number = written + letters * (number // value), number % value
    return f"{written.upper() if kind.startswith('upper') else written}."


class _Writer:
    def __init__(self, extracted: Extracted, *, is_slides: bool, has_hidden_text: bool) -> None:
        self.extracted, self._is_slides, self._has_hidden_text = extracted, is_slides, has_hidden_text
        self.struck, self.remarks, self.note_numbers = list[str](), set[str](), dict[str, int]()
        self._part, self._held, self._paragraphs, self._tables = "", list[str](), 0, 0

    def open(self, part: str) -> None:
        if self._held and self._part:
            self.extracted.add(self._part, self._held)
        elif self._held:
            self.extracted.add("", self._held, "paragraph", self._paragraphs + 1)
            self._paragraphs += len(self._held)
        self._part, self._held = part, []

    def write(self, blocks: "list[anydoc.Block]") -> None:
        for each in self._flattened(blocks):
            if not isinstance(each, str):
                self.open(self._part)
                self._tables += 1
                label = ", ".join(filter(None, [self._part, f"table {self._tables}"]))
                self.extracted.add(label, self._rows(each), "row")
            elif PART in each:
                self.open(each.partition(PART)[2])
                self._tables = 0 if self._is_slides else self._tables
            else:
                self._held.append(each)

    def _flattened(self, blocks: "list[anydoc.Block]") -> "Iterator[str | anydoc.Table]":
        for block in blocks:
            if (content := block.content) is not None:
                yield from filter(None, [self._line(content)])
            elif listed := block.list:
                for number, item in enumerate(listed.items, listed.start):
                    marker = item.marker_label or _marker(listed.marker, number)
                    for at, each in enumerate(self._flattened(item.blocks)):
                        yield f"{marker} {each}" if not at and isinstance(each, str) else each
            elif table := block.table:
                inside = [slot.cell.blocks for row in table.grid for slot in row if slot.cell]
                if table.kind == "layout" or any(each.kind == "table" for cell in inside for each in cell):
                    yield from (each for cell in inside for each in self._flattened(cell))
                else:
                    yield table
            elif block.kind == "block_quote":
                # That is how anydoc gives a speaker's notes.
                opening = "Speaker's note: " * self._is_slides
                yield from (
                    opening + each if isinstance(each, str) else each for each in self._flattened(block.blocks or [])
                )
            elif words := block.text:
                yield from filter(
                    None, map(text.one_line, [typed_out(words)] if block.kind == "math" else words.split("\n"))
                )

    def _rows(self, table: "anydoc.Table") -> list[str]:
        rows: list[list[str]] = []
        for slots in table.grid:
            rows.append(row := list[str]())
            for column, slot in enumerate(slots):
                if cell := slot.cell:
                    parts = self._flattened(cell.blocks)
                    row.append(
                        " ".join(each if isinstance(each, str) else " ".join(self._rows(each)) for each in parts)
                    )
                else:
                    # A label holds for each row that it spans. An amount would then count twice.
                    above = rows[slot.origin_row or 0][column] if slot.origin_col == column else ""
                    row.append("" if column and cells.is_number(above) else above)
        return [row_line(row) if any(row) else "" for row in rows]

    def _line(self, content: "list[anydoc.Inline]") -> str:
        return text.one_line(joined(self._pieces(content)))

    def _pieces(self, content: "list[anydoc.Inline]") -> Iterator[tuple[str, bool]]:
        was_struck = False
        for inline in content:
            style, words = inline.style, inline.text or ""
            is_struck = bool(style and style.strike)
            match inline.kind:
                case "text" if words.startswith(PART):
                    yield words, False
                case "text" if style and style.italic and self._has_hidden_text:
                    self.remarks.update([HIDDEN] if words.strip() else [])
                case "text" if is_struck:
                    if words.strip():
                        self.struck.append(text.one_line((self.struck.pop() if was_struck else "") + words))
                    is_struck = was_struck or bool(words.strip())
                case "text":
                    yield words, bool(style and style.bold)
                case "link":
                    yield from self._pieces(inline.content or [])
                case "math":
                    yield f" {typed_out(words)}", False
                case "note_ref":
                    yield f"[^{self.note_numbers.setdefault(inline.note_id or '', len(self.note_numbers) + 1)}]", False
                case "checkbox":
                    yield f"{TICKED if inline.checked else UNTICKED} ", False
                case "line_break":
                    yield " ", False
                case "image":
                    self.remarks.add(PICTURES)
            was_struck = is_struck and inline.kind == "text" and bool(self.struck)
