"""The models, providers and settings as the window last read them, and the download that is going on."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field

from PySide6.QtCore import QObject, Signal

from counterpanel.gui.kit.task import Task
from counterpanel.service import library
from counterpanel.service.references import default_models, resolve_models
from counterpanel.userdata import home
from counterpanel.userdata.settings import Settings
from counterpanel_engine.text.display import duration
from counterpanel_models.errors import Cancelled, InputError
from counterpanel_models.hub import catalogue
from counterpanel_models.port import Model
from counterpanel_models.system import machine, memory

_REPORT_EVERY_SECONDS = 0.2
_SECONDS_TO_JUDGE_SPEED = 2


@dataclass(frozen=True)
class Snapshot:
    settings: Settings
    entries: list[library.Entry]
    problems: list[str]
    usual: list[Model]
    """Those that sit unless the user chooses others."""
    kit: catalogue.Kit
    memory_bytes: int
    disk_bytes: int
    recommended: list[catalogue.Recommended] = field(default_factory=catalogue.recommended)

    def has(self, model: catalogue.Recommended) -> bool:
        return any(entry.receipt and entry.receipt.repo == model.repo for entry in self.entries)


def _take_snapshot() -> Snapshot:
    settings = Settings.load()
    found, kit = library.scan(settings), catalogue.fitting_kit(settings.memory_bytes)
    disk = machine.free_disk(home.models_folder())
    usual = default_models(found.entries)
    # The plan says what is wrong with a default panel that cannot sit.
    with suppress(InputError):
        usual = resolve_models(settings.panel, settings) if settings.panel else usual
    return Snapshot(settings, found.entries, found.problems, usual, kit, memory.total(), disk)


class Inventory(QObject):
    changed = Signal()
    failed = Signal(str)
    download_moved = Signal(str, float)
    download_ended = Signal(str)
    """With the problem, if there was one."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.snapshot: Snapshot | None = None
        self._reading = Task(self, self._keep, self.failed.emit)
        self._downloading = Task(self, lambda _: self._end_download(""), self._end_download)
        self._cancel = threading.Event()
        self._one_change = threading.Lock()

    @property
    def is_downloading(self) -> bool:
        return self._downloading.busy

    def refresh(self) -> None:
        self._reading.start(_take_snapshot)

    def change(
        self, work: Callable[[], object], done: Callable[[object], object], failed: Callable[[str], object]
    ) -> None:
        """Each change reads the settings and writes them back, so they take turns."""

        def alone() -> object:
            with self._one_change:
                return work()

        task = Task(self, done, failed)
        for ended in (task.succeeded, task.failed):
            ended.connect(self.refresh)
            ended.connect(task.deleteLater)
        task.start(alone)

    def download(self, name: str, file: str | None = None) -> None:
        if not self.is_downloading:
            self._cancel.clear()
            self._downloading.start(lambda: self._pull(name, file))
            self.download_moved.emit("Asking Hugging Face…", 0)

    def pause_download(self) -> None:
        self._cancel.set()

    def _keep(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.changed.emit()

    def _end_download(self, problem: str) -> None:
        self.download_ended.emit(problem)
        self.refresh()

    def _pull(self, name: str, file: str | None) -> None:
        began: dict[str, tuple[float, int]] = {}
        reported = 0.0

        def report(stage: str, done: int, total: int) -> None:
            nonlocal reported
            if self._cancel.is_set():
                raise Cancelled("The download is paused. Start it again to go on from there.")
            now = time.monotonic()
            since, held = began.setdefault(stage, (now, done))
            if now - reported >= _REPORT_EVERY_SECONDS:
                reported, knows_speed = now, now - since > _SECONDS_TO_JUDGE_SPEED and done > held
                left = f", about {duration((now - since) * (total - done) / (done - held))} left" if knows_speed else ""
                self.download_moved.emit(f"{stage}: {done / total:.0%}{left}", done / total)

        library.download(name, file, report)
