"""Following a decision through: exit conditions, dates to look again, and how it turned out. For any thread."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import date

from counterpanel.userdata import home
from counterpanel_engine.domain.outcomes import Group, Outcome, TurnedOut
from counterpanel_engine.domain.run import Run
from counterpanel_engine.store import outcomes
from counterpanel_engine.store.connection import connect, writing
from counterpanel_engine.store.outcomes import Due
from counterpanel_engine.store.store import open_store
from counterpanel_engine.text import storable
from counterpanel_models.errors import InputError


def tick(run_id: str, numbers: Sequence[int], *, met: bool = True) -> Outcome:
    with _changing(run_id) as run:
        conditions = run.outcome.exit_conditions
        if not conditions:
            raise InputError(f"Run {run.id} has no exit conditions. Only a review's plan has them.")
        for number in numbers:
            if not 1 <= number <= len(conditions):
                raise InputError(f"There is no exit condition {number}. Give a number from 1 to {len(conditions)}.")
            condition = conditions[number - 1]
            condition.met_on = (condition.met_on or date.today()) if met else None
    return run.outcome


def look_again(run_id: str, day: date | None) -> Outcome:
    """None clears the date."""
    with _changing(run_id) as run:
        run.outcome.look_again = day
    return run.outcome


def record(run_id: str, turned_out: TurnedOut | None, note: str | None = None) -> Outcome:
    """None clears the outcome and its note. A note of None keeps the old one. A date that has come is done with."""
    with _changing(run_id) as run:
        outcome, today = run.outcome, date.today()
        outcome.turned_out, outcome.recorded_on = turned_out, today if turned_out else None
        if note is not None or turned_out is None:
            outcome.note = storable(note or "").strip() or None
        if turned_out and outcome.look_again and outcome.look_again <= today:
            outcome.look_again = None
    return run.outcome


def due(by: date | None = None) -> list[Due]:
    """The runs whose date is no later than `by`, or than today."""
    with connect(home.store_path()) as db:
        return outcomes.due(db, by or date.today())


def track_record() -> list[Group]:
    with connect(home.store_path()) as db:
        return outcomes.track_record(db)


@contextmanager
def _changing(run_id: str) -> Iterator[Run]:
    with open_store(home.store_path()) as store, writing(store.db):
        run = store.run(run_id)
        if run.status != "completed":
            raise InputError(f"Run {run.id} is not complete, so it gave no advice to follow. Let it finish first.")
        yield run
        outcomes.save(store.db, run)
