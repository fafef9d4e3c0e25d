"""How long a run will take: a formula for any machine, corrected by how each model has run on this one."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import fmean, median, median_low

from pydantic import BaseModel, PositiveFloat

from counterpanel_engine.domain.plan import Work
from counterpanel_engine.domain.protocol import Round
from counterpanel_engine.planning.sizing import INSTRUCTION_TOKENS, reply_tokens
from counterpanel_engine.rounds.events import Attempt
from counterpanel_engine.rounds.session import ATTEMPTS_PER_MODEL
from counterpanel_models.port import Inspection, Model, Speed
from counterpanel_models.system import machine, memory

_USUAL_SHARE = 0.75
"""Of its largest size, what a reply usually takes."""
_REMOTE_TOKENS_PER_SECOND = 40
_RUNS_REMEMBERED = 5


def work_of(kind: str, rounds: Sequence[Round], seen: dict[Model, Inspection]) -> Iterator[Work]:
    unread = {model: inspection.prompt_tokens for model, inspection in seen.items()}
    loaded: set[Model] = set()
    for each in rounds:
        for model, seats in Counter(seat.model for seat in each.seats).items():
            thinks = seen[model].always_thinks or (each.thinks if each.thought is None else each.thought)
            writes = int((reply_tokens(each, seen[model]) if thinks else each.writes) * _USUAL_SHARE)
            together = min(each.times, memory.SEATS_AT_ONCE) if each.batched else 1
            seats, repeats = seats * together, each.times / together
            own = int(seats * (INSTRUCTION_TOKENS / 2 + each.reads * _USUAL_SHARE))
            is_first, brief = model not in loaded, unread.pop(model, 0) if each.reads_brief else 0
            loaded.add(model)
            reading = machine.seconds_to_read(model, brief + int(own * repeats))
            cached = seen[model].prompt_tokens + own + seats * writes // 2
            forced = int(each.writes * _USUAL_SHARE * each.forced)
            writing = machine.seconds_to_write(model, writes - forced, seats) * machine.slowdown(model, cached)
            writing += machine.seconds_to_read(model, forced * seats)
            writing = writing if model.is_local else writes / _REMOTE_TOKENS_PER_SECOND
            lesson = each.lesson, machine.seconds_to_read(model, each.lesson)
            yield Work(kind, each.name, model.ref, model.is_local, reading, writing * repeats, is_first, *lesson)


class TimingSample(BaseModel):
    """One run's seconds over the formula's. It takes in the model's speed and its wordiness."""

    kind: str
    reading: PositiveFloat
    writing: PositiveFloat
    loading: float = 0
    """In seconds, over the whole run."""
    retrying: float = 0
    """What further attempts added, as a share of the rest."""
    speed: Speed | None = None


class TimingModel(BaseModel):
    laps: dict[str, list[TimingSample]] = {}
    """By a model's reference, oldest first."""
    taught: set[tuple[str, str]] = set()
    """Each a model's reference and a round whose worked examples it has read."""

    def seconds_for(self, work: Work) -> float:
        own = self.laps.get(work.ref, [])
        laps = [lap for lap in own if lap.kind == work.kind] or own
        reading = work.reading + work.lesson * ((work.ref, work.round) not in self.taught)
        if not laps:
            return reading * self._usual_reading() + work.writing
        # One reply that ran away says little about the next run, so retries count only once they are the habit.
        retrying = median_low([0, *(lap.retrying for lap in own)])
        usual = fmean(reading * lap.reading + work.writing * lap.writing for lap in laps)
        return usual * (1 + retrying) + work.is_first * fmean(lap.loading for lap in laps)

    def speed_of(self, model: Model) -> Speed:
        """In coarse steps, so that the small differences between runs seldom change how a file is cut."""
        formula = machine.speed_of(model)
        own = [lap.speed for lap in self.laps.get(model.ref, []) if lap.speed]
        known = own or [Speed(formula.reading / self._usual_reading(), formula.writing)]
        reading, writing = median(each.reading for each in known), median(each.writing for each in known)
        return Speed(*(2 ** (round(2 * math.log2(each)) / 2) for each in (reading, writing)))

    def _usual_reading(self) -> float:
        """A model that has not run yet still shares the machine with those that have."""
        return median([lap.reading for its in self.laps.values() for lap in its] or [1])

    def learn(self, planned: Sequence[Work], attempts: Sequence[Attempt]) -> None:
        """From a run that was never stopped."""
        for ref in dict.fromkeys(each.ref for each in planned if each.is_local):
            its = [each for each in attempts if each.ref == ref]
            held = [each for each in planned if each.ref == ref and any(a.round == each.round for a in its)]
            lessons = sum(each.lesson for each in held if _read_its_lesson(each, its))
            expected = lessons + sum(each.reading for each in held), sum(each.writing for each in held)
            self.taught |= {(ref, each.round) for each in held if each.lesson}
            taken = _without_retries(its)
            if all(expected) and all(taken):
                lap = TimingSample(
                    kind=held[0].kind,
                    reading=taken[0] / expected[0],
                    writing=taken[1] / expected[1],
                    loading=sum(each.load_seconds for each in its),
                    retrying=sum(each.read_seconds + each.write_seconds for each in its) / sum(taken) - 1,
                    speed=_speed_in(its),
                )
                earlier = self.laps.get(ref, [])
                alike = [*(each for each in earlier if each.kind == lap.kind), lap][-_RUNS_REMEMBERED:]
                self.laps[ref] = [each for each in earlier if each.kind != lap.kind] + alike


def _read_its_lesson(work: Work, attempts: Sequence[Attempt]) -> bool:
    return any(each.round == work.round and each.read_tokens > work.lesson_tokens * _USUAL_SHARE for each in attempts)


def _speed_in(attempts: Sequence[Attempt]) -> Speed | None:
    read, written = sum(each.read_tokens for each in attempts), sum(e.reply_tokens - e.forced_tokens for e in attempts)
    reading, writing = sum(each.read_seconds for each in attempts), sum(each.write_seconds for each in attempts)
    return Speed(read / reading, written / writing) if min(read, written, reading, writing) > 0 else None


def _without_retries(attempts: Sequence[Attempt]) -> tuple[float, float]:
    """The seconds of reading and of writing, had each seat given a usable reply at once."""
    # A model that stands in for another starts at a later attempt, but an odd one.
    firsts = [each for each in attempts if each.attempt % ATTEMPTS_PER_MODEL == 1]
    written = [each.write_seconds for each in attempts if each.problem is None]
    return sum(each.read_seconds for each in firsts), len(firsts) * fmean(written or [0])
