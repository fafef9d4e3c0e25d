"""The words of a run's follow-up questions, for the search index."""

import json
import sqlite3
from collections.abc import Iterator

_SINCE_FORMAT = 4


def words_of(db: sqlite3.Connection, run_id: str) -> Iterator[str]:
    # An earlier migration indexes runs before there is such a table.
    if db.execute("PRAGMA user_version").fetchone()[0] >= _SINCE_FORMAT:
        for (stored,) in db.execute("SELECT follow_up FROM follow_ups WHERE run_id = ?", [run_id]).fetchall():
            follow_up = json.loads(stored)
            yield from (follow_up["question"], follow_up["answer"])
