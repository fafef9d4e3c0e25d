"""What the user records about a run afterwards. It is kept apart from the run's own record."""

import json
import sqlite3
from dataclasses import dataclass
from datetime import date

from counterpanel_engine.domain import changes
from counterpanel_engine.domain.outcomes import ExitCondition, Group, Outcome, grouped
from counterpanel_engine.domain.run import Run
from counterpanel_engine.store import search
from counterpanel_engine.store.listing import COLUMNS, RunSummary, summary_of

_FIELDS = ("look_again", "turned_out", "recorded_on", "note")


@dataclass(frozen=True)
class Due(RunSummary):
    look_again: str


def attach(db: sqlite3.Connection, run: Run) -> Run:
    rows = db.execute(f"SELECT met, {', '.join(_FIELDS)} FROM outcomes WHERE run_id = ?", [run.id]).fetchall()
    ticks, *values = rows[0] if rows else ["{}"]
    met = json.loads(ticks)
    conditions = [
        ExitCondition(number=n, text=step, met_on=met.get(str(n))) for n, step in enumerate(run.exit_conditions, 1)
    ]
    run.outcome = Outcome(exit_conditions=conditions, **dict(zip(_FIELDS, values, strict=False)))
    return run


def save(db: sqlite3.Connection, run: Run) -> None:
    """Call it in the transaction that read the run."""
    outcome = run.outcome.model_dump(mode="json")
    met = {each["number"]: each["met_on"] for each in outcome["exit_conditions"] if each["met_on"]}
    db.execute(
        f"REPLACE INTO outcomes (run_id, stated, met, {', '.join(_FIELDS)}) VALUES (?, ?, ?, ?, ?, ?, ?)",
        [run.id, changes.stated_confidence(run), json.dumps(met), *(outcome[name] for name in _FIELDS)],
    )
    search.index(db, run.id)


def due(db: sqlite3.Connection, by: date) -> list[Due]:
    """The longest overdue first."""
    rows = db.execute(
        f"SELECT look_again, {COLUMNS} FROM outcomes JOIN runs ON id = run_id WHERE look_again <= ? "
        "ORDER BY look_again, number",
        [by.isoformat()],
    ).fetchall()
    return [Due(**vars(summary_of(*row)), look_again=day) for day, *row in rows]


def track_record(db: sqlite3.Connection) -> list[Group]:
    rows = db.execute("SELECT kind, stated, turned_out FROM outcomes JOIN runs ON id = run_id WHERE turned_out NOTNULL")
    return grouped(rows.fetchall())
