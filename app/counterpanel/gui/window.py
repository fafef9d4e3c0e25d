"""The frame: a sidebar, three pages, and the one run that may be going on."""

import threading

from PySide6.QtCore import Signal
from PySide6.QtGui import QCloseEvent, QKeySequence
from PySide6.QtWidgets import (
    QHBoxLayout,
    QMainWindow,
    QMessageBox,
    QPushButton,
    QStackedWidget,
    QVBoxLayout,
    QWidget,
)

from counterpanel import wiring
from counterpanel.gui.board import Board
from counterpanel.gui.composer import Composer
from counterpanel.gui.history import HistoryList, RunPage
from counterpanel.gui.task import Task
from counterpanel.gui.text_views import plain_label
from counterpanel_engine.runs import Run
from counterpanel_models.errors import Cancelled


class MainWindow(QMainWindow):
    _happened = Signal(object)
    _fetched = Signal(str, float)

    def __init__(self) -> None:
        super().__init__()
        self.setWindowTitle("Counterpanel")
        self.resize(1100, 680)
        self._cancel = threading.Event()
        self._running = Task(self)
        self.composer, self.board, self.run_page = Composer(), Board(), RunPage()
        self.history = HistoryList()
        self.new_button, self.live_button = QPushButton("&New question"), QPushButton("Current &run")
        self.pages = QStackedWidget()
        self._lay_out()
        self._connect()
        self._set_running(False)
        self.history.refresh()
        self.composer.question.setFocus()

    def stop_work(self) -> None:
        self._cancel.set()
        for task in self.findChildren(Task):
            task.abandon()
            task.wait()

    def closeEvent(self, event: QCloseEvent) -> None:
        question = "A run is going on. Cancel it and close? The replies so far are kept."
        if (
            self._running.busy
            and QMessageBox.question(self, "Counterpanel", question) != QMessageBox.StandardButton.Yes
        ):
            event.ignore()
        else:
            self.stop_work()

    def _lay_out(self) -> None:
        sidebar = QWidget()
        sidebar.setFixedWidth(250)
        column = QVBoxLayout(sidebar)
        for widget in (self.new_button, self.live_button, plain_label("Past runs", bold=True), self.history):
            column.addWidget(widget)
        for page in (self.composer, self.board, self.run_page):
            self.pages.addWidget(page)
        frame = QWidget()
        self.setCentralWidget(frame)
        row = QHBoxLayout(frame)
        row.setSpacing(0)
        row.addWidget(sidebar)
        row.addWidget(self.pages, 1)

    def _connect(self) -> None:
        menu = self.menuBar().addMenu("Fil&e")
        menu.addAction("&New question", QKeySequence(QKeySequence.StandardKey.New), self.new_button.click)
        menu.addAction("&Quit", QKeySequence("Ctrl+Q"), self.close)
        self.new_button.clicked.connect(lambda: self._turn_to(self.composer))
        self.live_button.clicked.connect(lambda: self._turn_to(self.board))
        self.history.chosen.connect(self._open_run)
        self.history.failed.connect(self.statusBar().showMessage)
        self.composer.start_requested.connect(self._start)
        self.board.cancel.clicked.connect(self._cancel.set)
        self._happened.connect(self.board.on_event)
        self._fetched.connect(self.board.show_progress)
        self._running.succeeded.connect(self._finish)
        self._running.failed.connect(self._fail)

    def _turn_to(self, page: QWidget) -> None:
        self.history.clearSelection()
        self.pages.setCurrentWidget(page)

    def _open_run(self, run_id: str) -> None:
        self.run_page.open_run(run_id)
        self.pages.setCurrentWidget(self.run_page)

    def _set_running(self, running: bool) -> None:
        self.live_button.setVisible(running)
        self.composer.allow_start(not running)

    def _start(self, prepared: wiring.Prepared) -> None:
        self._cancel.clear()
        self.statusBar().clearMessage()
        self.board.reset(prepared.plan)
        self._set_running(True)
        self._turn_to(self.board)
        self._running.start(
            lambda: wiring.carry_out(
                wiring.fetch_missing(prepared, self._on_download), self._happened.emit, cancel=self._cancel
            )
        )

    def _on_download(self, stage: str, done: int, total: int) -> None:
        if self._cancel.is_set():
            raise Cancelled("The download was cancelled. It will resume when you start again.")
        self._fetched.emit(f"{stage} the starter model", done / total)

    def _finish(self, run: Run) -> None:
        self._set_running(False)
        self.history.refresh()
        if self.pages.currentWidget() is self.board:
            self._open_run(run.id)
        else:
            self.statusBar().showMessage(f"The {run.kind} has ended: {run.verdict or run.status}. It is in Past runs.")

    def _fail(self, problem: str) -> None:
        self._set_running(False)
        self.history.refresh()
        self.composer.show_problem(problem)
        self._turn_to(self.composer)
