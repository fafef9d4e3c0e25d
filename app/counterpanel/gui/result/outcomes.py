"""The page that lists what is due, and how often the advice held."""

from datetime import date

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QTreeWidgetItem, QWidget

from counterpanel.gui.kit.messages import Notice
from counterpanel.gui.kit.task import Task
from counterpanel.gui.kit.widgets import MARGIN, STRETCH, column, label, table
from counterpanel.service import outcomes
from counterpanel_engine.domain.outcomes import FEWEST_FOR_A_RATE, Group
from counterpanel_engine.store.outcomes import Due
from counterpanel_engine.text.display import printable

_RUN_ID = Qt.ItemDataRole.UserRole


class OutcomesPage(QWidget):
    chosen = Signal(str)
    counted = Signal(int)
    """How many runs are due."""

    def __init__(self) -> None:
        super().__init__()
        notice = Notice()
        self.due = table("To look at again", ["Question", "When"])
        self.record = table("Track record", ["Stated confidence", "Held", "Mixed", "Did not hold", "How often it held"])
        self._nothing_due = label("Nothing yet. Open a run and set a date under “Follow through”.", "muted")
        self._no_record = label(
            "Nothing yet. When you know how a decision turned out, record it under “Follow through”.", "muted"
        )
        page = column(
            label("Outcomes", "title"), notice,
            label("To look at again", "heading"), self._nothing_due, self.due, 8,
            label("How often the advice held", "heading"), self._no_record, self.record, STRETCH,
            margin=MARGIN,
        )  # fmt: skip
        self.setLayout(page)
        self.due.itemActivated.connect(lambda item: self.chosen.emit(item.data(0, _RUN_ID)))
        self._loading = Task(self, self._show, notice.warn)

    def refresh(self) -> None:
        self._loading.start(lambda: (outcomes.due(date.max), outcomes.track_record()))

    def _show(self, found: tuple[list[Due], list[Group]]) -> None:
        due, groups = found
        self.due.clear()
        self.record.clear()
        today = date.today().isoformat()
        for each in due:
            when = f"Due since {each.look_again}" if str(each.look_again) <= today else str(each.look_again)
            QTreeWidgetItem(self.due, [printable(each.title), when]).setData(0, _RUN_ID, each.id)
        for group in groups:
            counts = map(str, (group.held, group.mixed, group.did_not_hold))
            QTreeWidgetItem(
                self.record, [f"{group.kind.capitalize()}, {group.stated or 'none stated'}", *counts, _rate(group)]
            )
        for shown, empty, rows in ((self.due, self._nothing_due, due), (self.record, self._no_record, groups)):
            shown.setVisible(bool(rows))
            empty.setVisible(not rows)
        self.counted.emit(sum(str(each.look_again) <= today for each in due))


def _rate(group: Group) -> str:
    if group.share_held is None or group.interval is None:
        return f"Too few to say (under {FEWEST_FOR_A_RATE})"
    return f"{group.share_held:.0%} (likely {group.interval[0]:.0%} to {group.interval[1]:.0%})"
