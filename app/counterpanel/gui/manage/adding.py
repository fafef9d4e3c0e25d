"""The buttons for models that are on the disk already."""

from PySide6.QtWidgets import QWidget

from counterpanel.gui.inventory import Inventory
from counterpanel.gui.kit import messages
from counterpanel.gui.kit.widgets import button, row
from counterpanel.service import library
from counterpanel_engine.text.display import counted


class AddButtons(QWidget):
    def __init__(self, inventory: Inventory, notice: messages.Notice) -> None:
        super().__init__()
        self._inventory, self._notice = inventory, notice
        self.file = button("Add a model file…", self._add_file, "file")
        self.folder = button("Add a folder…", self._add_folder, "folder")
        self.setLayout(row(self.file, self.folder))

    def _add_file(self) -> None:
        self._add(messages.files_to_open(self, "Add a model", "Models (*.gguf)"))

    def _add_folder(self) -> None:
        self._add(list(filter(None, [messages.folder_to_open(self, "Add a folder of models")])))

    def _add(self, paths: list[str]) -> None:
        if paths:
            self._inventory.change(lambda: sum(len(library.add(path)) for path in paths), self._tell, self._notice.warn)

    def _tell(self, added: object) -> None:
        if isinstance(added, int) and added:
            self._notice.say(f"Added {counted(added, 'model')}. Nothing was copied.")
        else:
            self._notice.warn("No model was found there. Look for files whose names end in .gguf.")
