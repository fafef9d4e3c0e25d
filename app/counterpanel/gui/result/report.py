"""The report, typeset as its PDF is."""

from PySide6.QtCore import QEvent, QMimeData, QThread, QTimer, QUrl, Signal
from PySide6.QtGui import QResizeEvent, QShowEvent, QTextDocument
from PySide6.QtWidgets import QApplication, QTextBrowser

from counterpanel.export.signs import JOINER
from counterpanel.export.typeset import text_document, theme_of
from counterpanel.gui.kit.task import Task
from counterpanel_engine.documents.sources import source_of
from counterpanel_engine.reports.blocks import Block
from counterpanel_engine.reports.look import Theme

_EDGE, _BAR = 16, 14
# In ems.
_WIDEST, _WIDEST_FOR_COLUMNS, _NARROWEST_COLUMN = 56, 90, 21


class ReportView(QTextBrowser):
    source_chosen = Signal(object)
    failed = Signal(str)

    def __init__(self, name: str) -> None:
        super().__init__(openLinks=False)
        self.setAccessibleName(name)
        self.blocks: list[Block] = []
        self._set_for: tuple[int, float, Theme, int] | None = None
        self._shown: QTextDocument | None = None
        self._place, self._keeps_place = 0.0, False
        self._setting = Task(self, self._show, self.failed.emit)
        self._settling = QTimer(self, singleShot=True, interval=150)
        self._settling.timeout.connect(self._set_again)
        self.anchorClicked.connect(self._follow)

    def show_blocks(self, blocks: list[Block], *, keep_place: bool = False) -> None:
        self.blocks, self._set_for = blocks, None
        self._keeps_place = keep_place
        self._set_again()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._set_again()

    def createMimeDataFromSelection(self) -> QMimeData:
        """Without the joiners, which would keep a spreadsheet from reading a number."""
        copied = QMimeData()
        copied.setText(self.textCursor().selection().toPlainText().replace(JOINER, ""))
        return copied

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._centre()
        super().resizeEvent(event)
        self._settling.start()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() in (QEvent.Type.PaletteChange, QEvent.Type.StyleChange, QEvent.Type.FontChange):
            self._settling.start()

    @property
    def _text_size(self) -> int:
        return self.fontInfo().pixelSize() + 1

    def _centre(self) -> int:
        """Gives the width that is left for the text."""
        has_columns = any(block.table and block.table.is_prose for block in self.blocks)
        width = min(self.width() - _BAR, self._text_size * (_WIDEST_FOR_COLUMNS if has_columns else _WIDEST))
        if (side := (self.width() - _BAR - width) // 2) != self.viewportMargins().left():
            self.setViewportMargins(side, 0, side, 0)
        return width - 2 * _EDGE

    def _set_again(self) -> None:
        """Pictures are drawn for one width and one theme. A hidden view waits, unless it is being emptied."""
        wanted = (self._centre(), self.devicePixelRatioF(), theme_of(QApplication.palette()), self._text_size)
        if wanted != self._set_for and (self.isVisible() or not self.blocks):
            self._set_for, bar = wanted, self.verticalScrollBar()
            self._place, self._keeps_place = self._keeps_place * bar.value() / max(bar.maximum(), 1), True
            blocks, thread = self.blocks, self.thread()
            self._setting.start(lambda: _typeset(blocks, *wanted, thread))

    def _show(self, document: QTextDocument) -> None:
        font = document.defaultFont()
        self.setDocument(document)
        document.setDefaultFont(font)
        self._shown = document
        self.verticalScrollBar().setValue(int(self._place * self.verticalScrollBar().maximum()))

    def _follow(self, link: QUrl) -> None:
        if source := source_of(bytes(link.toEncoded().data()).decode()):
            self.source_chosen.emit(source)


def _is_cramped(block: Block, ems: float) -> bool:
    return bool(block.table and block.table.is_prose and ems * min(block.table.shares) < _NARROWEST_COLUMN)


def _typeset(blocks: list[Block], width: int, ratio: float, theme: Theme, size: int, thread: QThread) -> QTextDocument:
    readable = (each for block in blocks for each in (block.fallback if _is_cramped(block, width / size) else [block]))
    document = text_document(readable, theme, text_size=size)
    document.sharpen(width, ratio)
    document.setDocumentMargin(_EDGE)
    document.moveToThread(thread)
    return document
