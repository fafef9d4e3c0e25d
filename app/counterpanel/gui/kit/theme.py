"""Colours and icons, in light and dark. The reports' own colours are the base, so that a page and a PDF match."""

from dataclasses import asdict
from functools import cache
from pathlib import Path
from string import Template
from typing import cast

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel, QWidget

import counterpanel_resources
from counterpanel_engine.reports.look import DARK, LIGHT

FOLDER = Path(counterpanel_resources.__file__).parent / "window"
ICON_SIZE = 16
_LIGHT_AND_DARK = {
    "side": ("#f6f7f9", "#25292f"),
    "line": ("#e1e5eb", "#353a43"),
    "hover": ("#eceff3", "#30353d"),
    "chosen": ("#e2ebf8", "#283a55"),
    "strong": ("#2a5fa5", "#3671c2"),
    "stronger": ("#1f4c88", "#4583d6"),
    "faint": ("#757e8c", "#8a92a0"),
}
_LIGHT = asdict(LIGHT) | {name: pair[0] for name, pair in _LIGHT_AND_DARK.items()}
_DARK = asdict(DARK) | {name: pair[1] for name, pair in _LIGHT_AND_DARK.items()}
_ROLES = {
    "paper": ("Window", "Base", "Button", "ToolTipBase"),
    "ink": ("WindowText", "Text", "ButtonText", "ToolTipText"),
    "side": ("AlternateBase",),
    "faint": ("PlaceholderText",),
    "strong": ("Highlight", "Accent"),
    "accent": ("Link",),
}
_LARGEST_SCALE = 4
_ZOOMS = (0.85, 1, 1.15, 1.3, 1.5)
_TYPE_SIZES = {"text": 1, "display": 1.9, "title": 1.45, "heading": 1.1, "small": 0.92}
_colours = dict(_LIGHT)


def colour(name: str) -> str:
    return "#ffffff" if name == "white" else str(_colours[name])


def stepped(zoom: float, steps: int) -> float:
    nearest = min(range(len(_ZOOMS)), key=lambda at: abs(_ZOOMS[at] - zoom))
    return _ZOOMS[min(max(nearest + steps, 0), len(_ZOOMS) - 1)]


def apply(choice: str, zoom: float = 1) -> None:
    """`light`, `dark`, or anything else to follow the system."""
    application = cast(QApplication, QApplication.instance())
    system_is_dark = application.styleHints().colorScheme() == Qt.ColorScheme.Dark
    _colours.update(_DARK if choice == "dark" or (choice != "light" and system_is_dark) else _LIGHT)
    points = application.font().pointSizeF() * zoom
    sizes = {f"{name}_size": f"{points * scale:.1f}pt" for name, scale in _TYPE_SIZES.items()}
    sheet = Template((FOLDER / "style.qss").read_text(encoding="utf-8")).safe_substitute(
        _colours | sizes, folder=FOLDER.as_posix()
    )
    if sheet == application.styleSheet():
        return
    palette = QPalette(QColor(colour("paper")))
    for name, roles in _ROLES.items():
        for role in roles:
            palette.setColor(QPalette.ColorRole[role], colour(name))
    palette.setColor(QPalette.ColorRole.HighlightedText, colour("white"))
    for role in _ROLES["ink"]:
        palette.setColor(QPalette.ColorGroup.Disabled, QPalette.ColorRole[role], colour("faint"))
    application.setPalette(palette)
    application.setStyleSheet(sheet)
    for widget in application.allWidgets():
        if drawn := widget.property("drawn"):
            show_icon(widget, *drawn.split())


def app_icon() -> QIcon:
    return QIcon(str(FOLDER / "counterpanel.svg"))


def icon(name: str, tint: str = "muted") -> QIcon:
    made = QIcon()
    for mode, stroke in ((QIcon.Mode.Normal, tint), (QIcon.Mode.Selected, tint), (QIcon.Mode.Disabled, "faint")):
        for pixmap in _drawn(name, colour(stroke)):
            made.addPixmap(pixmap, mode)
    return made


def show_icon(widget: QWidget, name: str, tint: str = "muted") -> None:
    """It is drawn again when the theme changes."""
    widget.setProperty("drawn", f"{name} {tint}")
    if isinstance(widget, QLabel):
        widget.setPixmap(icon(name, tint).pixmap(widget.minimumSize(), widget.devicePixelRatioF()))
    elif isinstance(widget, QAbstractButton):
        widget.setIcon(icon(name, tint))


@cache
def _paths() -> dict[str, str]:
    return counterpanel_resources.load("icons")


@cache
def _drawn(name: str, stroke: str) -> list[QPixmap]:
    drawing = (
        f'<svg viewBox="0 0 24 24"><path d="{_paths()[name]}" fill="none" stroke="{stroke}" stroke-width="1.8" '
        'stroke-linecap="round" stroke-linejoin="round"/></svg>'
    )
    made, renderer = [], QSvgRenderer(QByteArray(drawing.encode()))
    for scale in range(1, _LARGEST_SCALE + 1):
        pixmap = QPixmap(ICON_SIZE * scale, ICON_SIZE * scale)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            renderer.render(painter)
        made.append(pixmap)
    return made
