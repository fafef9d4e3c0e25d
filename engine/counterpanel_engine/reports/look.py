"""The page, the type and the colours that every format shares. Lengths are in points."""

from dataclasses import dataclass

PAGE_WIDTH, PAGE_HEIGHT = 595, 842  # A4
SIDE_MARGIN, TOP_MARGIN, BOTTOM_MARGIN = 54, 50, 60
TEXT_WIDTH, TEXT_HEIGHT = PAGE_WIDTH - 2 * SIDE_MARGIN, PAGE_HEIGHT - TOP_MARGIN - BOTTOM_MARGIN
INDENT, PADDING, BANNER_PADDING, UNDER_A_LABEL, FIGURE_GAP = 12, 5, 10, 3, 5
SANS = ("Inter", "Segoe UI", "Helvetica Neue", "Noto Sans", "Liberation Sans", "Arial", "DejaVu Sans")
MONO = ("Consolas", "Menlo", "Noto Sans Mono", "DejaVu Sans Mono", "Liberation Mono", "Courier New")


@dataclass(frozen=True)
class Type:
    size: float
    leading: float
    above: float
    bold: bool = False


_HEADLINE, LONG_HEADLINE = Type(20, 25, 10, bold=True), Type(13, 17, 10, bold=True)
_LONGEST_IN_LARGE_TYPE = 80
TYPES = {
    **dict.fromkeys(("passed", "held", "neutral"), _HEADLINE),
    "title": Type(14, 18, 2, bold=True),
    "page": Type(16, 20, 0, bold=True),
    "heading": Type(11, 14, 11, bold=True),
    "subheading": Type(9, 12.5, 9, bold=True),
    "lead": Type(11, 15, 6),
    "text": Type(9, 12.5, 4),
    "item": Type(9, 12.5, 2.5),
    "note": Type(7.5, 10.5, 3),
    "code": Type(7.5, 10.5, 4),
}


def type_of(style: str, text: str) -> Type:
    return LONG_HEADLINE if TYPES[style] is _HEADLINE and len(text) > _LONGEST_IN_LARGE_TYPE else TYPES[style]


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
        special = {"page": self.accent, "heading": self.accent, "neutral": self.accent, "note": self.muted}
        return (special | {"passed": self.passed, "held": self.held}).get(style, self.ink)

    def blend(self, colour: str, strength: float) -> str:
        """The colour, laid thinly on the paper."""
        channels = zip(bytes.fromhex(self.paper[1:]), bytes.fromhex(colour[1:]), strict=True)
        return "#" + bytes(round(under + (over - under) * strength) for under, over in channels).hex()

    def tint_of(self, style: str) -> str:
        tints = {"passed": self.passed_tint, "held": self.held_tint, "neutral": self.blend(self.accent, 0.1)}
        return tints.get(style, self.shade)


LIGHT = Theme(
    "#1c2330", "#566070", "#1f4473", "#ffffff", "#f3f5f8", "#cfd5de", "#17603a", "#e6f4ec", "#854a00", "#fdf1dc"
)
DARK = Theme(
    "#e6e9ef", "#a6aebb", "#9cc2f5", "#1e2126", "#2a2e36", "#4a515d", "#86d9a8", "#1d3529", "#f2bd6b", "#3d2f17"
)
