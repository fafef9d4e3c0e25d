"""The list of past runs, and its search box."""

from datetime import datetime
from functools import partial

from PySide6.QtCore import QAbstractListModel, QModelIndex, QPersistentModelIndex, QRect, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QLineEdit, QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from counterpanel.gui.kit import theme
from counterpanel.gui.kit.task import Task
from counterpanel.gui.kit.widgets import column, label, named
from counterpanel.service import history
from counterpanel_engine.store.listing import RunSummary
from counterpanel_engine.store.search import Hit
from counterpanel_engine.text.display import printable

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_PAD, _PAGE = 7, 200


class _Runs(QAbstractListModel):
    """Offers its rows a page at a time, since the view asks about every row that it is told of."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.runs: list[RunSummary] = []
        self._offered = 0

    def replace(self, runs: list[RunSummary]) -> None:
        self.beginResetModel()
        self.runs, self._offered = runs, min(len(runs), _PAGE)
        self.endResetModel()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return self._offered

    def canFetchMore(self, parent: Index) -> bool:
        return self._offered < len(self.runs)

    def fetchMore(self, parent: Index) -> None:
        more = min(len(self.runs), self._offered + _PAGE)
        self.beginInsertRows(_ROOT, self._offered, more - 1)
        self._offered = more
        self.endInsertRows()

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        run = self.runs[index.row()]
        return f"{run.title}. {_second_line(run)}" if role == Qt.ItemDataRole.DisplayRole else None


def _second_line(run: RunSummary) -> str:
    if isinstance(run, Hit):
        return run.snippet
    when = datetime.fromisoformat(run.created_at).astimezone()
    day = f"{when:%H:%M}" if when.date() == datetime.now().date() else f"{when.day} {when:%b %Y}"
    outcome = run.verdict or run.status
    return f"{outcome[0].upper()}{outcome[1:]} · {day}"


class _Row(QStyledItemDelegate):
    def __init__(self, model: _Runs) -> None:
        super().__init__(model)
        self._model = model

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(0, 2 * option.fontMetrics.height() + 2 * _PAD + 2)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        run, box, line = self._model.runs[index.row()], option.rect, option.fontMetrics.height()
        chosen = bool(option.state & QStyle.StateFlag.State_Selected)
        if chosen or option.state & QStyle.StateFlag.State_MouseOver:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(theme.colour("chosen" if chosen else "hover")))
            painter.drawRoundedRect(box, 6, 6)
        theme.icon(run.kind).paint(painter, QRect(box.x() + 10, box.y() + _PAD, theme.ICON_SIZE, line))
        place = QRect(box.x() + 34, box.y() + _PAD, box.width() - 38, line)
        for text, tint in ((run.title, "ink"), (_second_line(run), "muted")):
            painter.setPen(QColor(theme.colour(tint)))
            painter.drawText(
                place,
                Qt.AlignmentFlag.AlignVCenter,
                option.fontMetrics.elidedText(printable(text), Qt.TextElideMode.ElideRight, place.width()),
            )
            place.translate(0, line + 2)


class History(QWidget):
    chosen = Signal(str)
    failed = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self._open = ""
        self.search = named(QLineEdit(placeholderText="Search past runs", clearButtonEnabled=True), "Search past runs")
        self.search.addAction(theme.icon("search", "faint"), QLineEdit.ActionPosition.LeadingPosition)
        self.model, self.list, self._empty = _Runs(self), named(QListView(), "Past runs"), label(kind="small")
        self._empty.setContentsMargins(10, 4, 0, 0)
        self.list.setObjectName("history")
        self.list.setUniformItemSizes(True)
        self.list.setMouseTracking(True)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setModel(self.model)
        self.list.setItemDelegate(_Row(self.model))
        self.list.selectionModel().selectionChanged.connect(self._announce)
        self.setLayout(column(self.search, self._empty, self.list, gap=6))
        self._loading = Task(self, self._fill, self.failed.emit)
        typing = QTimer(self, singleShot=True, interval=150)
        typing.timeout.connect(self.refresh)
        self.search.textChanged.connect(lambda: typing.start())

    def refresh(self) -> None:
        words = self.search.text().strip()
        self._loading.start(partial(history.search, words) if words else history.summaries)

    def mark(self, run_id: str) -> None:
        """Shows which run is open, if any."""
        self._open = run_id
        at = next((row for row in range(self.model.rowCount()) if self.model.runs[row].id == run_id), None)
        self.list.clearSelection() if at is None else self.list.setCurrentIndex(self.model.index(at))

    def _fill(self, runs: list[RunSummary]) -> None:
        self.model.replace(runs)
        self._empty.setText("No run has those words." if self.search.text().strip() else "Your runs will be kept here.")
        self._empty.setVisible(not runs)
        self.mark(self._open)

    def _announce(self) -> None:
        for index in self.list.selectedIndexes():
            if (run_id := self.model.runs[index.row()].id) != self._open:
                self.chosen.emit(run_id)
