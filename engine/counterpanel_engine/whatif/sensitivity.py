"""Moves each input in turn, for its break-even and for its bar in the tornado chart."""

import math
from collections.abc import Callable, Sequence
from functools import cache

from counterpanel_engine.domain.scenario import Input, Scenario, Swing, Tornado
from counterpanel_engine.material.calculating.calculator import Uncomputable
from counterpanel_engine.quantities.currencies import currency_of
from counterpanel_engine.whatif.break_even import nearest_turn
from counterpanel_engine.whatif.changes import Changes
from counterpanel_engine.whatif.model import Model
from counterpanel_engine.whatif.parts import Lever, Reading, Result, number_in, shown

_MOST_FINALS, _MOST_SWINGS = 20, 8
SWING = 0.1
"""How far an input without a range is moved."""

_Readings = Callable[[float], list[Reading]]
"""Of each target, with one input at a value."""


class _Stopped(Exception):
    pass


def explored(scenario: Scenario, model: Model, changes: Changes, must_stop: Callable[[], bool]) -> Scenario:
    """With break-evens and a tornado, for as many inputs as there is time for."""
    scenario = scenario.model_copy()
    scenario.inputs, scenario.series = ([e.model_copy() for e in some] for some in (scenario.inputs, scenario.series))
    levers = model.levers | model.series
    sought = [each for each in [*scenario.series, *scenario.inputs] if levers[each.name].is_sought]
    sought.sort(key=lambda each: (bool(each.part_of), each.source == "given", -levers[each.name].weight))
    trial, done = _Trial(model, changes, must_stop), 0
    try:
        for each in sought if trial.targets else ():
            trial.move(levers[each.name], each)
            done += 1
    except (_Stopped, Uncomputable) as error:
        cause = str(error) or "Time ran out."
        told = f"{cause} Break-evens were sought for only {done:,} of {len(sought):,} inputs."
        scenario.notes = [*scenario.notes, told]
    for some in (scenario.inputs, scenario.series):
        some.sort(key=lambda each: each.distance)
    scenario.tornado = trial.tornado()
    return scenario


class _Trial:
    def __init__(self, model: Model, changes: Changes, must_stop: Callable[[], bool]) -> None:
        self._model, self._values, self._must_stop = model, changes.values, must_stop
        limits = [each for each in model.results.values() if each.limit]
        finals = [each for each in model.results.values() if each.is_final and not each.limit]
        self.targets, self._limits = [*limits, *finals[-_MOST_FINALS:]], len(limits)
        self._now = list(model.read(self._values, self.targets).values())
        self._reach_of_changes = model.reach_of(self._values)
        self._swings: list[list[Swing]] = [[] for _ in self.targets]

    def move(self, lever: Lever, given: Input) -> None:
        self._go_on()
        inputs = {each.name for each in lever.members or [lever]}
        own = self._model.reach_of(inputs)
        if not (moved := self._model.moved_by(inputs, self.targets, own)):
            return
        reach = {workbook: {*own[workbook], *others} for workbook, others in self._reach_of_changes.items()}

        @cache
        def read(value: float) -> list[Reading]:
            self._go_on()
            new = self._model.read(lever.moved_to(value, self._values), moved, reach)
            return [new.get(target.name, now) for target, now in zip(self.targets, self._now, strict=True)]

        if not given.part_of:
            self._swing(lever, given, read)
        self._find_break_even(lever, given, read)

    def _swing(self, lever: Lever, given: Input, read: _Readings) -> None:
        value = given.value or 0
        # Worked out as the break-even's first step is, so that both use the same two readings.
        low, high = given.range or (value - SWING * abs(value), value + SWING * abs(value))
        ends = shown(low, lever.unit), shown(high, lever.unit)
        for swings, *readings in zip(self._swings, read(low), read(high), strict=True):
            at_low, at_high = (number_in(each.value) for each in readings)
            if at_low is not None and at_high is not None and not math.isclose(at_low, at_high):
                swings.append(Swing(label=lever.label, ends=ends, results=(at_low, at_high)))

    def _find_break_even(self, lever: Lever, given: Input, read: _Readings) -> None:
        start, now = given.value or 0, self._margins_of(self._now)
        # A cost does not turn into an income, nor a share grow past the whole.
        least = -math.inf if lever.is_signed or start < 0 else 0
        most = 0 if start < 0 and not lever.is_signed else 1 if lever.unit == "%" and 0 <= start <= 1 else math.inf
        if turn := nearest_turn(start, now, lambda value: self._margins_of(read(value)), self._limits, (least, most)):
            target = self.targets[turn.result]
            given.break_even, given.decides, given.turns_a_test = turn.value, target.name, bool(target.limit)
            given.shift = (turn.value - start) / abs(start) if start else None
            holds = (now[turn.result] or 0) >= 0
            # There are no 63.57 people, so a count is rounded to the side on which the plan holds.
            whole = (math.floor if holds == turn.is_upward else math.ceil)(turn.value)
            value = shown(whole if lever.is_a_count and target.limit else turn.value, lever.unit)
            subject = "The plan" if target.limit and self._limits == 1 else target.label
            given.turning = _turning(
                target, self._now[turn.result], subject, value, holds=holds, is_upward=turn.is_upward
            )

    def tornado(self) -> Tornado | None:
        """Of a test that fails, or else of the test or the result that most inputs move."""
        margins = self._margins_of(self._now)

        def weight(at: int) -> tuple[bool, bool, int, int]:
            return at < self._limits, at < self._limits and (margins[at] or 0) < 0, len(self._swings[at]), at

        moved = [at for at, swings in enumerate(self._swings) if swings and margins[at] is not None]
        if (at := max(moved, key=weight, default=None)) is None:
            return None
        target, now = self.targets[at], self._now[at]
        widest = sorted(self._swings[at], key=lambda each: -abs(each.results[0] - each.results[1]))[:_MOST_SWINGS]
        bound = now.bound if target.limit else None
        return Tornado(of=target.label, value=number_in(now.value), bound=bound, unit=now.unit, swings=widest)

    def _go_on(self) -> None:
        if self._must_stop():
            raise _Stopped

    def _margins_of(self, readings: Sequence[Reading]) -> list[float | None]:
        return [reading.margin(target) for reading, target in zip(readings, self.targets, strict=True)]


def _turning(target: Result, now: Reading, subject: str, value: str, *, holds: bool, is_upward: bool) -> str:
    if not target.limit:
        return f"{subject} crosses zero at {value}."
    is_cash = bool(now.points and currency_of(now.unit) and not now.bound)
    if holds:
        verb = "Cash runs out" if is_cash else f"{subject} fails"
        return f"{verb} {'above' if is_upward else 'below'} {value}."
    return f"{'Cash lasts' if is_cash else f'{subject} holds'} at {value} or {'more' if is_upward else 'less'}."
