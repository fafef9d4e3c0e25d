"""The Settings page."""

from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QApplication, QCheckBox, QDoubleSpinBox, QSpinBox, QWidget

from counterpanel.gui.compose.seats import Seats
from counterpanel.gui.inventory import Inventory
from counterpanel.gui.kit.messages import Notice
from counterpanel.gui.kit.task import Task
from counterpanel.gui.kit.widgets import (
    MARGIN,
    STRETCH,
    button,
    card,
    choice,
    column,
    form,
    holding,
    label,
    named,
    reading_box,
    refill,
    row,
    scrolling,
)
from counterpanel.service.doctor import Diagnosis, diagnose
from counterpanel.userdata.settings import Settings

_FIELD_WIDTH = 230


class SettingsPage(QWidget):
    def __init__(self, inventory: Inventory) -> None:
        super().__init__()
        self._inventory, self._notice = inventory, Notice()
        self.theme = choice("Appearance", {"system": "As the system", "light": "Light", "dark": "Dark"})
        self.memory = named(QDoubleSpinBox(decimals=1, maximum=4096, suffix=" GB"), "Memory for models")
        self.layers = named(QSpinBox(minimum=-1, maximum=999), "Layers on the GPU")
        for box, automatic in ((self.memory, "Whatever is free"), (self.layers, "As many as fit")):
            box.setSpecialValueText(automatic)
            box.setKeyboardTracking(False)
            box.valueChanged.connect(self._save)
        for field in (self.theme, self.memory, self.layers):
            field.setFixedWidth(_FIELD_WIDTH)
        self.offline = named(QCheckBox("Stay offline: refuse downloads, servers and commands"), "Network")
        self.offline.clicked.connect(self._save)
        self._facts, self._advice, self.command = (
            column(label("Looking…", "muted")),
            label(kind="muted"),
            reading_box("Command"),
        )
        self.command.setFixedHeight(64)
        copy = button("Copy the command", lambda: QApplication.clipboard().setText(self.command.toPlainText()), "copy")
        self._gpu = card(label("Using a GPU", "heading"), self._advice, self.command, row(copy, STRETCH))
        self._gpu.hide()
        self.panel = Seats(inventory, usual="The most independent set on this machine", title="Default panel")
        self.panel.changed.connect(self._save_panel)
        choices = card(form([self.theme, self.memory, self.layers, self.offline]), self.panel)
        machine = card(label("This machine", "heading"), self._facts)
        page = column(
            label("Settings", "title"), self._notice, choices, machine, self._gpu, STRETCH, gap=12, margin=MARGIN
        )
        self.setLayout(column(scrolling(page)))
        self._examining = Task(self, self._show_machine, self._notice.warn)
        inventory.changed.connect(self._show_settings)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._examining.start(diagnose)

    def _show_settings(self) -> None:
        if self._inventory.snapshot:
            settings = self._inventory.snapshot.settings
            with QSignalBlocker(self.memory), QSignalBlocker(self.layers):
                self.memory.setValue(settings.memory_gb or 0)
                self.layers.setValue(-1 if settings.gpu_layers is None else settings.gpu_layers)
            self.offline.setChecked(settings.offline)
            with QSignalBlocker(self.panel):
                self.panel.set_references(settings.panel)

    def _save(self) -> None:
        layers = self.layers.value()
        self._change(
            memory_gb=self.memory.value() or None,
            gpu_layers=None if layers < 0 else layers,
            offline=self.offline.isChecked(),
        )

    def _save_panel(self) -> None:
        self._change(panel=self.panel.references)

    def _change(self, **values: object) -> None:
        self._inventory.change(lambda: Settings.change(**values), lambda _: None, self._notice.warn)

    def _show_machine(self, found: Diagnosis) -> None:
        refill(self._facts, [holding(form([named(label(text, "muted"), name) for name, text in found.lines()]))])
        self._advice.setText(f"No GPU is in use. {found.gpu_advice}")
        self.command.setPlainText(found.gpu_install)
        self.command.setVisible(bool(found.gpu_install))
        self._gpu.setVisible(not any(device.is_gpu for device in found.devices))
        if found.problem:
            self._notice.warn(found.problem)
