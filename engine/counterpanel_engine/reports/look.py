"""The page, the type and the colours that every format shares. Lengths are in points."""

from dataclasses import dataclass

PAGE_WIDTH, PAGE_HEIGHT = 595, 842  # A4
SIDE_MARGIN, TOP_MARGIN, BOTTOM_MARGIN = 54, 50, 60
TEXT_WIDTH, TEXT_HEIGHT = PAGE_WIDTH - 2 * SIDE_MARGIN, PAGE_HEIGHT - TOP_MARGIN - BOTTOM_MARGIN
INDENT, GUTTER, PADDING, BANNER_PADDING, FIGURE_GAP = 12, 18, 5, 9, 5
SANS = ("Inter", "Segoe UI", "Helvetica Neue", "Noto Sans", "Liberation Sans", "Arial", "DejaVu Sans")
MONO = ("Consolas", "Menlo", "Noto Sans Mono", "DejaVu Sans Mono", "Liberation Mono", "Courier New")


@dataclass(frozen=True)
class Type:
    size: float
    leading: float
    above: float
    bold: bool = False


TYPES = {
    "passed": Type(18, 22, 0, bold=True),
    "held": Type(18, 22, 0, bold=True),
    "page": Type(16, 20, 0, bold=True),
    "heading": Type(11, 14, 11, bold=True),
    "subheading": Type(9, 12.5, 9, bold=True),
    "lead": Type(10, 14, 9),
    "text": Type(9, 12.5, 4),
    "item": Type(9, 12.5, 2.5),
    "note": Type(7.5, 10.5, 3),
    "code": Type(7.5, 10.5, 4),
}


@dataclass(frozen=True)
class Theme:
    ink: str
    muted: str
    accent: str
    paper: str
    shade: str
    rule: str
    passed: str
    passed_tint: str
    held: str
    held_tint: str

    def colour_of(self, style: str) -> str:
        special = {"page": self.accent, "heading": self.accent, "note": self.muted}
        return (special | {"passed": self.passed, "held": self.held}).get(style, self.ink)

    def blend(self, colour: str, strength: float) -> str:
        """The colour, laid thinly on the paper."""
        channels = zip(bytes.fromhex(self.paper[1:]), bytes.fromhex(colour[1:]), strict=True)
        return "#" + bytes(round(under + (over - under) * strength) for under, over in channels).hex()

    def tint_of(self, style: str) -> str:
        return {"passed": self.passed_tint, "held": self.held_tint}.get(style, self.shade)


LIGHT = Theme(
    "#1c2330", "#566070", "#1f4473", "#ffffff", "#f3f5f8", "#cfd5de", "#17603a", "#e6f4ec", "#854a00", "#fdf1dc"
)
DARK = Theme(
    "#e6e9ef", "#a6aebb", "#9cc2f5", "#1e2126", "#2a2e36", "#4a515d", "#86d9a8", "#1d3529", "#f2bd6b", "#3d2f17"
)
