"""What the check has found so far, above the seats."""

from PySide6.QtWidgets import QFrame, QWidget

from counterpanel.gui.kit.widgets import STRETCH, column, label, refill, remark, scrolling, styled
from counterpanel_engine.rounds.events import Found
from counterpanel_engine.text.display import counted

_MOST_LINES = 5


class Findings(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self._found: list[Found] = []
        self._heading, self._rows = label(kind="small"), column(gap=3)
        self._list = scrolling(column(self._rows, STRETCH, gap=0))
        styled(self, "card").setLayout(column(self._heading, self._list, gap=4, margin=10))
        self.hide()

    def clear(self) -> None:
        self._found = []
        self.hide()

    def add(self, found: Found) -> None:
        self._found.append(found)
        flaws = dict.fromkeys(each.text for each in self._found if each.status != "open")
        asked: dict[str, list[str]] = {}
        for each in (each for each in self._found if each.status == "open"):
            asked.setdefault(each.text, []).append(each.quote)
        counts = [counted(len(some), noun) for some, noun in ((flaws, "flaw"), (asked, "question")) if some]
        self._heading.setText(f"Found so far: {' and '.join(counts)}")
        rows: list[QWidget] = [remark("warning", text, "held", "strong") for text in flaws]
        for text, quotes in asked.items():
            rows += [remark("info", text, "accent"), *map(_quoted, quotes)]
        refill(self._rows, rows)
        self._list.setFixedHeight(min(len(rows), _MOST_LINES) * (self.fontMetrics().lineSpacing() + 4))
        self.show()


def _quoted(quote: str) -> QWidget:
    shown = label(f"“{quote}”", "small")
    shown.setContentsMargins(24, 0, 0, 0)
    return shown
