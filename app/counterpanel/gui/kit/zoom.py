"""The size of all text in the window."""

from functools import cache
from typing import cast

from PySide6.QtWidgets import QApplication

from counterpanel.gui.kit.widgets import styled

STEPS = (0.85, 1, 1.15, 1.3, 1.5, 1.75)


def stepped(zoom: float, steps: int) -> float:
    nearest = min(range(len(STEPS)), key=lambda at: abs(STEPS[at] - zoom))
    return STEPS[min(max(nearest + steps, 0), len(STEPS) - 1)]


def apply(zoom: float) -> None:
    application = cast(QApplication, QApplication.instance())
    font, size = application.font(), _usual_size() * zoom
    if font.pointSizeF() == size:
        return
    font.setPointSizeF(size)
    application.setFont(font)
    # Under a style sheet, a widget keeps the font that it was polished with.
    application.setStyleSheet(application.styleSheet())
    for widget in application.allWidgets():
        if kind := widget.property("kind"):
            styled(widget, kind)


@cache
def _usual_size() -> float:
    return QApplication.font().pointSizeF()
