"""`runs list` and `runs show`."""

import argparse
from dataclasses import asdict

from counterpanel import home
from counterpanel.cli import exits
from counterpanel.cli.output import print_document, print_json, print_table
from counterpanel_engine.reports.documents import attempts_document, run_document
from counterpanel_engine.store.store import RunSummary, open_store


def handle(arguments: argparse.Namespace) -> int:
    with open_store(home.store_path()) as store:
        if arguments.action == "list":
            _list(store.summaries(), as_json=arguments.json)
            return exits.PASSED
        run = store.run(arguments.id)
        attempts = store.attempts(run.id) if arguments.attempts else None
    if not arguments.json:
        print_document(run_document(run) if attempts is None else attempts_document(attempts))
    elif attempts is None:
        print_json(run.model_dump(mode="json"))
    else:
        print_json([attempt.model_dump(mode="json") for attempt in attempts])
    return exits.PASSED


def _list(runs: list[RunSummary], *, as_json: bool) -> None:
    if as_json:
        print_json([asdict(run) for run in runs])
    elif runs:
        print_table([(run.id, run.local_time, run.kind, run.verdict or run.status, run.title[:60]) for run in runs])
    else:
        print("No runs yet. Try `counterpanel review --example --starter`.")
