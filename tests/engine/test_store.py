import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from counterpanel.home import store_path
from counterpanel_engine.requests import AuditRequest, PanelRequest, ReviewRequest
from counterpanel_engine.store.store import open_store
from counterpanel_models.errors import CounterpanelError, InputError
from support.scripted import run_scripted

AWKWARD = "It's \"; DROP TABLE runs; -- 日本語?"


def query(statement):
    with closing(sqlite3.connect(store_path())) as connection:
        return connection.execute(statement).fetchone()


def test_every_kind_of_run_reads_back_as_it_ended():
    runs = [run_scripted(kind(question=AWKWARD))[0] for kind in (ReviewRequest, PanelRequest, AuditRequest)]
    with open_store(store_path()) as store:
        assert [store.run(run.id[:8]) for run in runs] == runs
        assert [(each.id, each.title) for each in store.summaries()] == [(run.id, AWKWARD) for run in runs[::-1]]
        for unknown in ("zzz", "", "*", "%"):
            with pytest.raises(InputError, match="no run"):
                store.run(unknown)
    assert query("PRAGMA journal_mode") == ("wal",)


def test_each_attempt_is_committed_as_it_arrives():
    seen = []

    def look(asked):
        if asked.step == "judge":
            with open_store(store_path()) as store:
                seen.append(store.run(store.summaries()[0].id))

    run_scripted(ReviewRequest(question="Well?"), look)
    assert [(run.status, run.calls) for run in seen] == [("running", 8)]


def test_a_run_whose_process_died_shows_as_interrupted(pytestconfig):
    program = """
import os
from counterpanel_engine.requests import ReviewRequest
from support.scripted import run_scripted
run_scripted(ReviewRequest(question="Well?"), lambda asked: os._exit(9) if asked.step == "judge" else None)
"""
    assert subprocess.run([sys.executable, "-c", program], cwd=pytestconfig.rootpath / "tests").returncode == 9
    with open_store(store_path()) as store:
        (summary,) = store.summaries()
        run = store.run(summary.id)
    assert (summary.status, run.status, run.calls) == ("interrupted", "interrupted", 8)


def test_a_newer_or_damaged_store_is_refused_and_left_alone():
    run_scripted(AuditRequest(question="Well?"))
    query("PRAGMA user_version = 99")
    for content, cause in ((store_path().read_bytes(), "newer"), (b"not a database" * 100, "cannot be used")):
        store_path().write_bytes(content)
        with pytest.raises(CounterpanelError, match=cause), open_store(store_path()):
            pass
        assert store_path().read_bytes() == content
