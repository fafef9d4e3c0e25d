"""A disk with no byte free: a small file system that only the test's own process can see."""

import json
import shutil
import subprocess
import sys

import pytest

from counterpanel_engine.protocols.answer.protocol import AnswerRequest
from support.scripted import run_scripted

ON_A_SMALL_DISK = ["unshare", "-rm", "sh", "-c", 'mount -t tmpfs -o size=4m none "$0" && exec "$@"']
FILL_LIST_AND_DELETE = """
import contextlib, json, os, shutil, sqlite3, sys
from counterpanel.service import history

home, disk, unwanted = sys.argv[1:]
store = shutil.copy(f"{home}/counterpanel.db", disk)
os.environ["COUNTERPANEL_HOME"] = disk
with contextlib.suppress(OSError), open(f"{disk}/filler", "wb", buffering=0) as filler:
    while True:
        filler.write(bytes(512))
seen = {"free": shutil.disk_usage(disk).free, "before": len(history.summaries())}
history.delete([unwanted])
seen |= {"found": len(history.search("heron")), "traces": b"walrus" in open(store, "rb").read()}
os.remove(f"{disk}/filler")
for pragma in ("integrity_check", "journal_mode"):
    (seen[pragma],) = sqlite3.connect(store).execute(f"PRAGMA {pragma}").fetchone()
print(json.dumps(seen))
"""


def test_runs_can_be_listed_and_really_deleted(home, tmp_path):
    (disk := tmp_path / "disk").mkdir()
    if not shutil.which("unshare") or subprocess.run([*ON_A_SMALL_DISK, disk, "true"], check=False).returncode:
        pytest.skip("this system lets no user mount a private file system")
    runs = [run_scripted(AnswerRequest(question=f"What is a {word}?"))[0] for word in ("heron", "walrus", "heron")]
    program = [sys.executable, "-c", FILL_LIST_AND_DELETE, home, disk, runs[1].id]
    seen = json.loads(subprocess.check_output([*ON_A_SMALL_DISK, disk, *program]))
    assert seen == {"free": 0, "before": 3, "found": 2, "traces": False, "integrity_check": "ok", "journal_mode": "wal"}
