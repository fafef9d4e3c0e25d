"""The votes on blind comparisons. A run is stored with its names, and they are hidden as it is read."""

import json
import sqlite3

from counterpanel_engine.domain.run import Run
from counterpanel_engine.protocols.compare import blindness
from counterpanel_engine.protocols.compare.ranking import Ballot
from counterpanel_engine.protocols.compare.result import TIE, CompareRun
from counterpanel_models.errors import InputError, Remedy


def awaited(db: sqlite3.Connection, run: Run) -> bool:
    return isinstance(run, CompareRun) and bool(run.settings.get("blind")) and _choice(db, run.id) is None


def attach(db: sqlite3.Connection, run: Run) -> Run:
    if not isinstance(run, CompareRun):
        return run
    if run.result:
        run.result.vote = _choice(db, run.id)
    return blindness.masked_run(run) if awaited(db, run) else run


def cast(db: sqlite3.Connection, run: Run, choice: str) -> None:
    """Call it with the unmasked run, in the transaction that read it."""
    if not (isinstance(run, CompareRun) and run.settings.get("blind")):
        raise InputError(f"Run {run.id} is no blind comparison, so it takes no vote.", Remedy.COMPARE_BLIND)
    if not awaited(db, run):
        raise InputError(f"Run {run.id} has its vote, which cannot change now that the names are known.")
    if run.result is None:
        raise InputError(f"Run {run.id} has no answers to vote on. Resume it first.")
    answered = {each.letter: each for each in run.result.models if each.asked}
    choice = TIE if choice.strip().lower() == TIE else choice.strip().upper()
    if choice not in (*answered, TIE):
        raise InputError(f"A vote is one of {', '.join([*answered, TIE])}.")
    models = json.dumps([[each.model, each.family] for each in answered.values()])
    winner = None if choice == TIE else answered[choice].model
    db.execute("INSERT INTO votes VALUES (?, ?, ?, ?)", [run.id, choice, winner, models])


def ballots(db: sqlite3.Connection) -> list[Ballot]:
    rows = db.execute("SELECT models, winner FROM votes ORDER BY rowid").fetchall()
    return [Ballot([(name, family) for name, family in json.loads(models)], winner) for models, winner in rows]


def _choice(db: sqlite3.Connection, run_id: str) -> str | None:
    rows = db.execute("SELECT choice FROM votes WHERE run_id = ?", [run_id]).fetchall()
    return rows[0][0] if rows else None
