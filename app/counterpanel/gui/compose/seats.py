"""Which models sit, and the dialog that changes them."""

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QSizePolicy, QWidget

from counterpanel.gui.inventory import Inventory, Snapshot
from counterpanel.gui.kit.messages import Dialog
from counterpanel.gui.kit.widgets import STRETCH, button, choice, column, holding, icon_button, label, named, row
from counterpanel_models.port import MANUAL

_REFERENCE = Qt.ItemDataRole.UserRole


def title_of(reference: str, snapshot: Snapshot | None) -> str:
    for entry in snapshot.entries if snapshot else []:
        if entry.model.ref == reference:
            return f"{entry.model.name} ({entry.model.family or 'unknown family'})"
    return "You, copying prompts into any chat" if reference == MANUAL else reference


class Seats(QWidget):
    changed = Signal()

    def __init__(self, inventory: Inventory, usual: str | None = None, title: str = "Models") -> None:
        """`usual` describes who sits while none are chosen, if not the most independent set."""
        super().__init__()
        self.references: list[str] = []
        self._inventory, self._usual = inventory, usual
        self.summary, self.change = label(kind="muted"), named(button("Change…", self._ask), "Change the models")
        self.setLayout(row(column(label(title, "strong"), self.summary, gap=2), self.change))
        self.change.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        inventory.changed.connect(self._describe)
        self._describe()

    def set_references(self, references: list[str]) -> None:
        self.references = references
        self._describe()
        self.changed.emit()

    def _sitting(self) -> list[str]:
        snapshot = self._inventory.snapshot
        return self.references or [model.ref for model in (snapshot.usual if snapshot and not self._usual else [])]

    def _describe(self) -> None:
        titles = [title_of(reference, self._inventory.snapshot) for reference in self._sitting()]
        self.summary.setText(
            "\n".join(titles) or self._usual or ("None yet" if self._inventory.snapshot else "Looking…")
        )

    def _ask(self) -> None:
        dialog = SeatsDialog(self, self._sitting(), self._inventory.snapshot)
        dialog.chosen.connect(self.set_references)
        dialog.open()


class SeatsDialog(Dialog):
    chosen = Signal(list)

    def __init__(self, parent: QWidget, state: list[str], snapshot: Snapshot | None) -> None:
        super().__init__(parent, "Choose the models")
        self._snapshot = snapshot
        self.models = named(QListWidget(), "Models")
        providers = snapshot.settings.providers if snapshot else {}
        commands = [name for name, provider in providers.items() if provider.command]
        for reference in [
            *state,
            *(entry.model.ref for entry in (snapshot.entries if snapshot else [])),
            *commands,
            MANUAL,
        ]:
            self._offer(reference, ticked=reference in state)
        self.provider = choice("Provider", {name: name for name in providers})
        self.remote_name = named(QLineEdit(placeholderText="The model's name there"), "Model on the provider")
        self.add = button("Add", self._add_remote)
        remote = holding(row(self.provider, self.remote_name, self.add))
        order = column(
            icon_button("up", "Move up", lambda: self._move(-1)),
            icon_button("down", "Move down", lambda: self._move(1)),
            STRETCH,
        )
        hint = label("Ticked models fill the seats in this order. Different families make the best panel.", "muted")
        automatic = button("Choose for me", lambda: self._finish([]), kind="quiet")
        self.done_button = button("Use these", self._use_ticked, kind="primary")
        self.lay_out(column(hint, row(self.models, order), remote, row(automatic, STRETCH)), self.done_button)
        remote.setVisible(bool(providers))
        self.resize(540, 460)

    def _items(self) -> list[QListWidgetItem]:
        return [self.models.item(index) for index in range(self.models.count())]

    def _offer(self, reference: str, *, ticked: bool) -> None:
        item = next((each for each in self._items() if each.data(_REFERENCE) == reference), None)
        if item is None:
            item = QListWidgetItem(title_of(reference, self._snapshot), self.models)
            item.setData(_REFERENCE, reference)
            item.setSizeHint(QSize(0, 2 * self.fontMetrics().height()))
        item.setCheckState(Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked)

    def _add_remote(self) -> None:
        if name := self.remote_name.text().strip():
            self._offer(f"{self.provider.currentData()}:{name}", ticked=True)
            self.remote_name.clear()

    def _move(self, step: int) -> None:
        at = self.models.currentRow()
        if at >= 0 and 0 <= at + step < self.models.count():
            self.models.insertItem(at + step, self.models.takeItem(at))
            self.models.setCurrentRow(at + step)

    def _use_ticked(self) -> None:
        self._add_remote()
        self._finish([each.data(_REFERENCE) for each in self._items() if each.checkState() == Qt.CheckState.Checked])

    def _finish(self, references: list[str]) -> None:
        self.chosen.emit(references)
        self.accept()
