"""Asks for the sender's own title and note, before a summary is written."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from counterpanel.export import FORMATS
from counterpanel.gui.kit import messages
from counterpanel.gui.kit.widgets import button, choice, column, form, label, named, text_box
from counterpanel_engine.documents.summary import LONGEST_TITLE, Cover
from counterpanel_models.errors import InputError


class SummaryDialog(messages.Dialog):
    chosen = Signal(str, object)
    """The extension and the cover."""

    def __init__(self, parent: QWidget, cover: Cover) -> None:
        super().__init__(parent, "Export a summary")
        self.title = named(QLineEdit(cover.title, placeholderText="Optional", maxLength=LONGEST_TITLE), "Your title")
        self.note, self.notice = text_box("Your note", "Optional", 4), messages.Notice()
        self.note.setPlainText(cover.note)
        self.format = choice("Format", {suffix: each.title for suffix, each in FORMATS.items() if each.is_a_report})
        self.save = button("Save…", self._save, "export", "primary")
        about = label("One or two pages to send. Your title and note stand at the top, marked as yours.", "muted")
        self.lay_out(column(about, form([self.title, self.note, self.format]), self.notice, gap=12), self.save)
        self.setMinimumWidth(520)

    def _save(self) -> None:
        try:
            cover = Cover(self.title.text(), self.note.toPlainText())
        except InputError as error:
            self.notice.warn(str(error))
            return
        self.accept()
        self.chosen.emit(self.format.currentData(), cover)
