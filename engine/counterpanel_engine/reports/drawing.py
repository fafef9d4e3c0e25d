"""A small SVG canvas, as wide as the page's text. It uses only what both browsers and QtSvg draw."""

from collections.abc import Sequence
from html import escape

from counterpanel_engine.reports.look import LIGHT, TEXT_WIDTH, Theme

SIZE, LEADING = 8, 11
Point = tuple[float, float]


class Canvas:
    def __init__(self, theme: Theme = LIGHT) -> None:
        self.theme = theme
        self.width, self.height = TEXT_WIDTH, 0.0
        self._shapes: list[str] = []

    def svg(self, font: str = "inherit") -> str:
        return (
            f'<svg viewBox="0 0 {self.width} {self.height:g}" font-family="{escape(font)}" font-size="{SIZE}" '
            f'xml:space="preserve">{"".join(self._shapes)}</svg>'
        )

    def box(self, left: float, top: float, width: float, height: float, outline: str = "none") -> None:
        self._add(
            top + height + 1,
            f'<rect x="{left:g}" y="{top:g}" width="{width:g}" height="{height:g}" rx="3" '
            f'fill="{self.theme.shade}" stroke="{outline}" stroke-width="0.7"/>',
        )

    def patch(self, left: float, top: float, width: float, height: float, fill: str) -> None:
        if width > 0:
            self._add(
                top + height, f'<rect x="{left:g}" y="{top:g}" width="{width:g}" height="{height:g}" fill="{fill}"/>'
            )

    def text(
        self, left: float, top: float, line: str, colour: str = "", *, bold: bool = False, centred: bool = False
    ) -> None:
        self._add(
            top + LEADING,
            f'<text x="{left:g}" y="{top + SIZE + 0.3:g}" fill="{colour or self.theme.ink}" '
            f'font-weight="{"bold" if bold else "normal"}" text-anchor="{"middle" if centred else "start"}">'
            f"{escape(line)}</text>",
        )

    def arrow(self, points: Sequence[Point], colour: str, *, dashed: bool = False) -> None:
        """It ends going straight down or straight right."""
        x, y = points[-1]
        downward = points[-2][0] == x
        head = [(x - 3, y - 5), (x + 3, y - 5)] if downward else [(x - 5, y - 3), (x - 5, y + 3)]
        shaft = [*points[:-1], (x, y - 4) if downward else (x - 4, y)]
        dashes = ' stroke-dasharray="3 2"' if dashed else ""
        self._add(y, f'<polyline points="{_listed(shaft)}" fill="none" stroke="{colour}" stroke-width="1"{dashes}/>')
        self._add(y, f'<polygon points="{_listed([*head, (x, y)])}" fill="{colour}"/>')

    def line(self, points: Sequence[Point], colour: str, *, dashed: bool = False) -> None:
        stroke = 'stroke-width="0.9" stroke-dasharray="3 2"' if dashed else 'stroke-width="1.5"'
        shape = f'<polyline points="{_listed(points)}" fill="none" stroke="{colour}" {stroke} stroke-linejoin="round"/>'
        self._add(max(y for _, y in points) + 1, shape)

    def badge(self, centre: Point, letter: str, colour: str, *, hollow: bool = False) -> None:
        x, y = centre
        fill, ink = (self.theme.paper, colour) if hollow else (colour, self.theme.paper)
        self._add(y + 7, f'<circle cx="{x:g}" cy="{y:g}" r="6.5" fill="{fill}" stroke="{colour}" stroke-width="0.8"/>')
        self.text(x, y - LEADING / 2, letter, ink, bold=True, centred=True)

    def _add(self, bottom: float, shape: str) -> None:
        self.height = max(self.height, bottom)
        self._shapes.append(shape)


def _listed(points: Sequence[Point]) -> str:
    return " ".join(f"{x:g},{y:g}" for x, y in points)
