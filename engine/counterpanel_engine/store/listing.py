"""The list of runs. It loads no run model, so that listing starts quickly."""

import sqlite3
from dataclasses import dataclass
from datetime import datetime

from counterpanel_engine.store import owner
from counterpanel_models.errors import InputError, Remedy

COLUMNS = "id, kind, status, verdict, title, created_at, owner"


@dataclass(frozen=True)
class RunSummary:
    id: str
    kind: str
    status: str
    verdict: str | None
    title: str
    created_at: str

    @property
    def local_time(self) -> str:
        try:
            return datetime.fromisoformat(self.created_at).astimezone().strftime("%Y-%m-%d %H:%M")
        except (ValueError, TypeError):
            return "damaged"


def summaries(db: sqlite3.Connection) -> list[RunSummary]:
    """Newest first."""
    return [summary_of(*row) for row in db.execute(f"SELECT {COLUMNS} FROM runs ORDER BY number DESC")]


def find(db: sqlite3.Connection, id_or_prefix: str) -> RunSummary:
    rows = []
    if id_or_prefix.isascii() and id_or_prefix.isalnum():
        rows = db.execute(
            f"SELECT {COLUMNS} FROM runs WHERE id GLOB ? LIMIT 2", [f"{id_or_prefix.lower()}*"]
        ).fetchall()
    if len(rows) != 1:
        cause = "More than one run starts with" if rows else "There is no run"
        raise InputError(f"{cause} {id_or_prefix!r}.", Remedy.SEE_RUNS)
    return summary_of(*rows[0])


def summary_of(
    run_id: str, kind: str, status: str, verdict: str | None, title: str, created_at: str, process: str
) -> RunSummary:
    died = status == "running" and owner.has_left(run_id, process)
    return RunSummary(run_id, kind, "interrupted" if died else status, verdict, title, created_at)
