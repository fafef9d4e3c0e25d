"""The two pictures: a review's plan as a tree, and who moved where in a panel."""

import re
from dataclasses import dataclass

from counterpanel_engine.reports.blocks import Picture
from counterpanel_engine.reports.drawing import LEADING, SIZE, Canvas, Point
from counterpanel_engine.reports.look import LIGHT, Theme
from counterpanel_engine.reports.metrics import wrapped
from counterpanel_engine.text.display import printable

_PADDING, _GAP, _DROP = 6, 12, 24
_CONDITION_INDENT = 52
_POSITION_WIDTH, _BLIND_X, _FINAL_X, _LANE = 235, 268, 358, 16


def painted(picture: Picture, theme: Theme = LIGHT) -> Canvas:
    canvas = Canvas(theme)
    picture.draw(canvas)
    return canvas


def _lines(text: str, width: float, *, bold: bool = False) -> list[str]:
    return wrapped(re.sub("[ \t\n]+", " ", printable(text)).strip(), SIZE * (1.15 if bold else 1), width)


@dataclass(frozen=True)
class Step:
    parent: int | None
    branch: str
    action: str
    entry: str
    exit: str


@dataclass(frozen=True)
class Tree:
    steps: tuple[Step, ...]

    def draw(self, canvas: Canvas) -> None:
        self._draw_children(canvas, None, 1, canvas.width - 2, 1)

    def _draw_children(self, canvas: Canvas, parent: int | None, left: float, width: float, top: float) -> None:
        children = {index: step for index, step in enumerate(self.steps) if step.parent == parent}
        if not children:
            return
        each = (width - _GAP * (len(children) - 1)) / len(children)
        contents = [_content(step, each - 2 * _PADDING) for step in children.values()]
        height = max(map(len, contents)) * LEADING + 2 * _PADDING
        box_top = top if parent is None else top + _DROP
        for place, ((index, step), content) in enumerate(zip(children.items(), contents, strict=True)):
            x = left + place * (each + _GAP)
            if parent is not None:
                start, end = left + width / 2, x + each / 2
                canvas.arrow([(start, top), (start, top + 8), (end, top + 8), (end, box_top)], canvas.theme.accent)
                canvas.text(end + 7, top + 10.5, step.branch, canvas.theme.accent, bold=True)
            canvas.box(x, box_top, each, height, canvas.theme.accent if parent is None else canvas.theme.rule)
            for number, (label, line) in enumerate(content):
                y = box_top + _PADDING + number * LEADING
                if label:
                    canvas.text(x + _PADDING, y, label, canvas.theme.muted)
                canvas.text(x + _PADDING + (0 if label is None else _CONDITION_INDENT), y, line, bold=label is None)
            self._draw_children(canvas, index, x, each, box_top + height)


def _content(step: Step, width: float) -> list[tuple[str | None, str]]:
    """Each line with the label beside it. The action's lines have None."""
    content: list[tuple[str | None, str]] = [(None, line) for line in _lines(step.action, width, bold=True)]
    for label, condition in (("Start when", step.entry), ("Done when", step.exit)):
        lines = _lines(condition, width - _CONDITION_INDENT)
        content += [("" if number else label, line) for number, line in enumerate(lines)]
    return content


@dataclass(frozen=True)
class Move:
    """Its numbers are indices into the positions."""

    panelist: str
    blind: int
    counted: int | None
    """None where the panel ended before the final positions."""
    note: str
    discounted: int | None = None
    """A position that it moved to, and that does not count."""
    why_discounted: str = ""


@dataclass(frozen=True)
class Moves:
    positions: tuple[str, ...]
    moves: tuple[Move, ...]

    def draw(self, canvas: Canvas) -> None:
        theme = canvas.theme
        canvas.text(_PADDING, 0, "Position", theme.muted, bold=True)
        for x, title in ((_BLIND_X, "Blind"), (_FINAL_X, "Final")):
            canvas.text(x, 0, title, theme.muted, bold=True, centred=True)
        lanes = self._draw_positions(canvas)
        for move in self.moves:
            start = (_BLIND_X, lanes[move.panelist, move.blind])
            canvas.badge(start, move.panelist, theme.accent)
            if move.counted is not None:
                _draw_move(canvas, start, lanes[move.panelist, move.counted], move.panelist, move.note, counts=True)
            if move.discounted is not None:
                end = lanes[move.panelist, move.discounted]
                _draw_move(canvas, start, end, move.panelist, move.why_discounted, counts=False)

    def _draw_positions(self, canvas: Canvas) -> dict[tuple[str, int], float]:
        """Gives each panelist a lane of its own in every position that it held."""
        lanes, top = {}, LEADING + 2.0
        for index, position in enumerate(self.positions):
            holders = [move.panelist for move in self.moves if index in (move.blind, move.counted, move.discounted)]
            lines = _lines(position, _POSITION_WIDTH)
            height = max(len(lines) * LEADING, len(holders) * _LANE) + _PADDING
            canvas.box(0, top, canvas.width, height)
            for number, line in enumerate(lines):
                canvas.text(_PADDING, top + (height - len(lines) * LEADING) / 2 + number * LEADING, line)
            for number, holder in enumerate(holders):
                lanes[holder, index] = top + (height - (len(holders) - 1) * _LANE) / 2 + number * _LANE
            top += height + 3
        return lanes


def _draw_move(canvas: Canvas, start: Point, end: float, panelist: str, note: str, *, counts: bool) -> None:
    x, y = start
    colour = canvas.theme.accent if counts else canvas.theme.held
    canvas.arrow([(x + 7, y), (x + 20, y), (_FINAL_X - 22, end), (_FINAL_X - 8, end)], colour, dashed=not counts)
    canvas.badge((_FINAL_X, end), panelist, colour, hollow=not counts)
    canvas.text(_FINAL_X + 12, end - LEADING / 2, note, canvas.theme.muted if counts else colour)
