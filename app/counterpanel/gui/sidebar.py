"""The sidebar: the pages, and the history."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QPushButton, QWidget

from counterpanel.gui.history import History
from counterpanel.gui.kit.widgets import button, column, progress_bar

_WIDTH = 224
_PAGES = {
    "new": "New question",
    "compare": "Compare",
    "live": "Current run",
    "outcomes": "Outcomes",
    "models": "Models",
    "settings": "Settings",
    "help": "Help",
}


class Sidebar(QWidget):
    page_chosen = Signal(str)

    def __init__(self, pinned: list[str]) -> None:
        super().__init__()
        self.setObjectName("sidebar")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.buttons = {page: self._button(page) for page in _PAGES}
        self.history, self._download = History(pinned), progress_bar("Download")
        top, bottom = (
            [self.buttons[page] for page in pages]
            for pages in (("new", "compare", "live"), ("outcomes", "models", "settings", "help"))
        )
        self.setLayout(column(*top, 8, self.history, 4, *bottom, self._download, gap=2, margin=10))
        self.buttons["live"].hide()
        self._download.hide()

    def fit(self, zoom: float) -> None:
        self.setFixedWidth(round(_WIDTH * max(zoom, 1) ** 0.6))

    def mark(self, current: str) -> None:
        for page, each in self.buttons.items():
            each.setChecked(page == current)

    def annotate(self, page: str, note: str) -> None:
        self.buttons[page].setText(f"  {_PAGES[page]}" + (f" · {note}" if note else ""))

    def show_download(self, fraction: float | None) -> None:
        self.annotate("models", "" if fraction is None else f"{fraction:.0%}")
        self._download.setVisible(fraction is not None)
        self._download.setValue(int(self._download.maximum() * (fraction or 0)))

    def _button(self, page: str) -> QPushButton:
        made = button(f" {_PAGES[page]}", lambda: self.page_chosen.emit(page), page, "nav")
        made.setCheckable(True)
        made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        return made
