"""The report, typeset as its PDF is."""

from PySide6.QtCore import QEvent, QThread, QTimer, QUrl, Signal
from PySide6.QtGui import QResizeEvent, QTextDocument
from PySide6.QtWidgets import QApplication, QTextBrowser

from counterpanel.export.typeset import text_document, theme_of
from counterpanel.gui.kit.task import Task
from counterpanel_engine.documents.sources import source_of
from counterpanel_engine.reports.blocks import Block
from counterpanel_engine.reports.look import Theme

_WIDEST, _EDGE, _BAR = 740, 16, 14


class ReportView(QTextBrowser):
    source_chosen = Signal(object)
    failed = Signal(str)

    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self.setAccessibleName("Report")
        self._blocks: list[Block] = []
        self._set_for: tuple[int, float, Theme] | None = None
        self._shown: QTextDocument | None = None
        self._place = 0.0
        self._setting = Task(self, self._show, self.failed.emit)
        self._settling = QTimer(self, singleShot=True, interval=150)
        self._settling.timeout.connect(self._set_again)
        self.anchorClicked.connect(self._follow)

    def show_blocks(self, blocks: list[Block], *, keep_place: bool = False) -> None:
        self._blocks, self._set_for = blocks, None
        self._set_again()
        self._place *= keep_place

    def resizeEvent(self, event: QResizeEvent) -> None:
        side = max((self.width() - _BAR - _WIDEST) // 2, 0)
        if side != self.viewportMargins().left():
            self.setViewportMargins(side, 0, side, 0)
        super().resizeEvent(event)
        self._settling.start()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() in (QEvent.Type.PaletteChange, QEvent.Type.StyleChange):
            self._settling.start()

    def _set_again(self) -> None:
        """Pictures are drawn for one width and one theme."""
        width = min(self.width() - _BAR, _WIDEST) - 2 * _EDGE
        wanted = (width, self.devicePixelRatioF(), theme_of(QApplication.palette()))
        if wanted != self._set_for:
            self._set_for, bar = wanted, self.verticalScrollBar()
            self._place = bar.value() / max(bar.maximum(), 1)
            blocks, size, thread = self._blocks, self.fontInfo().pixelSize() + 1, self.thread()
            self._setting.start(lambda: _typeset(blocks, *wanted, size, thread))

    def _show(self, document: QTextDocument) -> None:
        font = document.defaultFont()
        self.setDocument(document)
        document.setDefaultFont(font)
        self._shown = document
        self.verticalScrollBar().setValue(int(self._place * self.verticalScrollBar().maximum()))

    def _follow(self, link: QUrl) -> None:
        if source := source_of(bytes(link.toEncoded().data()).decode()):
            self.source_chosen.emit(source)


def _typeset(blocks: list[Block], width: int, ratio: float, theme: Theme, size: int, thread: QThread) -> QTextDocument:
    document = text_document(blocks, theme, text_size=size)
    document.sharpen(width, ratio)
    document.setDocumentMargin(_EDGE)
    document.moveToThread(thread)
    return document
