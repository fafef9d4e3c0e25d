"""`review`, `panel` and `audit`."""

import argparse
import sys
from functools import partial
from typing import Any

from counterpanel import wiring
from counterpanel.cli import dialogue, exits
from counterpanel.cli.output import print_document, print_json
from counterpanel.cli.progress import ProgressBar
from counterpanel.references import STARTER
from counterpanel_engine.plan import Plan
from counterpanel_engine.reports.blocks import printable
from counterpanel_engine.reports.documents import plan_document, run_document
from counterpanel_engine.requests import AuditRequest, PanelRequest, Request, ReviewRequest, specialist_count
from counterpanel_engine.text_files import decode_text, read_text_file
from counterpanel_models.errors import Cancelled, CounterpanelError, InputError
from counterpanel_resources import load


def handle(arguments: argparse.Namespace) -> int:
    references = arguments.model + [STARTER] * arguments.starter
    prepared = wiring.prepare(_request(arguments), references, offline=arguments.offline)
    can_ask = sys.stdin is not None and sys.stdin.isatty()
    if arguments.dry_run or not (arguments.yes or can_ask):
        _print_plan(prepared.plan, as_json=arguments.json)
        if arguments.dry_run:
            return exits.PASSED
        raise InputError("There is no terminal to accept the plan on. Add --yes to run it.")
    print_document(plan_document(prepared.plan), sys.stderr)
    print(file=sys.stderr)
    if not arguments.yes and not dialogue.agrees("Start?"):
        raise Cancelled
    with ProgressBar() as bar:
        prepared = wiring.fetch_missing(prepared, bar.on_download)
        edit = None if arguments.yes else partial(dialogue.edit_specialists, bar)
        run = wiring.carry_out(prepared, bar.on_event, edit_specialists=edit)
    if arguments.json:
        print_json(run.model_dump(mode="json"))
    else:
        print_document(run_document(run))
    if run.status == "cancelled":
        raise Cancelled
    if run.status == "failed":
        raise CounterpanelError(
            printable(f"{run.error} Try another model; `runs show {run.id} --attempts` has the replies.")
        )
    return exits.PASSED if run.passed else exits.DID_NOT_PASS


def _print_plan(plan: Plan, *, as_json: bool) -> None:
    if as_json:
        print_json(plan.model_dump(mode="json"))
    else:
        print_document(plan_document(plan))


def _request(arguments: argparse.Namespace) -> Request:
    fields: dict[str, Any] = {"seed": arguments.seed, "language": arguments.language}
    if arguments.example and arguments.question is not None:
        raise InputError("--example brings its own question. Give one or the other.")
    if arguments.example:
        fields |= load("examples")[arguments.command]
    elif arguments.question is None:
        raise InputError("There is no question. Write one, or add --example.")
    elif arguments.question == "-":
        fields["question"] = decode_text(sys.stdin.buffer.read(), "Standard input")
    else:
        fields["question"] = arguments.question
    if arguments.command == "audit":
        draft = arguments.draft if arguments.draft_file is None else read_text_file(arguments.draft_file)
        return AuditRequest.build(**fields | ({} if draft is None else {"draft": draft}), shape=arguments.shape)
    fields["options"] = arguments.option or fields.get("options")
    if arguments.command == "panel":
        return PanelRequest.build(**fields, panelists=arguments.panelists, quick=arguments.quick)
    return ReviewRequest.build(**fields, specialists=specialist_count(arguments.preset, arguments.specialists))
