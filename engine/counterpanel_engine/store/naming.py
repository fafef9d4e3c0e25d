"""What a run is called in the list."""

import json
import sqlite3

from counterpanel_engine import text
from counterpanel_engine.store import faults, listing, search
from counterpanel_engine.store.connection import writing
from counterpanel_models.errors import InputError

LONGEST_NAME = 120


def name_for(question: str) -> str:
    return text.one_line(question)[:LONGEST_NAME]


def rename(db: sqlite3.Connection, id_or_prefix: str, name: str) -> listing.RunSummary:
    name = text.one_line(text.storable(name))
    if len(name) > LONGEST_NAME:
        raise InputError(f"That name has {len(name):,} characters. Keep it to {LONGEST_NAME}.")
    with writing(db):
        run_id = listing.find(db, id_or_prefix).id
        with faults.undamaged(run_id):
            (record,) = db.execute("SELECT record FROM records WHERE run_id = ?", [run_id]).fetchone()
            name = name or name_for(json.loads(record)["question"])
        db.execute("UPDATE runs SET title = ? WHERE id = ?", [name, run_id])
        search.index(db, run_id)
    return listing.find(db, run_id)
