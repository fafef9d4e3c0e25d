"""`runs follow-up`."""

import argparse
import sys
from functools import partial

from counterpanel.cli import dialogue
from counterpanel.cli.documents import print_document
from counterpanel.cli.manual import paste_reply
from counterpanel.cli.output import print_json
from counterpanel.cli.progress import ProgressBar
from counterpanel.cli.running import terms_of
from counterpanel.service import follow_up, runs
from counterpanel_engine.followup.report import exchange
from counterpanel_engine.text.display import printable
from counterpanel_models.errors import Cancelled, InputError


def do_follow_up(arguments: argparse.Namespace) -> None:
    planned = follow_up.plan(arguments.id, arguments.question, terms_of(arguments))
    print(printable(planned.notice), file=sys.stderr)
    if arguments.dry_run:
        if arguments.json:
            print_json({"model": planned.model.name, "destination": planned.model.destination})
        return
    if planned.needs_consent and not arguments.yes:
        if not dialogue.has_terminal():
            raise InputError("That model did not sit in this run. Add --yes to use it, or name another with -m.")
        if not dialogue.agrees("Ask it?"):
            raise Cancelled
    with ProgressBar() as bar:
        answer = follow_up.ask(planned, runs.Controls(bar.on_event, manual=partial(paste_reply, bar)))
    if arguments.json:
        print_json(answer.model_dump(mode="json"))
    else:
        print_document(exchange(answer))
