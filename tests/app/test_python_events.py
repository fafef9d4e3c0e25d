"""Following and cancelling a run from Python."""

import threading

import pytest

import counterpanel
from counterpanel.service import history
from counterpanel_models.hub import starter


def test_events_come_on_the_callers_thread(server):
    events, threads = [], set()

    def hear(event):
        events.append(event)
        threads.add(threading.current_thread())

    run = counterpanel.panel("Tabs or spaces?", models="lab:qwen3", on_event=hear)
    fractions = [each.fraction for each in events if isinstance(each, counterpanel.Progress)]
    assert 0 <= fractions[0] < fractions[-1] < 1
    assert sum(isinstance(each, counterpanel.Attempt) for each in events) == run.calls
    assert {counterpanel.SeatStarted, counterpanel.SeatWrote} <= set(map(type, events))
    assert all(isinstance(each, counterpanel.Event) for each in events)
    assert threads == {threading.current_thread()}


def test_a_cancelled_run_is_returned_and_can_be_resumed(server, cli):
    cancel = threading.Event()

    def hear(event):
        if isinstance(event, counterpanel.Attempt):
            cancel.set()

    run = counterpanel.review("Should we move?", models="lab:qwen3", on_event=hear, cancel=cancel)
    assert (run.status, run.calls, run.passed) == ("cancelled", 1, False)
    cli("runs", "resume", run.id, "--yes")
    assert history.run(run.id).status == "completed"


def test_the_starters_download_is_followed_and_cancelled(hub):
    files = ("config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors")
    hub.repos[starter.REPO] = dict.fromkeys(files, b"{}")
    events, cancel = [], threading.Event()

    def hear(event):
        events.append(event)
        cancel.set()

    with pytest.raises(counterpanel.Cancelled):
        counterpanel.panel("Tabs or spaces?", models="starter", on_event=hear, cancel=cancel)
    assert ([each.round for each in events], history.summaries()) == (["Downloading the starter model"], [])


def test_a_misspelt_keyword_is_refused():
    with pytest.raises(TypeError, match="'model'"):
        counterpanel.panel("Tabs or spaces?", model="lab:qwen3")
