"""Where a review waits, before its long part, for the user to mend what the check has found."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFrame

from counterpanel.gui.kit.widgets import button, column, label, row, styled
from counterpanel.gui.live.queue import RunQueue
from counterpanel_engine.rounds.events import Found
from counterpanel_engine.text.display import printable

PATIENCE_SECONDS = 120
"""Someone who has started a run and walked away expects to come back to a result."""
_MOST_SHOWN = 2


class Pause(QFrame):
    def __init__(self, runs: RunQueue) -> None:
        super().__init__()
        self._runs, self._left = runs, 0
        self._found, self._countdown = label(), label(kind="muted")
        self.mend = button("Mend it first", partial(self._decide, goes_on=False), kind="primary")
        self.go_on = button("Go on as it is", partial(self._decide, goes_on=True))
        asking = label("Mend this, or supply what is missing, before the specialists start?", "strong")
        choices = row(self._countdown, self.go_on, self.mend)
        styled(self, "card").setLayout(column(asking, self._found, choices, margin=14))
        self._clock = QTimer(self, interval=1000)
        self._clock.timeout.connect(self._tick)
        runs.findings_waiting.connect(self._begin)
        for over in (runs.ended, runs.failed):
            over.connect(self._end)
        self.hide()

    def _begin(self, findings: Sequence[Found]) -> None:
        self._found.setText(printable("\n".join(each.text for each in findings[:_MOST_SHOWN])))
        self._left = PATIENCE_SECONDS + 1
        self._clock.start()
        self.show()
        self._tick()

    def _tick(self) -> None:
        self._left -= 1
        self._countdown.setText(f"The review goes on by itself in {self._left} s.")
        if self._left <= 0:
            self._decide(goes_on=True)

    def _decide(self, *, goes_on: bool) -> None:
        self._end()
        self._runs.decide(goes_on=goes_on)

    def _end(self) -> None:
        self._clock.stop()
        self.hide()
