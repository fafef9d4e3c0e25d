"""The rounds side by side, in columns that fill the view without being cut by its edge."""

from PySide6.QtCore import QEasingCurve, QPropertyAnimation, QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QGridLayout, QScrollArea, QWidget

from counterpanel.gui.kit.widgets import GAP, Line, column, holding, row

_NARROWEST = 24
"""In ems."""


class _Round(QWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.cards: list[QWidget] = []
        self._grid = QGridLayout()
        self._grid.setSpacing(GAP)
        self.setLayout(layout := column(Line(name, "strong"), self._grid))
        layout.setStretch(1, 1)

    def arrange(self, most_columns: int) -> int:
        """Side by side as far as they fit, so that each card is tall enough to read. Gives the columns taken."""
        rows = -(-len(self.cards) // most_columns)
        span = -(-len(self.cards) // rows)
        for index, each in enumerate(self.cards):
            self._grid.removeWidget(each)
            self._grid.addWidget(each, *divmod(index, span))
        return span


class Rounds(QScrollArea):
    def __init__(self) -> None:
        super().__init__(widgetResizable=True)
        self.current = ""
        self._rounds: dict[str, _Round] = {}
        self._row = row()
        self._glide = QPropertyAnimation(self.horizontalScrollBar(), b"value", self)
        self._glide.setEasingCurve(QEasingCurve.Type.InOutQuad)
        self.setAccessibleName("Seats")

    def clear(self) -> None:
        self.current, self._rounds, self._row = "", {}, row()
        self.setWidget(holding(self._row))

    def add(self, name: str, card: QWidget) -> None:
        if name not in self._rounds:
            # A round that the plan could not foresee goes after the one in progress.
            before = self._rounds.get(self.current)
            self._rounds[name] = _Round(name)
            self._row.insertWidget(self._row.indexOf(before) + 1 if before else -1, self._rounds[name])
        self._rounds[name].cards.append(card)
        self._fit()

    def turn_to(self, name: str) -> None:
        if name != self.current:
            self.current = name
            QTimer.singleShot(0, self, self._show_current)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()
        QTimer.singleShot(0, self, self._show_current)

    def _fit(self) -> None:
        room = self.viewport().width() + GAP
        most = max(room // (_NARROWEST * self.fontInfo().pixelSize() + GAP), 1)
        spans = {each: each.arrange(most) for each in self._rounds.values()}
        for each, span in spans.items():
            each.setFixedWidth(room // min(most, sum(spans.values())) * span - GAP)

    def _show_current(self) -> None:
        if shown := self._rounds.get(self.current):
            self._glide.stop()
            self._glide.setEndValue(max(shown.geometry().right() + 1 - self.viewport().width(), 0))
            self._glide.start()
