"""`review`, `panel`, `audit`, `ask` and `compare`."""

import argparse
import sys

from counterpanel import wiring
from counterpanel.cli import dialogue, exits
from counterpanel.cli.output import print_json
from counterpanel.cli.requests import request_from
from counterpanel.cli.running import run_prepared
from counterpanel.references import STARTER
from counterpanel_engine.protocols.audit.triage import triage
from counterpanel_engine.requests import AnswerRequest, AuditRequest, PanelRequest, Request
from counterpanel_engine.wording import printable
from counterpanel_models.errors import InputError


def handle(arguments: argparse.Namespace) -> int:
    references = arguments.model + [STARTER] * arguments.starter
    prepared = wiring.prepare(request_from(arguments), references, offline=arguments.offline)
    if arguments.show_files:
        return _show_files(prepared, as_json=arguments.json)
    may_offer = dialogue.has_terminal() and not (arguments.yes or arguments.dry_run)
    if may_offer and (offer := _stronger(prepared.request)):
        print(prepared.plan.suggested_because or prepared.plan.notes[0], file=sys.stderr)
        if dialogue.agrees(offer[0], usually=False):
            prepared = wiring.prepare(offer[1], references, offline=arguments.offline)
    return run_prepared(prepared, arguments)


def _show_files(prepared: wiring.Prepared, *, as_json: bool) -> int:
    files = prepared.plan.files
    if not files:
        raise InputError("No model would read a file in this run, so there is nothing to show. Leave out --show-files.")
    if as_json:
        print_json([file.model_dump() for file in files])
        return exits.PASSED
    for file in files:
        if file.note:
            print(printable(f"{file.name}: {file.note}"), file=sys.stderr)
        print(printable(f"==> {file.name} <==\n{file.shown}"))
    return exits.PASSED


def _stronger(request: Request) -> tuple[str, Request] | None:
    """What to offer when triage would check nothing."""
    if isinstance(request, AnswerRequest):
        return "Put it to a panel instead?", PanelRequest(**request.model_dump(exclude={"kind"}))
    if isinstance(request, AuditRequest) and request.route is None and triage(request).route == "skip":
        return "Run the audit anyway?", request.model_copy(update={"route": "full"})
    return None
