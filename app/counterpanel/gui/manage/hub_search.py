"""Finding any model on the hub, by words or by its repository."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QLineEdit, QWidget

from counterpanel.gui.inventory import Inventory
from counterpanel.gui.kit.task import Task
from counterpanel.gui.kit.widgets import button, column, label, named, refill, row
from counterpanel.gui.manage.downloads import offer
from counterpanel.service import library
from counterpanel_engine.text.display import printable
from counterpanel_models.system.memory import gigabytes

if TYPE_CHECKING:
    from counterpanel_models.hub.search import Offered


class HubSearch(QWidget):
    def __init__(self, inventory: Inventory) -> None:
        super().__init__()
        self._inventory, self._rows = inventory, column(gap=6)
        self._found: list[tuple[Offered, bool]] = []
        self.words = named(QLineEdit(placeholderText="Part of a name, such as granite"), "Search Hugging Face")
        self.go, self._status = button("Search", self._search, "search"), label(kind="muted")
        self._searching = Task(self, self._keep, self._say)
        self.words.returnPressed.connect(self.go.click)
        self.setLayout(
            column(label("Search Hugging Face", "heading"), row(self.words, self.go), self._status, self._rows)
        )
        self._status.hide()

    def show_offers(self) -> None:
        entries = self._inventory.snapshot.entries if self._inventory.snapshot else []
        held = {entry.receipt.repo for entry in entries if entry.receipt}
        rows = [
            offer(
                each.repo,
                f"{'Should fit this machine' if fits else 'Too large for this machine'} · {gigabytes(each.size)} · "
                f"needs about {gigabytes(each.memory_bytes)} of memory · {each.downloads:,} downloads",
                partial(self._inventory.download, each.repo, each.file),
                is_here=each.repo in held,
                is_busy=self._inventory.is_downloading,
            )
            for each, fits in self._found
        ]
        refill(self._rows, rows)

    def _search(self) -> None:
        self._found = []
        self.show_offers()
        self._say("Searching…")
        self._searching.start(partial(library.search, self.words.text()))

    def _keep(self, found: "list[tuple[Offered, bool]]") -> None:
        self._found = found
        self._say("" if found else "No chat model in GGUF form has those words. Try fewer.")
        self.show_offers()

    def _say(self, status: str) -> None:
        self._status.setText(printable(status))
        self._status.setVisible(bool(status))
