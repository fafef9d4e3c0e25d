"""`runs list` and `runs search`."""

import argparse
import sys

from counterpanel.cli.output import print_json, print_table
from counterpanel.service import history
from counterpanel_engine.store.listing import RunSummary
from counterpanel_models.errors import InputError

_TITLE_CHARS = 60


def do_list(arguments: argparse.Namespace) -> None:
    runs = history.summaries()
    if arguments.json:
        print_json(list(map(vars, runs)))
    elif runs:
        print_table(list(map(row_of, runs)))
    else:
        print("No runs yet. Try `counterpanel review --example --starter`.")


def do_search(arguments: argparse.Namespace) -> None:
    limit = history.USUAL_HITS if arguments.limit is None else arguments.limit
    if limit < 1:
        raise InputError(f"A limit of {limit} would show nothing. Give 1 or more.")
    hits = history.search(" ".join(arguments.text), limit + 1)
    if arguments.json:
        print_json(list(map(vars, hits[:limit])))
    elif not hits:
        print("No run holds that. Try fewer words, or only the start of one.")
    else:
        for hit in hits[:limit]:
            print_table([row_of(hit)])
            print_table([("", "", hit.snippet)])
    if len(hits) > limit:
        print(f"More runs match than the {limit} shown. Add words, or raise --limit.", file=sys.stderr)


def row_of(run: RunSummary) -> tuple[str, ...]:
    return run.id, run.local_time, run.kind, run.verdict or run.status, run.title[:_TITLE_CHARS]
