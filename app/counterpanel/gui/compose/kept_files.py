"""Files whose text is stored already, with a run or a background."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from counterpanel.gui.kit.widgets import Line, column, holding, icon_button, picture, refill, row
from counterpanel_engine.material.attachments import Attachment


class KeptFiles(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.files: list[Attachment] = []
        self._rows = column(gap=4)
        self.setLayout(self._rows)
        self.hide()

    def set_files(self, files: Sequence[Attachment]) -> None:
        self.files = list(files)
        refill(self._rows, [self._row(each) for each in files])
        self.setVisible(bool(files))
        self.changed.emit()

    def _row(self, file: Attachment) -> QWidget:
        others = [each for each in self.files if each is not file]
        remove = icon_button("close", f"Remove: {file.name}", partial(self.set_files, others))
        return holding(row(8, picture("file"), Line(f"{file.name} (stored copy)"), remove), "card")
