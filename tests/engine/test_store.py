import sqlite3
from contextlib import closing

import pytest

from counterpanel.userdata.home import store_path
from counterpanel_engine.protocols.audit.request import AuditRequest
from counterpanel_engine.protocols.panel.request import PanelRequest
from counterpanel_engine.protocols.review.request import ReviewRequest
from counterpanel_engine.store import listing
from counterpanel_engine.store.store import open_store
from counterpanel_models.errors import InputError
from support.scripted import run_scripted

AWKWARD = "It's \"; DROP TABLE runs; -- 日本語?"


def query(statement):
    with closing(sqlite3.connect(store_path())) as connection:
        return connection.execute(statement).fetchone()


def test_every_kind_of_run_reads_back_as_it_ended():
    runs = [run_scripted(kind(question=AWKWARD))[0] for kind in (ReviewRequest, PanelRequest, AuditRequest)]
    with open_store(store_path()) as store:
        assert [store.run(run.id[:8]) for run in runs] == runs
        assert [(each.id, each.title) for each in listing.summaries(store.db)] == [
            (run.id, AWKWARD) for run in runs[::-1]
        ]
        for unknown in ("zzz", "", "*", "%"):
            with pytest.raises(InputError, match="no run"):
                store.run(unknown)
    assert query("PRAGMA journal_mode") == ("wal",)


def test_each_attempt_is_committed_as_it_arrives():
    seen = []

    def look(asked):
        if asked.step == "judge":
            with open_store(store_path()) as store:
                seen.append(store.run(listing.summaries(store.db)[0].id))

    run_scripted(ReviewRequest(question="Well?"), look)
    assert [(run.status, run.calls) for run in seen] == [("running", 9)]
