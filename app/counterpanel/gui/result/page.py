"""The page that shows one run."""

import json
import re
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from PySide6.QtCore import QProcess, QUrl, Signal
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QLabel, QMenu, QTabWidget, QWidget

from counterpanel.export import FORMATS, export_run
from counterpanel.gui.compare.next_step import NextStep
from counterpanel.gui.inventory import Inventory
from counterpanel.gui.kit import messages, theme
from counterpanel.gui.kit.task import Task
from counterpanel.gui.kit.widgets import MARGIN, Line, button, column, holding, icon_button, row, styled
from counterpanel.gui.result.asking import AskingView
from counterpanel.gui.result.files import FilesView
from counterpanel.gui.result.follow import FollowView
from counterpanel.gui.result.repeat import RepeatDialog
from counterpanel.gui.result.replies import RepliesView
from counterpanel.gui.result.report import ReportView
from counterpanel.gui.result.what_if import WhatIfView
from counterpanel.service import history
from counterpanel_engine.documents.documents import run_document
from counterpanel_engine.domain.run import Run
from counterpanel_engine.protocols.registry import run_from
from counterpanel_engine.reports.blocks import Block, Source
from counterpanel_engine.rounds.events import Attempt
from counterpanel_models.system import children

_PAGES_OF_SUMMARY = 3


@dataclass(frozen=True)
class _Opened:
    run: Run
    attempts: list[Attempt]
    blocks: list[Block]
    is_sample: bool = False


class RunPage(QWidget):
    start_requested = Signal(object)
    again_requested = Signal(str)
    store_changed = Signal()
    deleted = Signal()

    def __init__(self, inventory: Inventory) -> None:
        super().__init__()
        self.run: Run | None = None
        self._inventory = inventory
        self._title, self.notice, self.tabs = Line(kind="heading"), messages.Notice(), QTabWidget()
        self.report, self.follow, self.replies, self.files = ReportView(), FollowView(), RepliesView(), FilesView()
        self.what_if, self.asking = WhatIfView(), AskingView(inventory)
        self._tabs = {
            view: self._add_tab(view, title)
            for view, title in (
                (self.report, "Report"),
                (self.what_if, "What if"),
                (self.asking, "Ask"),
                (self.follow, "Follow through"),
                (self.replies, "Replies and prompts"),
                (self.files, "Files"),
            )
        }
        self.resume = button("Resume", partial(self._repeat, resuming=True), "start")
        self.again = button("Run again", partial(self._repeat, resuming=False), "again")
        self.export_pdf = button("Export PDF", partial(self.export, ".pdf"), "export", "primary")
        self._others, self.formats = (
            icon_button("down", "Export in another format", lambda: None),
            QMenu("&Export", self),
        )
        self._exports = {
            extension: self.formats.addAction(f"{title}…", partial(self.export, extension))
            for extension, title in ((extension, each.title) for extension, each in FORMATS.items())
        }
        self.next_step = NextStep(inventory)
        self._others.setMenu(self.formats)
        self.delete = icon_button("delete", "Delete this run", self._delete)
        top = row(self._title, self.delete, self.resume, self.again, row(self.export_pdf, self._others, gap=2))
        self.setLayout(column(top, self.notice, self.next_step, self.tabs, margin=MARGIN))
        self._loading = Task(self, self._show, self.notice.warn)
        self._refreshing = Task(self, self._show_changed_report, self.notice.warn)
        self._exporting = Task(self, self._announce_export, self.notice.warn)
        self._deleting = Task(self, lambda _: self.deleted.emit(), self.notice.warn)
        self._hint = styled(QLabel("Click a statement to see its reply"), "small")
        self._hint.setContentsMargins(0, 0, 0, 9)
        self.tabs.setCornerWidget(self._hint)
        self.tabs.currentChanged.connect(lambda tab: self._hint.setVisible(tab == self._tabs[self.report]))
        self.report.source_chosen.connect(self._open_source)
        for saved in (self.follow.saved, self.what_if.saved, self.asking.saved):
            saved.connect(self._refresh)
        self.what_if.start_requested.connect(self.start_requested)
        self.next_step.voted.connect(self.open_run)
        self.next_step.adopted.connect(self.notice.say)
        for failed in (self.next_step.failed, self.follow.failed, self.report.failed):
            failed.connect(self.notice.warn)

    def open_run(self, run_id: str) -> None:
        self._open(partial(_stored, run_id))

    def open_sample(self) -> None:
        self._open(_sample)

    def export(self, extension: str) -> None:
        if (run := self.run) is None:
            return
        name = " ".join(re.findall(r"\w+", run.question)[:8])[:60] + extension
        if path := messages.file_to_save(self, name, FORMATS[extension].title):

            def write() -> str:
                export_run(run, path, overwrite=True)
                return path

            self.notice.say(f"Writing {Path(path).name}…", "info")
            self._exporting.start(write)

    def _add_tab(self, view: QWidget, title: str) -> int:
        return self.tabs.addTab(holding(column(4 if view is self.report else 12, view, gap=0)), title)

    def _open(self, load: Callable[[], _Opened]) -> None:
        self.run = None
        self._refreshing.abandon()
        self.notice.hide()
        self._title.setText("Opening…")
        self.report.show_blocks([])
        self.tabs.setCurrentIndex(0)
        self._offer(None)
        self._loading.start(load)

    def _offer(self, opened: _Opened | None) -> None:
        status = opened.run.status if opened and not opened.is_sample else None
        self.resume.setVisible(bool(status and opened and opened.run.is_resumable))
        for each in (self.again, self.delete):
            each.setVisible(status not in (None, "running"))
        for each in (self.export_pdf, self._others):
            each.setEnabled(opened is not None)
        is_comparison = bool(opened and opened.run.kind == "compare")
        self._exports[".csv"].setVisible(is_comparison)
        self.next_step.offer(opened.run if opened else None)
        self.tabs.setTabVisible(self._tabs[self.follow], status == "completed" and not is_comparison)
        finished = opened.run if opened and status == "completed" else None
        for further in (self.what_if, self.asking):
            self.tabs.setTabVisible(self._tabs[further], further.offer(finished))
        self.tabs.setTabVisible(self._tabs[self.replies], bool(opened and opened.attempts))
        self.tabs.setTabVisible(self._tabs[self.files], bool(opened and opened.run.attachments))

    def _show(self, opened: _Opened) -> None:
        run = self.run = opened.run
        self._title.setText(run.question)
        self._offer(opened)
        self.report.show_blocks(opened.blocks)
        self.follow.show_run(run)
        self.replies.show_attempts(opened.attempts)
        self.files.show_files(run.attachments)
        if opened.is_sample:
            told = f"A real, unedited run by {run.seats[0].model}, a small model. Larger ones argue better."
            self.notice.say(told, "info")

    def _refresh(self) -> None:
        self.store_changed.emit()
        if self.run:
            self._refreshing.start(partial(_stored, self.run.id))

    def _show_changed_report(self, opened: _Opened) -> None:
        self.run = opened.run
        self.report.show_blocks(opened.blocks, keep_place=True)

    def _open_source(self, source: Source) -> None:
        if self.replies.open_source(source):
            self.tabs.setCurrentIndex(self._tabs[self.replies])

    def _announce_export(self, path: str) -> None:
        self.notice.say(f"Saved {path}", action=("Open", partial(_open_elsewhere, path)))

    def _repeat(self, *, resuming: bool) -> None:
        if self.run and not resuming and self.run.kind != "compare":
            self.again_requested.emit(self.run.id)
        elif self.run:
            dialog = RepeatDialog(self, self.run, self._inventory, resuming=resuming)
            dialog.plan.start_requested.connect(self.start_requested)
            dialog.open()

    def _delete(self) -> None:
        consequence = "Its question, files and replies are removed from this machine for good."
        if self.run and messages.confirms(self, "Delete this run?", consequence, "Delete"):
            self.notice.say("Deleting…", "info")
            self._deleting.start(partial(history.delete, [self.run.id]))


def _open_elsewhere(path: str) -> None:
    if children.IS_BUNDLED and sys.platform == "linux":
        viewer = QProcess()
        viewer.setProgram("xdg-open")
        viewer.setArguments([path])
        viewer.setEnvironment([f"{name}={value}" for name, value in children.foreign_environment().items()])
        viewer.startDetached()
    else:
        QDesktopServices.openUrl(QUrl.fromLocalFile(path))


def _blocks(run: Run) -> list[Block]:
    # A screen scrolls, so the summary need not be cut to one page.
    return list(run_document(run, room=_PAGES_OF_SUMMARY))


def _stored(run_id: str) -> _Opened:
    run = history.run(run_id)
    return _Opened(run, history.attempts(run.id), _blocks(run))


def _sample() -> _Opened:
    recording = json.loads((theme.FOLDER / "sample.json").read_bytes())
    run = run_from(recording["run"])
    return _Opened(run, [Attempt(**each) for each in recording["attempts"]], _blocks(run), is_sample=True)
