"""Shows a plan, waits for the go-ahead, runs it and prints the result."""

import argparse
import sys
from functools import partial

from counterpanel import wiring
from counterpanel.cli import dialogue, exits
from counterpanel.cli.after_comparing import offer_next_step
from counterpanel.cli.documents import print_document
from counterpanel.cli.manual import paste_reply
from counterpanel.cli.output import print_json
from counterpanel.cli.progress import ProgressBar
from counterpanel_engine.origins import Origin
from counterpanel_engine.reports.documents import plan_document, run_document
from counterpanel_engine.runs import CompareRun
from counterpanel_engine.wording import printable
from counterpanel_models.errors import Cancelled, CounterpanelError, InputError
from counterpanel_models.remote.manual import Desk


def run_prepared(prepared: wiring.Prepared, arguments: argparse.Namespace, origin: Origin | None = None) -> int:
    if arguments.dry_run or not (arguments.yes or dialogue.has_terminal()):
        if arguments.json:
            print_json(prepared.plan.model_dump(mode="json"))
        else:
            print_document(plan_document(prepared.plan))
        if arguments.dry_run:
            return exits.PASSED
        raise InputError("There is no terminal to accept the plan on. Add --yes to run it.")
    print_document(plan_document(prepared.plan), sys.stderr)
    print(file=sys.stderr)
    if not arguments.yes and not dialogue.agrees("Start?"):
        raise Cancelled
    with ProgressBar(side_by_side=prepared.request.comparing == "question") as bar:
        prepared = wiring.fetch_missing(prepared, bar.on_download)
        edit = None if arguments.yes else partial(dialogue.edit_specialists, bar)
        desk = Desk()
        listener = wiring.attending(desk, partial(paste_reply, bar), bar.on_event)
        run = wiring.carry_out(prepared, listener, edit_specialists=edit, origin=origin, desk=desk)
    if arguments.json:
        print_json(run.model_dump(mode="json"))
    else:
        print_document(run_document(run))
    if isinstance(run, CompareRun) and run.result:
        offer_next_step(run.id, run.result, may_ask=dialogue.has_terminal() and not arguments.json)
    if run.status == "cancelled":
        raise Cancelled
    if run.status == "failed":
        remedy = f"Try another model; `runs show {run.id} --attempts` has the replies."
        if isinstance(run, CompareRun):
            remedy = f"Mend that, then go on with `counterpanel runs resume {run.id}`."
        raise CounterpanelError(printable(f"{run.error} {remedy}"))
    return exits.PASSED if run.passed else exits.DID_NOT_PASS
