"""The exact text that the models get of each attached file."""

from collections.abc import Sequence

from PySide6.QtWidgets import QWidget

from counterpanel.gui.kit.widgets import choice, column, label, reading_box
from counterpanel_engine.domain.run import SeenFile
from counterpanel_engine.text.display import printable


class FilesView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._files: Sequence[SeenFile] = ()
        self._names, self._note, self.text = choice("File", {}), label(kind="muted"), reading_box("The file's text")
        self._names.currentIndexChanged.connect(self._show)
        self.setLayout(column(self._names, self._note, self.text))

    def show_files(self, files: Sequence[SeenFile]) -> None:
        self._files = files
        self._names.clear()
        self._names.addItems([printable(file.name) for file in files])

    def _show(self, index: int) -> None:
        if 0 <= index < len(self._files):
            self._note.setText(printable(self._files[index].note or "Nothing is left out."))
            self.text.setPlainText(printable(self._files[index].shown))
