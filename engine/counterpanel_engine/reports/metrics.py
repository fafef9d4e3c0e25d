"""How wide text is, without a font at hand. Lengths are in points."""

import re
import unicodedata
from functools import cache

_WIDTHS = {
    **dict.fromkeys(" iljIJ.,:;'|’", 0.32),
    **dict.fromkeys("frt()[]-/!", 0.41),
    **dict.fromkeys("cszL“”", 0.55),
    **dict.fromkeys("mwMW@%…—→", 1.0),
    **dict.fromkeys("#&+<=>^~×", 0.84),
    "\t": 2.4,
}
# Chinese and Japanese may break after any character, but closing punctuation stays with the one before it.
_WORDS = re.compile(r"[\u2e80-\ud7a3\uff00-\uffef][、。，．」』）！？ー]? *|[^ \u2e80-\ud7a3\uff00-\uffef]+ *| +")


@cache
def _ems(character: str) -> float:
    if unicodedata.category(character) in ("Mn", "Cf"):
        return 0
    if unicodedata.east_asian_width(character) in "WF":
        return 1.25 if unicodedata.category(character) == "So" else 1
    return _WIDTHS.get(character, 0.76 if character.isupper() else 0.64 if character < "\u0250" else 0.72)


def width_of(text: str, size: float) -> float:
    """An estimate for the widest of the reports' fonts, DejaVu Sans, since the reader's font is not known."""
    return size * sum(map(_ems, text))


def wrapped(text: str, size: float, width: float) -> list[str]:
    lines = []
    for paragraph in text.split("\n"):
        line, used = "", 0.0
        for word in _WORDS.findall(paragraph):
            needed = width_of(word, size)
            for piece, room in [(word, needed)] if needed <= width else ((c, size * _ems(c)) for c in word):
                if line and used + room - size * _ems(" ") * piece.endswith(" ") > width:
                    lines.append(line.rstrip())
                    line, used = "", 0
                line, used = line + piece, used + room
        lines.append(line.rstrip())
    return lines
