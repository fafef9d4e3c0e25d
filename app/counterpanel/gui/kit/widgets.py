"""Small widgets and layouts. Every one shows text as text."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QBoxLayout,
    QComboBox,
    QFormLayout,
    QFrame,
    QHBoxLayout,
    QHeaderView,
    QLabel,
    QLayout,
    QPlainTextEdit,
    QProgressBar,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QTreeWidget,
    QVBoxLayout,
    QWidget,
)

from counterpanel.gui.kit import theme
from counterpanel_engine.text import one_line
from counterpanel_engine.text.display import printable

GAP, MARGIN = 8, 20
STRETCH = None
_TICK_MS = 1500
Piece = QWidget | QLayout | int | None
"""In a row or a column, a number is that much space, and STRETCH takes what is left."""
_W = TypeVar("_W", bound=QWidget)
_L = TypeVar("_L", bound=QBoxLayout)


def styled(widget: _W, kind: str) -> _W:
    widget.setProperty("kind", kind)
    return widget


def restyle(widget: QWidget, name: str, value: object) -> None:
    if widget.property(name) != value:
        widget.setProperty(name, value)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


def named(widget: _W, name: str) -> _W:
    widget.setAccessibleName(name)
    return widget


def label(text: str = "", kind: str = "") -> QLabel:
    made = QLabel(wordWrap=True, textFormat=Qt.TextFormat.PlainText)
    made.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    made.setText(printable(text))
    # One long word must not widen the window.
    made.setMinimumWidth(1)
    return styled(made, kind)


class Line(QLabel):
    """One line, shortened to fit."""

    def __init__(self, text: str = "", kind: str = "") -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        styled(self, kind).setText(text)

    def setText(self, text: str) -> None:
        super().setText(one_line(printable(text[:500])))

    def paintEvent(self, event: QPaintEvent) -> None:
        shown = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width())
        with QPainter(self) as painter:
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignVCenter, shown)


def picture(name: str, tint: str = "muted", size: int = theme.ICON_SIZE) -> QLabel:
    made = QLabel()
    made.setFixedSize(QSize(size, size))
    theme.show_icon(made, name, tint)
    return made


def button(text: str, pressed: Callable[[], object] | None = None, icon: str = "", kind: str = "") -> QPushButton:
    made = styled(QPushButton(f" {text}" if icon and text else text, autoDefault=False), kind)
    if icon:
        theme.show_icon(made, icon, "white" if kind == "primary" else "muted")
    if pressed:
        made.clicked.connect(lambda: pressed())
    return made


def icon_button(icon: str, name: str, pressed: Callable[[], object]) -> QPushButton:
    made = named(button("", pressed, icon, "quiet"), name)
    made.setToolTip(name.partition(":")[0])
    return made


def copy_button(name: str, text: Callable[[], str]) -> QPushButton:
    """It shows a tick for a moment."""

    def copy() -> None:
        QApplication.clipboard().setText(text())
        theme.show_icon(made, "tick", "passed")
        QTimer.singleShot(_TICK_MS, made, lambda: theme.show_icon(made, "copy"))

    made = icon_button("copy", name, copy)
    return made


def text_box(name: str, hint: str = "", lines: int = 0) -> QPlainTextEdit:
    made = named(QPlainTextEdit(tabChangesFocus=True, placeholderText=hint), name)
    # A dropped file is attached by the page, not pasted as its address.
    made.setAcceptDrops(False)
    if lines:
        made.setFixedHeight(lines * made.fontMetrics().lineSpacing() + 22)
    return made


def reading_box(name: str, kind: str = "") -> QPlainTextEdit:
    made = styled(text_box(name), kind)
    made.setReadOnly(True)
    made.setUndoRedoEnabled(False)
    made.setTextInteractionFlags(
        Qt.TextInteractionFlag.TextSelectableByMouse | Qt.TextInteractionFlag.TextSelectableByKeyboard
    )
    return made


def choice(name: str, titles: dict[str, str]) -> QComboBox:
    made = named(QComboBox(), name)
    made.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    made.setMinimumContentsLength(14)
    for value, title in titles.items():
        made.addItem(title, value)
    return made


def progress_bar(name: str) -> QProgressBar:
    return named(QProgressBar(textVisible=False, maximum=1000), name)


def table(name: str, titles: Sequence[str]) -> QTreeWidget:
    """The first column takes the spare width."""
    made = named(QTreeWidget(), name)
    made.setRootIsDecorated(False)
    made.setHeaderLabels(titles)
    made.header().setStretchLastSection(False)
    made.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
    made.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
    return made


def row(*pieces: Piece, gap: int = GAP, margin: int = 0) -> QHBoxLayout:
    return _filled(QHBoxLayout(), pieces, gap, margin)


def column(*pieces: Piece, gap: int = GAP, margin: int = 0) -> QVBoxLayout:
    return _filled(QVBoxLayout(), pieces, gap, margin)


def form(fields: Sequence[QWidget]) -> QFormLayout:
    """Each field is labelled with its accessible name."""
    made = QFormLayout()
    made.setContentsMargins(0, 0, 0, 0)
    made.setSpacing(GAP)
    made.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for field in fields:
        title = QLabel(field.accessibleName())
        title.setBuddy(field)
        # Level with the first line of the field's text.
        title.setContentsMargins(0, 0 if isinstance(field, QLabel | QAbstractButton) else 7, GAP, 0)
        title.setAlignment(Qt.AlignmentFlag.AlignTop)
        made.addRow(title, field)
    return made


def holding(layout: QLayout, kind: str = "") -> QFrame:
    made = styled(QFrame(), kind)
    made.setLayout(layout)
    return made


def card(*pieces: Piece) -> QFrame:
    return holding(column(*pieces, margin=14), "card")


def scrolling(layout: QLayout) -> QScrollArea:
    made = QScrollArea(widgetResizable=True)
    made.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    made.setWidget(holding(layout))
    return made


def remark(icon: str, text: str, tint: str = "muted", kind: str = "") -> QWidget:
    layout = row(sign := picture(icon, tint), label(text, kind))
    layout.setAlignment(sign, Qt.AlignmentFlag.AlignTop)
    return holding(layout)


def refill(layout: QBoxLayout, widgets: Sequence[QWidget]) -> None:
    while item := layout.takeAt(0):
        if old := item.widget():
            old.hide()
            old.deleteLater()
    for widget in widgets:
        layout.addWidget(widget)


def _filled(layout: _L, pieces: Sequence[Piece], gap: int, margin: int) -> _L:
    layout.setSpacing(gap)
    layout.setContentsMargins(margin, margin, margin, margin)
    for piece in pieces:
        if piece is None:
            layout.addStretch(1)
        elif isinstance(piece, int):
            layout.addSpacing(piece)
        elif isinstance(piece, QLayout):
            layout.addLayout(piece)
        else:
            # Text takes the spare room, and buttons keep their size.
            layout.addWidget(piece, int(isinstance(layout, QHBoxLayout) and isinstance(piece, QLabel)))
    return layout
