"""Progress and time left: the plan's estimate, corrected by how this run is going."""

import time

from counterpanel_engine.events import Listener, Progress
from counterpanel_engine.plan import Plan

_REPORT_EVERY_SECONDS = 0.5


class Pace:
    def __init__(self, plan: Plan, listener: Listener) -> None:
        self._expected = {each.name: each.seconds for each in plan.rounds}
        self._listener = listener
        self._spent: dict[str, float] = {}
        self._current = ""
        self._last_tick = self._last_report = 0.0
        self._fraction = 0.0

    def tick(self, round_name: str) -> None:
        now = time.monotonic()
        if round_name == self._current:
            # Time between rounds may be the user's, so it is left out.
            self._spent[round_name] += now - self._last_tick
        else:
            self._spent.setdefault(round_name, 0.0)
            self._current, self._last_report = round_name, 0.0
        self._last_tick = now
        if now - self._last_report >= _REPORT_EVERY_SECONDS:
            self._last_report = now
            self._report()

    def _report(self) -> None:
        done = [name for name in self._spent if name != self._current]
        spent = sum(self._spent.values())
        in_round = self._spent[self._current]
        expected_so_far = sum(self._expected.get(name, 0.0) for name in done)
        slowness = (spent - in_round) / expected_so_far if expected_so_far else 1.0
        this_round = max(self._expected.get(self._current, 0.0) * slowness - in_round, in_round / 10, 1.0)
        left = this_round + slowness * sum(s for name, s in self._expected.items() if name not in self._spent)
        self._fraction = max(self._fraction, spent / (spent + left))
        self._listener(Progress(self._current, self._fraction, left))
