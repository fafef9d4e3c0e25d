"""The first page that a newcomer sees."""

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QLabel, QWidget

from counterpanel.gui.inventory import Inventory
from counterpanel.gui.kit import theme
from counterpanel.gui.kit.widgets import MARGIN, STRETCH, button, card, column, holding, label, row, scrolling
from counterpanel.gui.manage.downloads import DownloadBar, KitCard
from counterpanel_engine.text.display import counted
from counterpanel_models.hub import starter
from counterpanel_models.system.memory import gigabytes

_WIDTH, _NAMED = 640, 4


class WelcomePage(QWidget):
    def __init__(self, inventory: Inventory) -> None:
        super().__init__()
        self._inventory = inventory
        logo = QLabel()
        logo.setPixmap(theme.app_icon().pixmap(QSize(56, 56), self.devicePixelRatioF()))
        logo.setFixedSize(56, 56)
        pitch = label(
            "Models challenge an answer before you trust it. It all runs on this machine, with no account.", "muted"
        )
        self.kit, self.downloads = KitCard(inventory), DownloadBar(inventory)
        self._found_heading, self._found_names = label(kind="heading"), label(kind="muted")
        self.use_found = button("Ask a question with these", None, "new")
        self._found = card(self._found_heading, self._found_names, row(self.use_found, STRETCH))
        self._found.hide()
        self.sample = button("Read a finished review", None, "file")
        self.starter = button(
            f"Try a tiny model first ({gigabytes(starter.DOWNLOAD_BYTES)})",
            lambda: inventory.download(starter.NAME),
            "download",
        )
        top = row(logo, column(label("Welcome to Counterpanel", "display"), pitch, gap=2), gap=16)
        body = holding(
            column(top, 4, self._found, self.kit, self.downloads, row(self.sample, self.starter, STRETCH), gap=12)
        )
        body.setMaximumWidth(_WIDTH)
        middle = row(STRETCH, body, STRETCH)
        middle.setStretch(1, 100)
        self.setLayout(column(scrolling(column(STRETCH, middle, STRETCH, STRETCH, margin=MARGIN))))
        for signal in (inventory.changed, inventory.download_moved):
            signal.connect(self._show)

    def _show(self) -> None:
        names = [entry.model.name for entry in self._inventory.snapshot.entries] if self._inventory.snapshot else []
        self._found_heading.setText(f"You already have {counted(len(names), 'model')}")
        self._found_names.setText(
            ", ".join(names[:_NAMED]) + (f" and {len(names) - _NAMED} more" if names[_NAMED:] else "")
        )
        self._found.setVisible(bool(names))
        self.starter.setVisible(not names and not self._inventory.is_downloading)
