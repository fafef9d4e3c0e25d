"""Charts. Every value is also written, so nothing rests on colour."""

from dataclasses import dataclass

from counterpanel_engine.reports.drawing import LEADING, SIZE, Canvas
from counterpanel_engine.reports.metrics import width_of
from counterpanel_engine.text.display import printable

_LABEL_WIDTH, _VALUE_WIDTH, _ROW, _BAR = 180, 104, 16, 9
_CELL_WIDTH, _CELL_HEIGHT, _CELL_GAP = 76, 26, 2
_PLOT_HEIGHT = 48


def _fitted(label: str, width: float) -> str:
    """Loses its middle, since names of models differ at both ends."""
    label = " ".join(printable(label).split())
    kept = min(len(label), 80)
    while width_of(shown := _elided(label, kept), SIZE) > width and kept > 2:
        kept -= 1
    return shown


def _elided(label: str, kept: int) -> str:
    return label if kept >= len(label) else f"{label[: kept - kept // 2]}…{label[-(kept // 2) :]}"


@dataclass(frozen=True)
class Bar:
    label: str
    value: float
    note: str
    interval: tuple[float, float] | None = None
    is_muted: bool = False


@dataclass(frozen=True)
class Bars:
    bars: tuple[Bar, ...]
    are_shares: bool = True

    def draw(self, canvas: Canvas) -> None:
        theme, span = canvas.theme, canvas.width - _LABEL_WIDTH - _VALUE_WIDTH
        scale = span / (1 if self.are_shares else max(bar.value for bar in self.bars) or 1)
        for row, bar in enumerate(self.bars):
            top, middle = row * _ROW, row * _ROW + _ROW / 2
            canvas.text(0, middle - LEADING / 2, _fitted(bar.label, _LABEL_WIDTH - 6))
            canvas.patch(_LABEL_WIDTH, middle - _BAR / 2, span, _BAR, theme.shade)
            fill = theme.blend(theme.muted if bar.is_muted else theme.accent, 0.45 if bar.is_muted else 0.6)
            canvas.patch(_LABEL_WIDTH, middle - _BAR / 2, bar.value * scale, _BAR, fill)
            if bar.interval:
                low, high = (_LABEL_WIDTH + each * scale for each in bar.interval)
                canvas.patch(low, middle - 0.4, high - low, 0.8, theme.ink)
                for end in (low, high):
                    canvas.patch(end - 0.4, top + 5, 0.8, _ROW - 10, theme.ink)
            canvas.text(_LABEL_WIDTH + span + 7, middle - LEADING / 2, bar.note)


@dataclass(frozen=True)
class Column:
    label: str
    value: float
    note: str


@dataclass(frozen=True)
class Columns:
    """Amounts over time, above and below nothing."""

    title: str
    columns: tuple[Column, ...]

    def draw(self, canvas: Canvas) -> None:
        theme, values = canvas.theme, [0, *(each.value for each in self.columns)]
        scale, width = _PLOT_HEIGHT / (max(values) - min(values) or 1), canvas.width / len(self.columns)
        zero = 2 * LEADING + 6 + max(values) * scale
        foot = zero - min(values) * scale + LEADING * (min(values) < 0) + 3
        # Amounts are never shortened, so where they would touch only every other one is written.
        stride = 1 + int(max(width_of(each.note, SIZE) for each in self.columns) * 0.88 // width)
        canvas.text(0, 3, _fitted(self.title, canvas.width), theme.muted, bold=True)
        for index, each in enumerate(self.columns):
            centre, height, bar = (index + 0.5) * width, abs(each.value) * scale, min(width * 0.6, 36)
            is_below = each.value < 0
            fill = theme.blend(theme.held if is_below else theme.accent, 0.65)
            canvas.patch(centre - bar / 2, zero if is_below else zero - height, bar, height, fill)
            if index % stride == 0:
                canvas.text(centre, zero + height + 1 if is_below else zero - height - LEADING, each.note, centred=True)
            canvas.text(centre, foot, _fitted(each.label, width), theme.muted, centred=True)
        canvas.patch(0, zero - 0.3, canvas.width, 0.6, theme.muted)


@dataclass(frozen=True)
class Square:
    row: int
    column: int
    share: float
    note: str


@dataclass(frozen=True)
class HeatMap:
    letters: tuple[str, ...]
    labels: tuple[str, ...]
    squares: tuple[Square, ...]

    def draw(self, canvas: Canvas) -> None:
        theme, top = canvas.theme, LEADING + 2
        width = min(_CELL_WIDTH, (canvas.width - _LABEL_WIDTH) / len(self.letters))
        # Not to the largest alone, or one shared error would look like many.
        darkest = max([0.25, *(square.share for square in self.squares)])
        for index, (letter, label) in enumerate(zip(self.letters, self.labels, strict=True)):
            canvas.text(_LABEL_WIDTH + (index + 0.5) * width, 0, letter, theme.muted, bold=True, centred=True)
            canvas.text(0, top + (index + 0.5) * _CELL_HEIGHT - LEADING / 2 - 1, _fitted(label, _LABEL_WIDTH - 6))
        for square in self.squares:
            heat = square.share / darkest
            # Neither ink reads well on the middle shades, so they are skipped.
            fill = theme.blend(theme.accent, 0.06 + 0.6 * heat if heat < 0.5 else 0.4 + 0.6 * heat)
            ink = theme.ink if heat < 0.5 else theme.paper
            for row, column in ((square.row, square.column), (square.column, square.row)):
                x, y = _LABEL_WIDTH + column * width, top + row * _CELL_HEIGHT
                canvas.patch(x, y, width - _CELL_GAP, _CELL_HEIGHT - _CELL_GAP, fill)
                centre = x + (width - _CELL_GAP) / 2
                canvas.text(
                    centre, y + (1 if square.note else 6.5), f"{square.share:.0%}", ink, bold=True, centred=True
                )
                canvas.text(centre, y + LEADING, square.note, ink, centred=True)
