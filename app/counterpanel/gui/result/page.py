"""The page that shows one run."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLabel, QTabWidget, QWidget

from counterpanel.export.qt_drawing import complaint, lacking
from counterpanel.gui.compare.next_step import NextStep
from counterpanel.gui.inventory import Inventory
from counterpanel.gui.kit import messages, theme
from counterpanel.gui.kit.task import Task
from counterpanel.gui.kit.widgets import MARGIN, Line, button, column, copy_button, holding, icon_button, row, styled
from counterpanel.gui.result.exporting import ExportButtons
from counterpanel.gui.result.follow_through import FollowThroughView
from counterpanel.gui.result.follow_up import FollowUpView
from counterpanel.gui.result.repeat import RepeatDialog
from counterpanel.gui.result.replies import FilesView, RepliesView
from counterpanel.gui.result.report import ReportView
from counterpanel.gui.result.worksheet import WorksheetTab
from counterpanel.service import history
from counterpanel_engine.documents.documents import run_document
from counterpanel_engine.domain.run import Run
from counterpanel_engine.protocols.registry import run_from
from counterpanel_engine.reports.blocks import Block, Source
from counterpanel_engine.reports.plain import plain_text
from counterpanel_engine.rounds.events import Attempt
from counterpanel_engine.store.store import name_for

_PAGES_OF_SUMMARY = 3


@dataclass(frozen=True)
class _Opened:
    run: Run
    attempts: list[Attempt]
    summary: list[Block]
    record: list[Block]
    own_name: str = ""
    """What the user has renamed it to."""
    is_sample: bool = False


class RunPage(QWidget):
    start_requested = Signal(object)
    again_requested = Signal(str)
    store_changed = Signal()
    confirmed = Signal(str)
    deleted = Signal()

    def __init__(self, inventory: Inventory) -> None:
        super().__init__()
        self.run: Run | None = None
        self._inventory = inventory
        self._title, self.notice, self.tabs = Line(kind="heading"), messages.Notice(), QTabWidget()
        self.report, self.record = ReportView("Answer"), ReportView("Full record")
        self.follow, self.replies, self.files = FollowThroughView(), RepliesView(), FilesView()
        self.what_if, self.asking = WorksheetTab(), FollowUpView(inventory)
        self._tabs = {
            view: self._add_tab(view, title)
            for view, title in (
                (self.report, "Answer"),
                (self.record, "Full record"),
                (self.what_if, "Worksheet"),
                (self.asking, "Ask"),
                (self.follow, "Follow through"),
                (self.replies, "Replies and prompts"),
                (self.files, "Files"),
            )
        }
        self.resume = button("Resume", partial(self._repeat, resuming=True), "start")
        self.again = button("Run again", partial(self._repeat, resuming=False), "again")
        self.exports, self.next_step = ExportButtons(self.notice), NextStep(inventory)
        self.copy = copy_button("Copy the report as text", self._as_text)
        self.delete = icon_button("delete", "Delete this run", self._delete)
        top = row(self._title, self.delete, self.resume, self.again, self.copy, self.exports)
        self.setLayout(column(top, self.notice, self.next_step, self.tabs, margin=MARGIN))
        self._loading = Task(self, self._show, self.notice.warn)
        self._refreshing = Task(self, self._show_changed_report, self.notice.warn)
        self._deleting = Task(self, lambda _: self.deleted.emit(), self.notice.warn)
        self._hint = styled(QLabel("Click a statement to see its reply"), "small")
        self._hint.setContentsMargins(0, 0, 0, 9)
        self.tabs.setCornerWidget(self._hint)
        self.tabs.currentChanged.connect(self._after_turning)
        for view in (self.report, self.record):
            view.source_chosen.connect(self._open_source)
        for saved in (self.follow.saved, self.what_if.saved, self.asking.saved):
            saved.connect(self._refresh)
        self.what_if.start_requested.connect(self.start_requested)
        self.what_if.confirmed.connect(self.confirmed)
        self.next_step.voted.connect(self.open_run)
        self.next_step.adopted.connect(self.notice.say)
        for failed in (self.next_step.failed, self.follow.failed, self.report.failed, self.record.failed):
            failed.connect(self.notice.warn)

    def open_run(self, run_id: str) -> None:
        self._open(partial(_stored, run_id))

    def open_sample(self) -> None:
        self._open(_sample)

    def _as_text(self) -> str:
        is_record = self.tabs.currentIndex() == self._tabs[self.record]
        return plain_text((self.record if is_record else self.report).blocks)

    def _add_tab(self, view: QWidget, title: str) -> int:
        return self.tabs.addTab(holding(column(4 if isinstance(view, ReportView) else 12, view, gap=0)), title)

    def _open(self, load: Callable[[], _Opened]) -> None:
        self.run = None
        self._refreshing.abandon()
        self.notice.hide()
        self._title.setText("Opening…")
        self.report.show_blocks([])
        self.record.show_blocks([])
        self.tabs.setCurrentIndex(0)
        self._offer(None)
        self._loading.start(load)

    def _offer(self, opened: _Opened | None) -> None:
        status = opened.run.status if opened and not opened.is_sample else None
        self.resume.setVisible(bool(status and opened and opened.run.is_resumable))
        for each in (self.again, self.delete):
            each.setVisible(status not in (None, "running"))
        self.copy.setEnabled(opened is not None)
        self.exports.offer(opened.run if opened else None, opened.own_name if opened else "")
        self.next_step.offer(opened.run if opened else None)
        finished = opened.run if opened and status == "completed" else None
        self.tabs.setTabVisible(self._tabs[self.follow], bool(finished and finished.gives_advice))
        for further in (self.what_if, self.asking):
            self.tabs.setTabVisible(self._tabs[further], further.offer(finished))
        self.tabs.setTabVisible(self._tabs[self.replies], bool(opened and opened.attempts))
        self.tabs.setTabVisible(self._tabs[self.files], bool(opened and opened.run.attachments))

    def _show(self, opened: _Opened) -> None:
        run = self.run = opened.run
        self._title.setText(opened.own_name or run.question)
        self._offer(opened)
        self.report.show_blocks(opened.summary)
        self.record.show_blocks(opened.record)
        self.follow.show_run(run)
        self.replies.show_attempts(opened.attempts)
        self.files.show_files(run.attachments)
        if opened.is_sample:
            self.notice.say("An unedited run on an invented case, with one large hosted model in every seat.", "info")
        elif absent := lacking(plain_text(opened.summary)):
            self.notice.warn(f"{complaint(absent)} Install a font for it, such as Noto.")
        elif run.verdict == "UNSURE" and self.tabs.isTabVisible(tab := self._tabs[self.what_if]):
            show = "Open the worksheet", partial(self.tabs.setCurrentIndex, tab)
            self.notice.say("You can settle this: see how your plan was read, correct it and confirm it.", "info", show)

    def _after_turning(self, tab: int) -> None:
        self._hint.setVisible(tab <= self._tabs[self.record])
        self.exports.shows_the_record = tab == self._tabs[self.record]
        if tab == self._tabs[self.what_if]:
            self.notice.hide()

    def _refresh(self) -> None:
        self.store_changed.emit()
        if self.run:
            self._refreshing.start(partial(_stored, self.run.id))

    def _show_changed_report(self, opened: _Opened) -> None:
        self.run = opened.run
        self.report.show_blocks(opened.summary, keep_place=True)
        self.record.show_blocks(opened.record, keep_place=True)

    def _open_source(self, source: Source) -> None:
        if self.replies.open_source(source):
            self.tabs.setCurrentIndex(self._tabs[self.replies])

    def _repeat(self, *, resuming: bool) -> None:
        if self.run and not resuming and self.run.gives_advice:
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


def _halves(run: Run) -> tuple[list[Block], list[Block]]:
    # A screen scrolls, so the summary need not keep to one page.
    blocks = list(run_document(run, room=_PAGES_OF_SUMMARY))
    turn = [block.style for block in blocks].index("page")
    return blocks[:turn], blocks[turn + 1 :]


def _stored(run_id: str) -> _Opened:
    run, name = history.run(run_id), history.summary(run_id).title
    return _Opened(run, history.attempts(run.id), *_halves(run), name if name != name_for(run.question) else "")


def _sample() -> _Opened:
    recording = json.loads((theme.FOLDER / "sample.json").read_bytes())
    run = run_from(recording["run"])
    return _Opened(run, [Attempt(**each) for each in recording["attempts"]], *_halves(run), is_sample=True)
