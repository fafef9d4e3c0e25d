"""The copies that are made before an upgrade. They lie beside the store, and lose a run when the store does."""

import sqlite3
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from counterpanel_models.errors import CounterpanelError


def make(db: sqlite3.Connection, store: Path, version: int) -> None:
    backup = store.with_name(f"{store.name}.format-{version}.bak")
    unfinished = backup.with_suffix(".partial")
    try:
        unfinished.unlink(missing_ok=True)
        unfinished.touch(mode=0o600)
        with closing(sqlite3.connect(unfinished)) as copy:
            db.backup(copy)
        unfinished.replace(backup)
    except (OSError, sqlite3.Error) as error:
        unfinished.unlink(missing_ok=True)
        raise CounterpanelError(
            f"The store was not upgraded, because its backup {backup} cannot be written: {error}. Free some space."
        ) from None


def remove_runs(store: Path, run_ids: Sequence[str]) -> None:
    for backup in sorted(store.parent.glob(f"{store.name}.format-*.bak")):
        try:
            _remove_from(backup, run_ids)
        except sqlite3.Error as error:
            raise CounterpanelError(
                f"Nothing was deleted, because the backup {backup} cannot be changed: {error}. Remove that file first."
            ) from None


def _remove_from(backup: Path, run_ids: Sequence[str]) -> None:
    with closing(sqlite3.connect(backup)) as db:
        db.execute("PRAGMA secure_delete = ON")
        db.execute("PRAGMA foreign_keys = ON")
        ids = [(each,) for each in run_ids]
        has_index = db.execute("SELECT 1 FROM sqlite_master WHERE name = 'search'").fetchall()
        with db:
            if has_index:
                db.executemany("DELETE FROM search WHERE rowid = (SELECT number FROM runs WHERE id = ?)", ids)
            removed = db.executemany("DELETE FROM runs WHERE id = ?", ids).rowcount
            if has_index and removed:
                db.execute("INSERT INTO search (search) VALUES ('optimize')")
        if removed:
            db.execute("VACUUM")
