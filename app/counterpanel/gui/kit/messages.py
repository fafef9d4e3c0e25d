"""Telling the user something, and asking them."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QFrame, QLayout, QMessageBox, QPushButton, QWidget

from counterpanel.gui.kit import theme
from counterpanel.gui.kit.widgets import MARGIN, STRETCH, button, column, icon_button, label, picture, restyle, row
from counterpanel_engine.text.display import printable

_TINTS = {"info": "accent", "good": "passed", "warning": "held"}


class Notice(QFrame):
    """A strip that is hidden until there is something to say."""

    def __init__(self) -> None:
        super().__init__()
        self._sign, self.words = picture("info"), label()
        self._act: Callable[[], object] | None = None
        self.action = button("Show", self._take_action)
        self.setLayout(row(self._sign, self.words, self.action, icon_button("close", "Dismiss", self.hide)))
        self.setContentsMargins(12, 4, 4, 4)
        self.hide()

    def say(self, text: str, kind: str = "good", action: tuple[str, Callable[[], object]] | None = None) -> None:
        restyle(self, "kind", kind)
        theme.show_icon(self._sign, kind, _TINTS[kind])
        self.words.setText(printable(text))
        self.action.setVisible(bool(action))
        if action:
            self.action.setText(action[0])
            self._act = action[1]
        self.show()

    def warn(self, problem: str) -> None:
        self.say(problem, "warning")

    def _take_action(self) -> None:
        self.hide()
        if self._act:
            self._act()


class Dialog(QDialog):
    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.finished.connect(self.deleteLater)

    def lay_out(self, body: QLayout, main: QPushButton | None, dismissal: str = "Cancel") -> None:
        buttons = row(STRETCH, button(dismissal, self.reject), *filter(None, [main]))
        self.setLayout(column(label(self.windowTitle(), "title"), body, buttons, gap=14, margin=MARGIN))
        if main:
            main.setDefault(True)


def confirms(parent: QWidget, question: str, consequence: str, action: str) -> bool:
    box = QMessageBox(QMessageBox.Icon.NoIcon, "Counterpanel", "", QMessageBox.StandardButton.Cancel, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(printable(f"{question}\n\n{consequence}"))
    agreeing = box.addButton(action, QMessageBox.ButtonRole.DestructiveRole)
    box.setDefaultButton(QMessageBox.StandardButton.Cancel)
    box.exec()
    box.deleteLater()
    return box.clickedButton() is agreeing


def files_to_open(parent: QWidget, title: str, kinds: str) -> list[str]:
    return QFileDialog.getOpenFileNames(parent, title, "", f"{kinds};;All files (*)")[0]


def folder_to_open(parent: QWidget, title: str) -> str:
    return QFileDialog.getExistingDirectory(parent, title)


def file_to_save(parent: QWidget, name: str, kind: str) -> str:
    """The dialog has asked before it gives the name of a file that exists."""
    suffix = Path(name).suffix
    dialog = QFileDialog(parent, "Export", "", f"{kind} (*{suffix})")
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(suffix)
    dialog.selectFile(name)
    chosen = dialog.selectedFiles()[0] if dialog.exec() else ""
    dialog.deleteLater()
    return chosen
