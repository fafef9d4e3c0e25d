"""Turns the arguments of a run command into a request."""

import argparse
import sys
from typing import Any

from counterpanel_engine.material.attachments import read_attachment
from counterpanel_engine.material.conversations import read_conversation
from counterpanel_engine.material.given_tests import read_tests
from counterpanel_engine.material.text_files import decode_text, read_text_file
from counterpanel_engine.protocols.audit.intake import audit_request
from counterpanel_engine.protocols.compare.intake import compare_request
from counterpanel_engine.requests import AuditRequest, PanelRequest, Request, ReviewRequest, specialist_count
from counterpanel_engine.suggestion import Suggestion, suggest
from counterpanel_models.errors import InputError
from counterpanel_resources import load


def request_from(arguments: argparse.Namespace) -> Request | Suggestion:
    fields: dict[str, Any] = _question(arguments) | {
        "attachments": [read_attachment(path) for path in arguments.attach],
        "seed": arguments.seed,
        "language": arguments.language,
    }
    if arguments.command == "compare":
        return compare_request(arguments.questions, **fields, blind=arguments.blind, specialists=arguments.specialists)
    if arguments.command == "audit":
        return _audit(arguments, fields)
    fields["options"] = arguments.option or fields.get("options")
    if arguments.command == "ask":
        return suggest(**fields)
    if arguments.command == "panel":
        return PanelRequest.build(**fields, panelists=arguments.panelists, quick=arguments.quick)
    return ReviewRequest.build(**fields, specialists=specialist_count(arguments.preset, arguments.specialists))


def _question(arguments: argparse.Namespace) -> dict[str, Any]:
    has_other_source = any(getattr(arguments, name, None) is not None for name in ("conversation", "questions"))
    if arguments.example and (arguments.question is not None or has_other_source):
        raise InputError("--example brings its own question. Give one or the other.")
    if arguments.example:
        return dict(load("examples")[arguments.command])
    if arguments.question is None and not has_other_source:
        raise InputError("There is no question. Write one, or add --example.")
    return {"question": _read("-") if arguments.question == "-" else arguments.question}


def _audit(arguments: argparse.Namespace, fields: dict[str, Any]) -> AuditRequest:
    draft = arguments.draft if arguments.draft_file is None else _read(arguments.draft_file)
    tests, conversation = arguments.tests, arguments.conversation
    return audit_request(
        None if conversation is None else read_conversation(_read(conversation), _named(conversation)),
        **fields | ({} if draft is None else {"draft": draft}),
        tests=None if tests is None else read_tests(_read(tests), _named(tests)),
        constraints=arguments.constraint,
        **{name: getattr(arguments, name) for name in ("draft_from", "route", "shape", "checks")},
    )


def _read(path: str) -> str:
    return decode_text(sys.stdin.buffer.read(), _named(path)) if path == "-" else read_text_file(path)


def _named(path: str) -> str:
    return "Standard input" if path == "-" else path
