"""What is added to a run once it has ended: its break-evens, and the thread of follow-up questions."""

import json
import sqlite3
from collections.abc import Sequence

from counterpanel_engine.domain.follow_ups import FollowUp
from counterpanel_engine.domain.run import Run
from counterpanel_engine.domain.scenario import Scenario
from counterpanel_engine.rounds.events import Attempt
from counterpanel_engine.store import faults, listing, search
from counterpanel_engine.store.connection import writing


def attach(db: sqlite3.Connection, run: Run) -> Run:
    scenarios = db.execute("SELECT scenario FROM what_ifs WHERE run_id = ?", [run.id]).fetchall()
    thread = db.execute("SELECT follow_up FROM follow_ups WHERE run_id = ? ORDER BY number", [run.id]).fetchall()
    with faults.undamaged(run.id):
        run.what_if = Scenario.model_validate_json(scenarios[0][0]) if scenarios else None
        run.follow_ups = [FollowUp.model_validate_json(each) for (each,) in thread]
    return run


def keep_scenario(db: sqlite3.Connection, run_id: str, scenario: Scenario) -> None:
    db.execute("REPLACE INTO what_ifs SELECT id, ? FROM runs WHERE id = ?", [scenario.model_dump_json(), run_id])


def add_follow_up(db: sqlite3.Connection, run_id: str, follow_up: FollowUp, attempts: Sequence[Attempt]) -> None:
    row = [run_id, follow_up.model_dump_json(), json.dumps([each.model_dump(mode="json") for each in attempts])]
    with writing(db):
        # It may have been deleted while the model wrote.
        listing.find(db, run_id)
        db.execute("INSERT INTO follow_ups (run_id, follow_up, attempts) VALUES (?, ?, ?)", row)
        search.index(db, run_id)


def follow_up_attempts(db: sqlite3.Connection, run_id: str) -> list[Attempt]:
    rows = db.execute("SELECT attempts FROM follow_ups WHERE run_id = ? ORDER BY number", [run_id]).fetchall()
    with faults.undamaged(run_id):
        return [Attempt.model_validate(each) for (attempts,) in rows for each in json.loads(attempts)]
