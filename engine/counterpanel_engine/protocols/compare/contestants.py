"""Seats the contestants, and measures each from its recorded attempts, so that a resumed run loses nothing."""

from collections.abc import Sequence
from statistics import median
from typing import Any

from counterpanel_engine.domain.rates import Rate
from counterpanel_engine.protocols.compare.result import Asked, CompareResult, Contestant, Given
from counterpanel_engine.protocols.compare.scoring import accuracy, counted_for
from counterpanel_engine.rounds.events import Attempt
from counterpanel_engine.rounds.seating import Seat, letter
from counterpanel_engine.rounds.session import SeatResult
from counterpanel_models.port import Model

MOST_MODELS = 6


def label_of(its_letter: str) -> str:
    return f"Contestant {its_letter}"


def seats_for(models: Sequence[Model]) -> list[Seat]:
    return [Seat("contestant", label_of(letter(index)), model) for index, model in enumerate(dict.fromkeys(models))]


def no_answer(outcome: SeatResult[Any]) -> Given:
    is_fault = any(attempt.is_fault for attempt in outcome.attempts)
    return Given(answer=None, mark="fault" if is_fault else "unusable", problem=outcome.attempts[-1].problem)


def measured(index: int, model: Model, turns: Sequence[Sequence[Attempt]], questions: Sequence[Asked]) -> Contestant:
    """A turn is the attempts at one question."""
    replies = [written for turn in turns if (written := [each for each in turn if not each.is_fault])]
    attempts = [attempt for turn in replies for attempt in turn]
    waits = [turn[0].read_seconds for turn in replies if turn[0].read_seconds]
    timed = [each for each in attempts if each.write_seconds and each.reply_tokens]
    speed = sum(each.reply_tokens for each in timed) / sum(each.write_seconds for each in timed) if timed else None
    right = accuracy(questions, index)
    return Contestant(
        letter=letter(index),
        model=model.name,
        family=model.family,
        ref=model.ref,
        asked=len(counted_for(questions, index, marked=False)),
        correct=right.count if right.total else None,
        accuracy=right if right.total else None,
        first_attempt=Rate.of(sum(turn[0].problem is None for turn in replies), len(replies)),
        first_token_seconds=round(median(waits), 2) if waits else None,
        tokens_per_second=speed and round(speed, 1),
        peak_bytes=max((each.peak_bytes for each in attempts), default=0) or None,
    )


def failure_of(result: CompareResult) -> str | None:
    """A comparison that a fault left with gaps counts as failed, so that it can be resumed."""
    gaps = [each.letter for each in result.models if each.asked < len(result.questions)]
    return f"Not every question reached contestant {' and '.join(gaps)}." if gaps else None
