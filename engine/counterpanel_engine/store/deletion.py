"""Deletes runs, and every trace of their text in the store's files."""

import sqlite3
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from pathlib import Path

from counterpanel_engine.store import backups, faults, listing, scrubbing
from counterpanel_engine.store.connection import FORMAT, connect, in_place, writing
from counterpanel_models.errors import CounterpanelError, InputError

_WORTH_SHRINKING = 0.25
"""The share of the file that is free."""
_TRIES = 20


def deletable(db: sqlite3.Connection, ids: Sequence[str]) -> list[listing.RunSummary]:
    runs = list(dict.fromkeys(listing.find(db, each) for each in ids))
    if going_on := next((run for run in runs if run.status == "running"), None):
        raise InputError(f"Run {going_on.id} is going on. Cancel it, or wait for it to end, before deleting it.")
    return runs


def delete(store: Path, ids: Sequence[str]) -> list[listing.RunSummary]:
    """All of them or none."""
    with connect(store) as db, ExitStack() as on_a_full_disk:
        try:
            runs = _remove(db, store, ids, "optimize")
        except sqlite3.Error as error:
            if not faults.is_lack_of_room(error):
                raise
            on_a_full_disk.enter_context(in_place(db))
            # Far slower, but it frees the old index before it writes the new one.
            runs = _remove(db, store, ids, "rebuild")
        try:
            _wipe(db, store)
        except (sqlite3.Error, OSError) as error:
            raise CounterpanelError(
                f"The run is deleted, but traces of its text may remain: {error}. The next deletion removes them."
            ) from None
    return runs


def _remove(db: sqlite3.Connection, store: Path, ids: Sequence[str], purge: str) -> list[listing.RunSummary]:
    with writing(db):
        runs = deletable(db, ids)
        backups.remove_runs(store, [run.id for run in runs])
        for run in runs:
            db.execute("DELETE FROM search WHERE rowid = (SELECT number FROM runs WHERE id = ?)", [run.id])
            db.execute("DELETE FROM runs WHERE id = ?", [run.id])
        # FTS5 only marks a row's words as deleted, and the marks spell them out again.
        db.execute("INSERT INTO search (search) VALUES (?)", [purge])
    return runs


def _wipe(db: sqlite3.Connection, store: Path) -> None:
    """secure_delete misses the log, and the copies of a row that were left behind when pages were split."""
    (free,), (pages,) = (db.execute(f"PRAGMA {name}").fetchone() for name in ("freelist_count", "page_count"))
    if not scrubbing.can_scrub(db):
        db.execute("VACUUM")
        _empty_the_log(db)
        return
    if free > pages * _WORTH_SHRINKING:
        # Only to give the space back, which takes some first.
        with suppress(sqlite3.OperationalError):
            db.execute("VACUUM")
    log = Path(f"{store}-wal")
    for _ in range(_TRIES):
        _empty_the_log(db)
        with writing(db):
            # A run that is going on may have written again since.
            if not (log.exists() and log.stat().st_size):
                scrubbing.scrub(db, store)
                # Any commit makes other connections forget the pages that they hold, and might write back.
                db.execute(f"PRAGMA user_version = {FORMAT}")
                return
    raise sqlite3.OperationalError("another program keeps writing to the store")


def _empty_the_log(db: sqlite3.Connection) -> None:
    if db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
        raise sqlite3.OperationalError("another program is reading the store")
