"""Past runs: their list, and the page that shows one."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QTabWidget

from counterpanel import home
from counterpanel.gui.task import Task
from counterpanel.gui.text_views import DocumentView
from counterpanel_engine.reports.blocks import Block
from counterpanel_engine.reports.documents import attempts_document, run_document
from counterpanel_engine.store.store import RunSummary, open_store

_RUN_ID = Qt.ItemDataRole.UserRole


class HistoryList(QListWidget):
    chosen = Signal(str)
    failed = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.setUniformItemSizes(True)
        self.setSpacing(3)
        self.setAccessibleName("Past runs")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._loading = Task(self)
        self._loading.succeeded.connect(self._fill)
        self._loading.failed.connect(self.failed)
        self.itemSelectionChanged.connect(self._announce)

    def refresh(self) -> None:
        self._loading.start(_summaries)

    def _fill(self, runs: list[RunSummary]) -> None:
        self.clear()
        for run in runs:
            item = QListWidgetItem(f"{run.title}\n{run.verdict or run.status} · {run.kind} · {run.local_time}")
            item.setData(_RUN_ID, run.id)
            self.addItem(item)

    def _announce(self) -> None:
        for item in self.selectedItems():
            self.chosen.emit(item.data(_RUN_ID))


class RunPage(QTabWidget):
    def __init__(self) -> None:
        super().__init__()
        self.report, self.attempts = DocumentView("Result"), DocumentView("Prompts and replies")
        for view in (self.report, self.attempts):
            self.addTab(view, view.accessibleName())
        self._loading = Task(self)
        self._loading.succeeded.connect(self._show)
        self._loading.failed.connect(self.show_problem)

    def open_run(self, run_id: str) -> None:
        self._show(([Block("text", "Opening…")], []))
        self._loading.start(lambda: _documents(run_id))

    def show_problem(self, problem: str) -> None:
        self._show(([Block("held", "Cannot be shown"), Block("text", problem)], []))

    def _show(self, documents: tuple[list[Block], list[Block]]) -> None:
        self.report.show_blocks(documents[0])
        self.attempts.show_blocks(documents[1])
        self.setCurrentWidget(self.report)


def _summaries() -> list[RunSummary]:
    with open_store(home.store_path()) as store:
        return store.summaries()


def _documents(run_id: str) -> tuple[list[Block], list[Block]]:
    with open_store(home.store_path()) as store:
        return list(run_document(store.run(run_id))), list(attempts_document(store.attempts(run_id)))
