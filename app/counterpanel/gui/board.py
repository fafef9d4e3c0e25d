"""The live board: a card for each seat, in columns by round."""

from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import (
    QFrame,
    QHBoxLayout,
    QPlainTextEdit,
    QProgressBar,
    QPushButton,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

from counterpanel.gui.text_views import plain_label
from counterpanel_engine.events import Attempt, Progress, SeatStarted, SeatWrote
from counterpanel_engine.plan import Plan
from counterpanel_engine.reports.blocks import duration, printable

_CARD_WIDTH, _CARD_HEIGHT = 330, 190


class SeatCard(QFrame):
    def __init__(self, seat: str, model: str) -> None:
        super().__init__(frameShape=QFrame.Shape.StyledPanel)
        self.setMinimumSize(_CARD_WIDTH, _CARD_HEIGHT)
        self._seat = seat
        self._thinking = False
        self.title = plain_label(f"{seat}: waiting", bold=True)
        self._model = plain_label(model)
        self.text = QPlainTextEdit(readOnly=True, undoRedoEnabled=False)
        self.text.setAccessibleName(f"Reply of {seat}")
        column = QVBoxLayout(self)
        column.setSpacing(2)
        for widget in (self.title, self._model, self.text):
            column.addWidget(widget)

    def begin(self, event: SeatStarted) -> None:
        self._model.setText(event.model)
        self.text.clear()
        self._set_state("reading" if event.attempt == 1 else f"reading, attempt {event.attempt}")

    def write(self, event: SeatWrote) -> None:
        if self._thinking and not event.thinking:
            self.text.clear()
        self._thinking = event.thinking
        self._set_state("thinking" if event.thinking else "writing")
        bar = self.text.verticalScrollBar()
        following = bar.value() == bar.maximum()
        cursor = QTextCursor(self.text.document())
        cursor.movePosition(QTextCursor.MoveOperation.End)
        cursor.insertText(printable(event.text))
        if following:
            bar.setValue(bar.maximum())

    def end(self, attempt: Attempt) -> None:
        self._set_state(f"rejected ({attempt.problem})" if attempt.problem else "done")

    def _set_state(self, state: str) -> None:
        self.title.setText(f"{self._seat}: {state}")


class Board(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.cards: dict[tuple[str, str], SeatCard] = {}
        self._columns: dict[str, QVBoxLayout] = {}
        self._row = QHBoxLayout()
        self._round = ""
        self._status = plain_label(bold=True)
        self._bar = QProgressBar()
        self._bar.setAccessibleName("Progress")
        self.cancel = QPushButton("&Cancel")
        self._scroll = QScrollArea(widgetResizable=True)
        self._scroll.setFrameShape(QFrame.Shape.NoFrame)
        top = QHBoxLayout()
        top.addWidget(self._status, 1)
        top.addWidget(self._bar, 1)
        top.addWidget(self.cancel)
        page = QVBoxLayout(self)
        page.addLayout(top)
        page.addWidget(self._scroll)

    def reset(self, plan: Plan) -> None:
        self.cards, self._columns, self._round = {}, {}, ""
        content = QWidget()
        self._row = QHBoxLayout(content)
        self._row.setContentsMargins(0, 0, 0, 0)
        self._scroll.setWidget(content)
        for planned in plan.rounds:
            for seat in planned.seats:
                self._card(planned.name, seat.label, seat.model)
        self.show_progress("Starting", 0)

    def show_progress(self, status: str, fraction: float) -> None:
        self._status.setText(status)
        self._bar.setValue(int(100 * fraction))

    def on_event(self, event: object) -> None:
        match event:
            case Progress():
                self.show_progress(f"{event.round}, about {duration(event.seconds_left)} left", event.fraction)
            case SeatStarted():
                card = self._card(event.round, event.seat, event.model)
                card.begin(event)
                if event.round != self._round:
                    self._round = event.round
                    self._scroll.ensureWidgetVisible(card, 0, _CARD_HEIGHT)
            case SeatWrote():
                self.cards[event.round, event.seat].write(event)
            case Attempt():
                self.cards[event.round, event.seat].end(event)

    def _card(self, round_name: str, seat: str, model: str) -> SeatCard:
        if round_name not in self._columns:
            # A round that the plan could not foresee goes after the one in progress.
            current = self._columns.get(self._round)
            self._columns[round_name] = column = QVBoxLayout()
            self._row.insertLayout(self._row.indexOf(current) + 1 if current else -1, column, 1)
            column.addWidget(plain_label(round_name, bold=True))
        if (round_name, seat) not in self.cards:
            self.cards[round_name, seat] = SeatCard(seat, model)
            self._columns[round_name].addWidget(self.cards[round_name, seat], 1)
        return self.cards[round_name, seat]
