"""Servers and commands that can fill seats, and the dialog that adds one."""

from functools import partial

from PySide6.QtWidgets import QLineEdit, QSpinBox, QTreeWidgetItem, QWidget

from counterpanel.gui.inventory import Inventory
from counterpanel.gui.kit import messages
from counterpanel.gui.kit.task import Task
from counterpanel.gui.kit.widgets import STRETCH, button, choice, column, form, label, named, row, table
from counterpanel.service import providers
from counterpanel_models.remote.provider import CONTEXTS, TIMEOUT_SECONDS, kinds

_MODELS_NAMED = 6


class ProvidersView(QWidget):
    def __init__(self, inventory: Inventory, notice: messages.Notice) -> None:
        super().__init__()
        self._inventory, self._notice = inventory, notice
        self.providers = table("Providers", ["Name", "Kind", "Address", "Key"])
        self.add = button("Add a provider…", lambda: ProviderDialog(self, inventory).open(), "new")
        self.test, self.remove = button("Test", self._test), button("Remove…", self._remove, "delete")
        hint = label(
            "Optional. A provider's models sit beside your own. The plan always shows what would be sent to it.",
            "muted",
        )
        self.setLayout(column(hint, self.providers, row(self.add, STRETCH, self.test, self.remove)))
        self._trying = Task(self, self._show_trial, notice.warn)
        self.providers.itemSelectionChanged.connect(self._enable)
        inventory.changed.connect(self._show)

    def _show(self) -> None:
        self.providers.clear()
        for each in self._inventory.snapshot.settings.providers.values() if self._inventory.snapshot else ():
            key = "In the keyring" if each.in_keyring else each.key_env or "None"
            QTreeWidgetItem(self.providers, [each.name, each.traits.title, each.address[:40], key])
        self._enable()

    def _chosen(self) -> str:
        return next((item.text(0) for item in self.providers.selectedItems()), "")

    def _enable(self) -> None:
        for each in (self.test, self.remove):
            each.setEnabled(bool(self._chosen()))

    def _test(self) -> None:
        self._notice.say(f"Trying {self._chosen()}…", "info")
        self._trying.start(partial(providers.try_out, self._chosen()))

    def _show_trial(self, trial: providers.Trial) -> None:
        some = ", ".join(trial.models[:_MODELS_NAMED]) + ("…" if trial.models[_MODELS_NAMED:] else "")
        self._notice.say(f"{trial.summary} {some}".strip())

    def _remove(self) -> None:
        name = self._chosen()
        if messages.confirms(self, f"Remove {name}?", "Any key that is kept for it is deleted too.", "Remove"):
            self._inventory.change(partial(providers.remove, name), lambda _: self._notice.hide(), self._notice.warn)


class ProviderDialog(messages.Dialog):
    def __init__(self, parent: QWidget, inventory: Inventory) -> None:
        super().__init__(parent, "Add a provider")
        self._inventory, self.notice = inventory, messages.Notice()
        self.kind = choice("Kind", {name: kind.title for name, kind in kinds().items()})
        self.name, self.url = named(QLineEdit(), "Name"), named(QLineEdit(), "Address")
        self.command = named(QLineEdit(), "Command")
        self.key = named(
            QLineEdit(echoMode=QLineEdit.EchoMode.Password, placeholderText="Kept in the system keyring"), "Key"
        )
        self.key_env = named(QLineEdit(), "Or its variable")
        self.family = named(QLineEdit(placeholderText="Optional, such as qwen"), "Family")
        self.minutes = named(
            QSpinBox(minimum=1, maximum=600, value=int(TIMEOUT_SECONDS / 60), suffix=" min"), "Time-out"
        )
        self.context = named(QSpinBox(maximum=CONTEXTS[-1], singleStep=4096, suffix=" tokens"), "Context size")
        self.context.setSpecialValueText("What the server lists")
        typed = [self.name, self.url, self.command, self.key, self.key_env, self.family]
        self._form = form([self.kind, *typed, self.minutes, self.context])
        self.add = button("Add", self._add, kind="primary")
        self.lay_out(column(self._form, self.notice, STRETCH), self.add)
        self.kind.currentIndexChanged.connect(self._show_kind)
        self._show_kind()
        self.resize(520, self.sizeHint().height())

    def _show_kind(self) -> None:
        kind = kinds()[self.kind.currentData()]
        self.name.setPlaceholderText(self.kind.currentData())
        self.url.setPlaceholderText(kind.url or "http://HOST:PORT/v1")
        self.command.setPlaceholderText(kind.program or "Reads the prompt on standard input")
        self.key_env.setPlaceholderText(kind.key_env or "The name of an environment variable")
        for field in (self.url, self.key, self.key_env, self.command):
            self._form.setRowVisible(field, (field is self.command) == (kind.api == "command"))

    def _add(self) -> None:
        typed = {name: getattr(self, name) for name in ("url", "command", "key", "key_env", "family")}
        given = {name: field.text().strip() or None for name, field in typed.items() if field.isVisibleTo(self)}
        name = self.name.text().strip() or self.name.placeholderText()
        timeout, context = 60 * self.minutes.value(), self.context.value() or None
        adding = partial(providers.add, name, self.kind.currentData(), timeout=timeout, context=context, **given)
        self._inventory.change(adding, self._added, self.notice.warn)

    def _added(self, _: object) -> None:
        self.accept()
